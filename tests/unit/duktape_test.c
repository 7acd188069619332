/* Constant folding against a real ECMAScript engine. Each expression that lurch folds is also given
 * to Duktape, through duktape.js, and the two results must be the same to the bit. The sweeps take
 * their names from lurch's own tables, so a function that is added there is tested here. */
#include "base/child.h"
#include "base/file.h"
#include "base/workspace.h"
#include "folding.h"
#include "script/unicode.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { BATCH = 5000, MOST_SHOWN = 10, RANDOM_EXPRESSIONS = 20000 };

/* Values are ECMAScript source, with a space between them. A space in a string is \x20. */
static const char NUMBERS[] =
    "0 (-0) 1 (-1) 2 3 10 16 33 (-7) 0.5 (-0.5) 2.5 (-1.5) 0.1 1.005 0.49999999999999994 255 "
    "2147483647 2147483648 (-2147483649) 4294967296 9007199254740991 9007199254740992 1e21 1e-7 "
    "123456.789 Number.MAX_VALUE Number.MIN_VALUE NaN Infinity (-Infinity)";
static const char STRINGS[] =
    "'' '\\x20' '0' '-0' '1' '10' '9' '1.5e1' '\\x2012\\n' '010' '.5' "
    "'5.' '1e' '12px' '-Infinity' 'inf' 'a' 'b' 'aXbXa' 'null' '$&' '\\u00e9a' '\\ud83d\\ude00' "
    "'\\uffee' '\\u00a0a\\ufeff' '\"\\\\\\t\\x01\\x7f' '\\u2028' 'length'";
/* Duktape takes '-0x1' and '0o7.4' for numbers, though they are NaN. So the first is not here, and
 * these stay out of the random expressions, which could join them into the second. */
static const char PREFIXED[] = "'0x1F' '0b11' '0o7'";
static const char OTHERS[] = "undefined null true false";
/* Fewer, for the places where all of the above would make too many combinations. */
static const char FEW[] =
    "undefined null 0 (-0) 1 (-1) 2 2.5 16 36 NaN Infinity (-Infinity) '' 'a'";
static const char RECEIVERS[] = "'' 'aXbXa' '\\x20null1\\n' '\\u00e9\\ud83d\\ude00a' true "
                                "(-0) (255) (-2.5) (1.005) (1e21) NaN";

static const char UNARY[] = "! - + ~ typeof void";
static const char BINARY[] = "+ - * / % ** & | ^ << >> >>> < <= > >= == != === !==";

/* Duktape 2.7 lacks these. constant_test.c has cases for them. */
static const char MISSING[] =
    "Math.acosh Math.asinh Math.atanh Math.cosh Math.expm1 Math.fround Math.log1p "
    "Math.sinh Math.tanh padEnd padStart";

/* The type, and then a number's bits or the code units of any other value as a string. So the
 * comparison does not depend on how the engine prints a number or encodes a string. */
static const char *value_spell(Constant value) {
    Text text = {0};
    text_print(&text, "%s", constant_unary(OPERATOR_TYPEOF, value).string);
    if (value.kind == CONSTANT_NUMBER && !isnan(value.number)) {
        uint64_t bits;
        memcpy(&bits, &value.number, sizeof bits);
        text_print(&text, " %" PRIu64 " %" PRIu64, bits >> 32, bits & UINT32_MAX);
        return text.bytes;
    }
    Units units = units_of(constant_to_string(value));
    EACH (unit, units)
        text_print(&text, " %d", unit);
    return text.bytes;
}

static Names engine_evaluate(Names expressions) {
    const char *script =
        string_format("var expressions = %s;", string_quote(names_join(expressions, "\n")));
    const char *output = workspace_path("results");
    Names command = string_words("duk");
    PUSH(command, scratch_file("duktape/expressions.js", script));
    PUSH(command, "tests/unit/duktape.js");
    outcome_require(child_run(command, output), "Duktape", "duk", "run 'make deps'");
    Text text = {0};
    CU_ASSERT(file_load(output, &text));
    workspace_clear();
    Names lines = {0};
    for (const char *next = text_string(&text), *end; (end = strchr(next, '\n')); next = end + 1)
        PUSH(lines, string_slice(next, (size_t)(end - next)));
    return lines;
}

typedef struct {
    int compared, different;
} Tally;

static void batch_compare(Names expressions, Tally *tally) {
    Names folded = {0};
    LIST(Constant) values = {0};
    EACH (expression, expressions) {
        Constant value;
        if (expression_fold(expression, &value)) {
            PUSH(folded, expression);
            PUSH(values, value);
        }
    }
    Names answers = folded.count ? engine_evaluate(folded) : folded;
    CU_ASSERT_EQUAL(answers.count, folded.count);
    for (int i = 0; i < answers.count && i < folded.count; i++) {
        if (string_equal(answers.items[i], "left out"))
            continue;
        tally->compared++;
        const char *ours = value_spell(values.items[i]);
        if (!string_equal(ours, answers.items[i]) && ++tally->different <= MOST_SHOWN)
            printf("\n%s is %s: '%s', but Duktape gives '%s'", folded.items[i],
                   constant_show(values.items[i]), ours, answers.items[i]);
    }
}

