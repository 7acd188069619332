/* ECMAScript's global functions and those of Math, Number, String and JSON, applied to constants,
 * and its named numbers. A table gives each name its code. Where the specification lets engines
 * approximate, as for Math.sin, the C library's answer is used. */
#include "script/constant_call.h"
#include "script/number.h"
#include "script/unicode.h"

#include <float.h>
#include <math.h>

static Constant parse_int(const ConstantCall *call) {
    const char *text = unicode_skip_spaces(call_string(call, 0));
    double sign = *text == '-' ? -1 : 1;
    text += *text == '-' || *text == '+';
    int radix = number_to_int32(call_number(call, 1));
    if ((radix == 0 || radix == 16) && (string_starts(text, "0x") || string_starts(text, "0X"))) {
        text += 2;
        radix = 16;
    }
    radix = radix ? radix : 10;
    if (radix < 2 || radix > 36)
        return constant_number(NAN);
    double size = number_scan_digits(&text, radix);
    bool rounds_exactly = radix == 10 || (radix & (radix - 1)) == 0;
    return size > NUMBER_MAX_SAFE && !rounds_exactly ? CONSTANT_UNSURE
                                                     : constant_number(sign * size);
}

static Constant parse_float(const ConstantCall *call) {
    const char *text = unicode_skip_spaces(call_string(call, 0));
    return constant_number(number_scan_float(&text));
}

static Constant to_number(const ConstantCall *call) {
    return constant_number(call->count ? call_number(call, 0) : 0);
}

static Constant to_string(const ConstantCall *call) {
    return constant_string(call->count ? call_string(call, 0) : "");
}

static Constant to_boolean(const ConstantCall *call) {
    return constant_boolean(constant_truth(call_argument(call, 0)));
}

static Constant is_nan(const ConstantCall *call) {
    return constant_boolean(isnan(call_number(call, 0)));
}

static Constant is_finite(const ConstantCall *call) {
    return constant_boolean(isfinite(call_number(call, 0)));
}

static bool takes_number(const ConstantCall *call) {
    return call_argument(call, 0).kind == CONSTANT_NUMBER;
}

static Constant number_is_nan(const ConstantCall *call) {
    return takes_number(call) ? is_nan(call) : constant_boolean(false);
}

static Constant number_is_finite(const ConstantCall *call) {
    return takes_number(call) ? is_finite(call) : constant_boolean(false);
}

static Constant number_is_integer(const ConstantCall *call) {
    return constant_boolean(takes_number(call) && fmod(call_number(call, 0), 1) == 0);
}

static Constant number_is_safe_integer(const ConstantCall *call) {
    return constant_boolean(constant_truth(number_is_integer(call)) &&
                            fabs(call_number(call, 0)) <= NUMBER_MAX_SAFE);
}

static Constant from_char_code(const ConstantCall *call) {
    Units units = {0};
    for (int i = 0; i < call->count; i++)
        PUSH(units, (uint16_t)number_to_uint32(call_number(call, i)));
    return constant_string(units_to_string(units, 0, units.count));
}

static Constant stringify(const ConstantCall *call) {
    Constant value = call_argument(call, 0);
    if (value.kind == CONSTANT_UNDEFINED)
        return value;
    bool has_spelling = value.kind != CONSTANT_NUMBER || isfinite(value.number);
    return constant_string(has_spelling ? constant_show(value) : "null");
}

/* The greatest argument, or with a direction of -1 the least. Zero is greater than minus zero. */
static Constant extreme(const ConstantCall *call, double direction) {
    double best = -INFINITY;
    for (int i = 0; i < call->count; i++) {
        double number = direction * call_number(call, i);
        if (isnan(number) || number > best || (number == best && !signbit(number)))
            best = number;
    }
    return constant_number(direction * best);
}

static Constant math_max(const ConstantCall *call) {
    return extreme(call, 1);
}

static Constant math_min(const ConstantCall *call) {
    return extreme(call, -1);
}

static Constant math_pow(const ConstantCall *call) {
    return constant_binary(OPERATOR_POWER, call_argument(call, 0), call_argument(call, 1));
}

static Constant math_atan2(const ConstantCall *call) {
    return constant_number(atan2(call_number(call, 0), call_number(call, 1)));
}

static Constant math_hypot(const ConstantCall *call) {
    double length = 0;
    for (int i = 0; i < call->count; i++)
        length = hypot(length, call_number(call, i));
    return constant_number(length);
}

static Constant math_imul(const ConstantCall *call) {
    return constant_number(
        (int32_t)(number_to_uint32(call_number(call, 0)) * number_to_uint32(call_number(call, 1))));
}

static double math_round(double number) {
    double below = floor(number);
    return copysign(number - below >= 0.5 ? below + 1 : below, number);
}

static double math_sign(double number) {
    return number == 0 || isnan(number) ? number : copysign(1, number);
}

static double math_fround(double number) {
    return (float)number;
}

static double math_clz32(double number) {
    uint32_t bits = number_to_uint32(number);
    return bits ? __builtin_clz(bits) : 32;
}

