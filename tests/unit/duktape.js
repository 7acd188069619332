// The engine's half of duktape_test.c. It evaluates each line of `expressions`, which that suite
// defines, and prints a line for each: the value as value_spell writes it, or "left out".

// Leaves out every expression that calls the function with arguments for which `applies` holds.
function leaveOut(owner, name, applies) {
    var original = owner[name];
    owner[name] = function () {
        "use strict";
        if (applies.apply(null, arguments))
            throw {name: "left out"};
        return original.apply(this, arguments);
    };
}

// Where Duktape 2.7 departs from the standard. constant_test.c has a case for each.

// It allows 20 decimals, as ECMAScript did before 2018.
leaveOut(Number.prototype, "toFixed", function (decimals) { return decimals >= 21; });
// It adds 0.5 and rounds down, and for a large odd number that sum is rounded up.
leaveOut(Math, "round", function (number) { return Math.abs(number) > 2 ** 52; });
// It escapes the line separator.
leaveOut(JSON, "stringify", function (value) { return /\u2028/.test(value); });
// It does not cut a code to 16 bits.
leaveOut(String, "fromCharCode", function () {
    return [].some.call(arguments, function (code) { return code >>> 0 > 0xffff; });
});
// The standard lets engines approximate this one, and Duktape does not use the C library for it.
var hypot = Math.hypot;
leaveOut(Math, "hypot", function () {
    var length = hypot.apply(null, arguments);
    return isFinite(length) && (length % 1 !== 0 || length > 2 ** 16);
});

function spell(value) {
    var words = [typeof value];
    if (typeof value === "number" && !isNaN(value)) {
        var bytes = new DataView(new ArrayBuffer(8));
        bytes.setFloat64(0, value);
        words.push(bytes.getUint32(0), bytes.getUint32(4));
    } else {
        for (var text = String(value), i = 0; i < text.length; i++)
            words.push(text.charCodeAt(i));
    }
    return words.join(" ");
}

function evaluate(text) {
    try {
        return spell(eval(text));
    } catch (error) {
        // It throws on a string such as "1e99999999999", which is Infinity as a number.
        return error.message === "exponent too large" ? "left out" : error.name;
    }
}

print(expressions.split("\n").map(evaluate).join("\n"));
