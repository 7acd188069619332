/* The members and methods of strings, numbers and booleans, applied to constants. ECMAScript
 * indexes a string by UTF-16 code units, so most methods convert it from UTF-8 and back. A result
 * that UTF-8 cannot hold, such as half of a surrogate pair, is not folded. */
#include "script/constant_call.h"
#include "script/number.h"
#include "script/unicode.h"

#include <math.h>
#include <string.h>

/* The longest string, in code units, that `repeat`, `padStart` and `padEnd` may add. */
enum { LONGEST_RESULT = 1 << 16 };

static double call_integer(const ConstantCall *call, int index) {
    double number = call_number(call, index);
    return isnan(number) ? 0 : trunc(number);
}

static int clamp(double position, int length) {
    return (int)fmin(fmax(position, 0), length);
}

static int call_position(const ConstantCall *call, int index, int otherwise, int length) {
    return call_has(call, index) ? clamp(call_integer(call, index), length) : otherwise;
}

/* A negative position counts from the end. */
static int call_offset(const ConstantCall *call, int index, int otherwise, int length) {
    double offset = call_has(call, index) ? call_integer(call, index) : otherwise;
    return clamp(offset < 0 ? length + offset : offset, length);
}

static Constant part_of(Units units, int start, int end) {
    return constant_string(units_to_string(units, start, end));
}

static bool occurs_at(Units units, Units wanted, int start) {
    if (start < 0 || start + wanted.count > units.count)
        return false;
    EACH (unit, wanted)
        if (units.items[start + unit_at] != unit)
            return false;
    return true;
}

static int search(Units units, Units wanted, int start, int step) {
    for (; 0 <= start && start <= units.count; start += step)
        if (occurs_at(units, wanted, start))
            return start;
    return -1;
}

static Constant char_at(const ConstantCall *call) {
    Units units = units_of(call->self.string);
    double index = call_integer(call, 0);
    return part_of(units, clamp(index, units.count), clamp(index + 1, units.count));
}

static Constant char_code_at(const ConstantCall *call) {
    Units units = units_of(call->self.string);
    double index = call_integer(call, 0);
    return constant_number(0 <= index && index < units.count ? (double)units.items[(int)index]
                                                             : NAN);
}

static Constant index_of(const ConstantCall *call) {
    Units units = units_of(call->self.string);
    int start = call_position(call, 1, 0, units.count);
    return constant_number(search(units, units_of(call_string(call, 0)), start, 1));
}

static Constant last_index_of(const ConstantCall *call) {
    Units units = units_of(call->self.string);
    double from = call_number(call, 1);
    int start = isnan(from) ? units.count : clamp(from, units.count);
    return constant_number(search(units, units_of(call_string(call, 0)), start, -1));
}

static Constant includes(const ConstantCall *call) {
    return constant_boolean(index_of(call).number >= 0);
}

static Constant starts_with(const ConstantCall *call) {
    Units units = units_of(call->self.string);
    int start = call_position(call, 1, 0, units.count);
    return constant_boolean(occurs_at(units, units_of(call_string(call, 0)), start));
}

static Constant ends_with(const ConstantCall *call) {
    Units units = units_of(call->self.string);
    Units wanted = units_of(call_string(call, 0));
    int end = call_position(call, 1, units.count, units.count);
    return constant_boolean(occurs_at(units, wanted, end - wanted.count));
}

static Constant slice(const ConstantCall *call) {
    Units units = units_of(call->self.string);
    return part_of(units, call_offset(call, 0, 0, units.count),
                   call_offset(call, 1, units.count, units.count));
}

static Constant substr(const ConstantCall *call) {
    Units units = units_of(call->self.string);
    int start = call_offset(call, 0, 0, units.count);
    int rest = units.count - start;
    return part_of(units, start, start + call_position(call, 1, rest, rest));
}