/* The C library's cbrt can be off by one unit in the last place even for a perfect cube. */
static double math_cbrt(double number) {
    double whole = round(cbrt(number));
    return whole * whole * whole == number ? whole : cbrt(number);
}

typedef struct {
    const char *name;
    Constant (*compute)(const ConstantCall *call);
    double (*map)(double number); /* in place of `compute`, for a function of one number */
} Function;

static const Function FUNCTIONS[] = {
    {"Boolean", .compute = to_boolean},
    {"JSON.stringify", .compute = stringify},
    {"Math.abs", .map = fabs},
    {"Math.acos", .map = acos},
    {"Math.acosh", .map = acosh},
    {"Math.asin", .map = asin},
    {"Math.asinh", .map = asinh},
    {"Math.atan", .map = atan},
    {"Math.atan2", .compute = math_atan2},
    {"Math.atanh", .map = atanh},
    {"Math.cbrt", .map = math_cbrt},
    {"Math.ceil", .map = ceil},
    {"Math.clz32", .map = math_clz32},
    {"Math.cos", .map = cos},
    {"Math.cosh", .map = cosh},
    {"Math.exp", .map = exp},
    {"Math.expm1", .map = expm1},
    {"Math.floor", .map = floor},
    {"Math.fround", .map = math_fround},
    {"Math.hypot", .compute = math_hypot},
    {"Math.imul", .compute = math_imul},
    {"Math.log", .map = log},
    {"Math.log10", .map = log10},
    {"Math.log1p", .map = log1p},
    {"Math.log2", .map = log2},
    {"Math.max", .compute = math_max},
    {"Math.min", .compute = math_min},
    {"Math.pow", .compute = math_pow},
    {"Math.round", .map = math_round},
    {"Math.sign", .map = math_sign},
    {"Math.sin", .map = sin},
    {"Math.sinh", .map = sinh},
    {"Math.sqrt", .map = sqrt},
    {"Math.tan", .map = tan},
    {"Math.tanh", .map = tanh},
    {"Math.trunc", .map = trunc},
    {"Number", .compute = to_number},
    {"Number.isFinite", .compute = number_is_finite},
    {"Number.isInteger", .compute = number_is_integer},
    {"Number.isNaN", .compute = number_is_nan},
    {"Number.isSafeInteger", .compute = number_is_safe_integer},
    {"Number.parseFloat", .compute = parse_float},
    {"Number.parseInt", .compute = parse_int},
    {"String", .compute = to_string},
    {"String.fromCharCode", .compute = from_char_code},
    {"isFinite", .compute = is_finite},
    {"isNaN", .compute = is_nan},
    {"parseFloat", .compute = parse_float},
    {"parseInt", .compute = parse_int},
};

static const Function *function_find(const char *name) {
    for (int i = 0; i < COUNT_OF(FUNCTIONS); i++)
        if (string_equal(FUNCTIONS[i].name, name))
            return &FUNCTIONS[i];
    return NULL;
}

bool constant_function_exists(const char *name) {
    return function_find(name) != NULL;
}

Names constant_function_names(void) {
    Names names = {0};
    for (int i = 0; i < COUNT_OF(FUNCTIONS); i++)
        PUSH(names, FUNCTIONS[i].name);
    return names;
}

bool constant_function(const char *name, const Constant *arguments, int count, Constant *result) {
    const Function *function = function_find(name);
    if (!function)
        return false;
    ConstantCall call = {.arguments = arguments, .count = count};
    *result = function->map ? constant_number(function->map(call_number(&call, 0)))
                            : function->compute(&call);
    return constant_is_sure(*result);
}

static const struct {
    const char *name;
    double value;
} NAMED[] = {
    {"Infinity", INFINITY},
    {"Math.E", M_E},
    {"Math.LN10", M_LN10},
    {"Math.LN2", M_LN2},
    {"Math.LOG10E", M_LOG10E},
    {"Math.LOG2E", M_LOG2E},
    {"Math.PI", M_PI},
    {"Math.SQRT1_2", M_SQRT1_2},
    {"Math.SQRT2", M_SQRT2},
    {"NaN", NAN},
    {"Number.EPSILON", DBL_EPSILON},
    {"Number.MAX_SAFE_INTEGER", NUMBER_MAX_SAFE},
    {"Number.MAX_VALUE", DBL_MAX},
    {"Number.MIN_SAFE_INTEGER", -NUMBER_MAX_SAFE},
    {"Number.MIN_VALUE", DBL_TRUE_MIN},
    {"Number.NEGATIVE_INFINITY", -INFINITY},
    {"Number.NaN", NAN},
    {"Number.POSITIVE_INFINITY", INFINITY},
};

Names constant_value_names(void) {
    Names names = {0};
    for (int i = 0; i < COUNT_OF(NAMED); i++)
        PUSH(names, NAMED[i].name);
    return names;
}

bool constant_named(const char *name, Constant *result) {
    for (int i = 0; i < COUNT_OF(NAMED); i++)
        if (string_equal(NAMED[i].name, name)) {
            *result = constant_number(NAMED[i].value);
            return true;
        }
    return false;
}
