#include "folding.h"

static void check(const char *expression, const char *expected) {
    Constant value;
    bool sure = expression_fold(expression, &value);
    ASSERT_CONTAINS(string_format("%s gives %s;", expression, sure ? constant_show(value) : "?"),
                    string_format("%s gives %s;", expression, expected));
}

static void test_numbers_print_shortest(void) {
    check("0.1 + 0.2", "0.30000000000000004");
    check("-0", "0");
    check("1e21", "1e+21");
    check("1e20", "100000000000000000000");
    check("2 ** 60", "1152921504606847000");
    check("0.000001", "0.000001");
    check("-1.5e-7", "-1.5e-7");
    check("2 ** -44", "5.684341886080802e-14");
    check("Number.MIN_VALUE", "5e-324");
    check("-1 / 0", "-Infinity");
}

static void test_strings_convert_to_numbers(void) {
    check("+''", "0");
    check("+' \\u00a0 12\\n'", "12");
    check("+'0x1F' + +'0b11' + +'0o7'", "41");
    check("+'-0x1'", "NaN");
    check("+'-Infinity'", "-Infinity");
    check("+'inf'", "NaN");
    check("+'1e'", "NaN");
    check("+'.'", "NaN");
    check("+'5.' + +'.5'", "5.5");
    check("+'0x200000000000010000001'", "2.417851639229259e+24");
}

static void test_arithmetic(void) {
    check("7 / 2", "3.5");
    check("-7 % 3", "-1");
    check("1 / (-3 % 3)", "-Infinity");
    check("1 ** Infinity", "NaN");
    check("'1' + 2 - 1", "11");
    check("null + true", "1");
    check("'a' + undefined", "\"aundefined\"");
    check("2147483648 | 0", "-2147483648");
    check("-1 >>> 0", "4294967295");
    check("-8 >> 33", "-4");
    check("~1e300", "-1");
    check("typeof null", "\"object\"");
    check("!'0'", "false");
    check("!NaN", "true");
}

static void test_comparisons(void) {
    check("null == undefined", "true");
    check("null === undefined", "false");
    check("null == 0", "false");
    check("null >= 0", "true");
    check("'1' == true", "true");
    check("'1' == '1.0'", "false");
    check("NaN != NaN", "true");
    check("undefined <= 0", "false");
    check("Infinity <= Infinity", "true");
    check("'10' < '9'", "true");
    check("'10' < 9", "false");
    check("'\\u{1f600}' < '\\uffee'", "true");
}

static void test_members(void) {
    check("'é\\u{1f600}'.length", "3");
    check("'aé'[1]", "\"é\"");
    check("'ab'['01']", "undefined");
    check("'ab'[2]", "undefined");
    check("(5).speed", "undefined");
    check("'\\u{1f600}'[0]", "?");
    check("'a'.split", "?");
    check("'a'.trim", "?");
}

static void test_string_methods(void) {
    check("'abc'.charAt(-1) + 'abc'.charAt(1.9)", "\"b\"");
    check("'é'.charCodeAt()", "233");
    check("'éab'.indexOf('b')", "2");
    check("'aXa'.lastIndexOf('a') + 'aXa'.lastIndexOf('a', 1)", "2");
    check("'abc'.includes('a', 1)", "false");
    check("'abc'.startsWith('bc', 1) & 'abc'.endsWith('ab', 2)", "1");
    check("'abcd'.slice(1, -1) + 'abcd'.substr(-2, 1) + 'abcd'.substring(2, 0)", "\"bccab\"");
    check("'a.b.c'.replace('.', '')", "\"ab.c\"");
    check("'a'.replace('a', '$&')", "?");
    check("' aZ\\t'.trim().toUpperCase() + 'aZ'.toLowerCase()", "\"AZaz\"");
    check("'ß'.toUpperCase()", "?");
    check("'a'.concat(1, null).repeat(2)", "\"a1nulla1null\"");
    check("'a'.repeat(-1)", "?");
    check("'a'.repeat(1e9)", "?");
    check("'7'.padStart(4, 'ab').padEnd(5)", "\"aba7 \"");
    check("(1).trim()", "?");
    CU_ASSERT(constant_method_exists("toFixed") && !constant_method_exists("push"));
}

static void test_number_methods(void) {
    check("(2.5).toFixed() + (0.125).toFixed(2) + (1.005).toFixed(2)", "\"30.131.00\"");
    check("(-0.001).toFixed(1)", "\"-0.0\"");
    check("(1).toFixed(101)", "?");
    check("(-255).toString(16)", "\"-ff\"");
    check("(0.5).toString(3)", "?");
    check("true.valueOf().toString()", "\"true\"");
}

static void test_functions(void) {
    check("parseInt(' -12px') + parseInt('0x10') + parseInt('z', 36)", "39");
    check("parseInt('1', 1)", "NaN");
    check("parseInt(1e-7)", "1");
    check("parseFloat('1.5e1s') + parseFloat('0x10')", "15");
    check("Number() + String() + Boolean('')", "\"0false\"");
    check("isNaN('a') + '' + Number.isNaN('a')", "\"truefalse\"");
    check("Number.isInteger(Infinity) | Number.isSafeInteger(2 ** 53)", "0");
    check("JSON.stringify('a\\n')", "\"\\\"a\\\\n\\\"\"");
    check("JSON.stringify(NaN)", "\"null\"");
    check("Math.round(-2.5) + Math.round(0.49999999999999994)", "-2");
    check("1 / Math.min(0, -0)", "-Infinity");
    check("Math.max(NaN, 1)", "NaN");
    check("Math.max()", "-Infinity");
    check("Math.hypot(3, 4) + Math.cbrt(27) + Math.clz32(1) + Math.imul(-1, 2)", "37");
    check("Math.PI", "3.141592653589793");
    CU_ASSERT(!constant_function_exists("Math.random"));
}

/* What duktape_test.c has to leave out, since that engine lacks it or gets it wrong. */
static void test_beyond_duktape(void) {
    check("+'0o70.46'", "NaN");
    check("+'1e272147483648'", "Infinity");
    check("(1.005).toFixed(36)", "\"1.004999999999999893418589635984972119\"");
    check("Math.round(9007199254740991)", "9007199254740991");
    check("JSON.stringify('\\u2028').length", "3");
    check("String.fromCharCode(65601, -7) == 'A\\ufff9'", "true");
    check("Math.hypot(1, 2, 3).toFixed(9)", "\"3.741657387\"");
    check("Math.fround(0.1)", "0.10000000149011612");
    check("Math.fround(1e39)", "Infinity");
    check("Math.acosh(2).toFixed(9)", "\"1.316957897\"");
    check("Math.asinh(1).toFixed(9)", "\"0.881373587\"");
    check("Math.atanh(0.5).toFixed(9)", "\"0.549306144\"");
    check("Math.cosh(1).toFixed(9)", "\"1.543080635\"");
    check("Math.sinh(1).toFixed(9)", "\"1.175201194\"");
    check("Math.tanh(1).toFixed(9)", "\"0.761594156\"");
    check("Math.expm1(1e-20)", "1e-20");
    check("Math.log1p(1e-20)", "1e-20");
    check("'abc'.padEnd(2) + 'a'.padStart(3, '') + 'a'.padEnd(4.9, null)", "\"abcaanul\"");
}

SUITE(constant, TEST(test_numbers_print_shortest), TEST(test_strings_convert_to_numbers),
      TEST(test_arithmetic), TEST(test_comparisons), TEST(test_members), TEST(test_string_methods),
      TEST(test_number_methods), TEST(test_functions), TEST(test_beyond_duktape))