static Constant substring(const ConstantCall *call) {
    Units units = units_of(call->self.string);
    int one = call_position(call, 0, 0, units.count);
    int other = call_position(call, 1, units.count, units.count);
    return one < other ? part_of(units, one, other) : part_of(units, other, one);
}

static Constant replace(const ConstantCall *call) {
    const char *whole = call->self.string;
    const char *pattern = call_string(call, 0);
    const char *replacement = call_string(call, 1);
    const char *found = strstr(whole, pattern);
    if (!found)
        return call->self;
    if (strchr(replacement, '$'))
        return CONSTANT_UNSURE;
    return constant_string(string_format("%.*s%s%s", (int)(found - whole), whole, replacement,
                                         found + strlen(pattern)));
}

/* `from` and `to` are the first letters of the two cases. Only ASCII is folded, since other letters
 * need Unicode's tables. */
static Constant case_convert(const char *string, char from, char to) {
    Text text = {0};
    for (; *string; string++) {
        if ((unsigned char)*string >= 0x80)
            return CONSTANT_UNSURE;
        bool converts = from <= *string && *string <= from + ('z' - 'a');
        char converted = (char)(converts ? *string - from + to : *string);
        text_append(&text, &converted, 1);
    }
    return constant_string(text_string(&text));
}

static Constant to_upper_case(const ConstantCall *call) {
    return case_convert(call->self.string, 'a', 'A');
}

static Constant to_lower_case(const ConstantCall *call) {
    return case_convert(call->self.string, 'A', 'a');
}

static Constant trim(const ConstantCall *call) {
    return constant_string(unicode_trim(call->self.string));
}

static Constant concat(const ConstantCall *call) {
    Text text = {0};
    text_print(&text, "%s", call->self.string);
    for (int i = 0; i < call->count; i++)
        text_print(&text, "%s", call_string(call, i));
    return constant_string(text_string(&text));
}

/* Repeats the pattern, and cuts the result to `length` code units. */
static Constant pattern_repeat(Units pattern, double length) {
    if (length > LONGEST_RESULT)
        return CONSTANT_UNSURE;
    Units units = {0};
    for (int i = 0; pattern.count && i < length; i++)
        PUSH(units, pattern.items[i % pattern.count]);
    return part_of(units, 0, units.count);
}

static Constant repeat(const ConstantCall *call) {
    Units units = units_of(call->self.string);
    double times = call_integer(call, 0);
    return times < 0 || isinf(times) ? CONSTANT_UNSURE : pattern_repeat(units, times * units.count);
}

static Constant padding(const ConstantCall *call) {
    return pattern_repeat(units_of(call_has(call, 1) ? call_string(call, 1) : " "),
                          call_integer(call, 0) - units_of(call->self.string).count);
}

static Constant pad_start(const ConstantCall *call) {
    Constant pad = padding(call);
    return constant_is_sure(pad) ? constant_binary(OPERATOR_ADD, pad, call->self) : pad;
}

static Constant pad_end(const ConstantCall *call) {
    Constant pad = padding(call);
    return constant_is_sure(pad) ? constant_binary(OPERATOR_ADD, call->self, pad) : pad;
}

static Constant to_string(const ConstantCall *call) {
    double radix = call_has(call, 0) ? call_integer(call, 0) : 10;
    if (call->self.kind != CONSTANT_NUMBER || radix == 10)
        return constant_string(constant_to_string(call->self));
    double number = call->self.number;
    if (radix < 2 || radix > 36 || number != trunc(number) || fabs(number) > NUMBER_MAX_SAFE)
        return CONSTANT_UNSURE;
    return constant_string(number_to_radix(number, (int)radix));
}

static Constant to_fixed(const ConstantCall *call) {
    double decimals = call_integer(call, 0);
    if (decimals < 0 || decimals > 100)
        return CONSTANT_UNSURE;
    return constant_string(number_to_fixed(call->self.number, (int)decimals));
}

static Constant value_of(const ConstantCall *call) {
    return call->self;
}