/* Each batch has an arena of its own, since the trees of all would take too much memory. */
static void expect_agreement(Names expressions) {
    Tally tally = {0};
    Arena outer = command_arena;
    for (int first = 0; first < expressions.count; first += BATCH) {
        int count = expressions.count - first < BATCH ? expressions.count - first : BATCH;
        command_arena = (Arena){0};
        batch_compare((Names){expressions.items + first, count, count}, &tally);
        arena_release(&command_arena);
    }
    command_arena = outer;
    CU_ASSERT_EQUAL(tally.different, 0);
    /* Many calls are of a method that the value lacks, but no test may pass for want of cases. */
    CU_ASSERT(tally.compared > expressions.count / 10);
}

static Names all_values(void) {
    return string_words(string_format("%s %s %s %s", NUMBERS, STRINGS, PREFIXED, OTHERS));
}

static Names engine_has(Names names) {
    Names kept = {0};
    EACH (name, names)
        if (!string_among(name, MISSING))
            PUSH(kept, name);
    return kept;
}

/* Adds calls of `callee` with no, one and two arguments. */
static void calls_add(Names *expressions, const char *callee) {
    Names values = all_values(), few = string_words(FEW);
    PUSH(*expressions, string_format("%s()", callee));
    EACH (value, values)
        PUSH(*expressions, string_format("%s(%s)", callee, value));
    Names firsts = constant_function_exists(callee) ? values : few;
    EACH (first, firsts)
        EACH (second, few)
            PUSH(*expressions, string_format("%s(%s, %s)", callee, first, second));
}

static void test_named_values(void) {
    expect_agreement(constant_value_names());
}

static void test_operators(void) {
    Names values = all_values(), unary = string_words(UNARY), binary = string_words(BINARY);
    Names expressions = {0};
    EACH (left, values) {
        EACH (op, unary)
            PUSH(expressions, string_format("%s %s", op, left));
        EACH (right, values) {
            PUSH(expressions, string_format("(%s)[%s]", left, right));
            EACH (op, binary)
                PUSH(expressions, string_format("%s %s %s", left, op, right));
        }
    }
    expect_agreement(expressions);
}

static void test_functions(void) {
    Names functions = engine_has(constant_function_names());
    EACH (function, functions) {
        Names expressions = {0};
        calls_add(&expressions, function);
        expect_agreement(expressions);
    }
}

static void test_methods(void) {
    Names methods = engine_has(constant_method_names()), receivers = string_words(RECEIVERS);
    EACH (method, methods) {
        Names expressions = {0};
        EACH (receiver, receivers)
            calls_add(&expressions, string_format("%s.%s", receiver, method));
        expect_agreement(expressions);
    }
}

typedef struct {
    uint64_t state;
    Names values, unary, binary, functions, methods;
} Generator;

static int random_below(Generator *generator, int bound) {
    REQUIRE(bound > 0);
    generator->state = generator->state * 6364136223846793005U + 1442695040888963407U;
    return (int)((generator->state >> 33) % (uint64_t)bound);
}

static const char *random_pick(Generator *generator, Names names) {
    return names.items[random_below(generator, names.count)];
}

static const char *random_expression(Generator *generator, int depth);

static const char *random_arguments(Generator *generator, int depth) {
    Names arguments = {0};
    for (int count = random_below(generator, 4); count > 0; count--) {
        const char *argument = random_expression(generator, depth);
        PUSH(arguments, argument);
    }
    return names_join(arguments, ", ");
}

/* Binary operators get no parentheses, so that their precedence is tested too. Each random draw has
 * a statement of its own, since C leaves the order of a call's arguments open. */
static const char *random_expression(Generator *generator, int depth) {
    enum { VALUE, DECIMAL, PREFIX, FUNCTION, METHOD, GROUP, INFIX, SHAPES = INFIX + 3 };
    int shape = random_below(generator, depth ? SHAPES : PREFIX);
    if (shape == VALUE)
        return random_pick(generator, generator->values);
    if (shape == DECIMAL) {
        int digits = random_below(generator, 1000);
        return string_format("%de%d", digits, random_below(generator, 5) - 3);
    }
    if (shape == FUNCTION) {
        const char *function = random_pick(generator, generator->functions);
        return string_format("%s(%s)", function, random_arguments(generator, depth - 1));
    }
    const char *first = random_expression(generator, depth - 1);
    if (shape == PREFIX)
        return string_format("(%s (%s))", random_pick(generator, generator->unary), first);
    if (shape == GROUP)
        return string_format("(%s)", first);
    if (shape == METHOD) {
        const char *method = random_pick(generator, generator->methods);
        return string_format("String(%s).%s(%s)", first, method,
                             random_arguments(generator, depth - 1));
    }
    const char *op = random_pick(generator, generator->binary);
    return string_format("%s %s %s", first, op, random_expression(generator, depth - 1));
}

static void test_random_expressions(void) {
    Generator generator = {.state = 1,
                           .values =
                               string_words(string_format("%s %s %s", NUMBERS, STRINGS, OTHERS)),
                           .unary = string_words(UNARY),
                           .binary = string_words(BINARY),
                           .functions = engine_has(constant_function_names()),
                           .methods = engine_has(constant_method_names())};
    Names expressions = {0};
    while (expressions.count < RANDOM_EXPRESSIONS) {
        const char *expression = random_expression(&generator, 3);
        PUSH(expressions, expression);
    }
    expect_agreement(expressions);
}

SUITE(duktape, TEST(test_named_values), TEST(test_operators), TEST(test_functions),
      TEST(test_methods), TEST(test_random_expressions))