enum {
    OF_STRING = 1 << CONSTANT_STRING,
    OF_NUMBER = 1 << CONSTANT_NUMBER,
    OF_ANY = OF_STRING | OF_NUMBER | 1 << CONSTANT_BOOLEAN
};

typedef struct {
    const char *name;
    Constant (*compute)(const ConstantCall *call);
    int receivers; /* a bit for each kind of constant that has the method */
} Method;

static const Method METHODS[] = {
    {"charAt", char_at, OF_STRING},
    {"charCodeAt", char_code_at, OF_STRING},
    {"concat", concat, OF_STRING},
    {"endsWith", ends_with, OF_STRING},
    {"includes", includes, OF_STRING},
    {"indexOf", index_of, OF_STRING},
    {"lastIndexOf", last_index_of, OF_STRING},
    {"padEnd", pad_end, OF_STRING},
    {"padStart", pad_start, OF_STRING},
    {"repeat", repeat, OF_STRING},
    {"replace", replace, OF_STRING},
    {"slice", slice, OF_STRING},
    {"startsWith", starts_with, OF_STRING},
    {"substr", substr, OF_STRING},
    {"substring", substring, OF_STRING},
    {"toFixed", to_fixed, OF_NUMBER},
    {"toLowerCase", to_lower_case, OF_STRING},
    {"toString", to_string, OF_ANY},
    {"toUpperCase", to_upper_case, OF_STRING},
    {"trim", trim, OF_STRING},
    {"valueOf", value_of, OF_ANY},
};

static const Method *method_find(const char *name) {
    for (int i = 0; i < COUNT_OF(METHODS); i++)
        if (string_equal(METHODS[i].name, name))
            return &METHODS[i];
    return NULL;
}

bool constant_method_exists(const char *name) {
    return method_find(name) != NULL;
}

Names constant_method_names(void) {
    Names names = {0};
    for (int i = 0; i < COUNT_OF(METHODS); i++)
        PUSH(names, METHODS[i].name);
    return names;
}

bool constant_method(Constant self, const char *name, const Constant *arguments, int count,
                     Constant *result) {
    const Method *method = method_find(name);
    if (!method || !(method->receivers & 1 << self.kind))
        return false;
    *result = method->compute(&(ConstantCall){self, arguments, count});
    return constant_is_sure(*result);
}

bool constant_objects_inherit(const char *name) {
    return string_among(name, "constructor hasOwnProperty isPrototypeOf propertyIsEnumerable "
                              "toLocaleString toString valueOf __proto__ __defineGetter__ "
                              "__defineSetter__ __lookupGetter__ __lookupSetter__");
}

bool constant_inherits(ConstantKind kind, const char *name) {
    /* The methods of strings that METHODS lacks. Qt's engine adds `arg`. */
    static const char OF_STRINGS[] =
        "anchor arg at big blink bold codePointAt fixed fontcolor fontsize isWellFormed italics "
        "link localeCompare match matchAll normalize replaceAll search small split strike sub sup "
        "toLocaleLowerCase toLocaleUpperCase toWellFormed trimEnd trimLeft trimRight trimStart";
    const Method *method = method_find(name);
    return (method && method->receivers & 1 << kind) || constant_objects_inherit(name) ||
           (kind == CONSTANT_STRING && string_among(name, OF_STRINGS)) ||
           (kind == CONSTANT_NUMBER && string_among(name, "toExponential toPrecision"));
}

bool constant_member(Constant value, Constant key, Constant *result) {
    const char *name = constant_to_string(key);
    *result = (Constant){.kind = CONSTANT_UNDEFINED};
    if (value.kind == CONSTANT_STRING) {
        Units units = units_of(value.string);
        double index = number_from_string(name);
        if (string_equal(name, "length"))
            *result = constant_number(units.count);
        else if (0 <= index && index < units.count &&
                 string_equal(name, number_to_string(trunc(index))))
            *result = part_of(units, (int)index, (int)index + 1);
    }
    return constant_is_sure(*result) && !constant_inherits(value.kind, name);
}
