#include "script/script.h"
#include "suite.h"

#include <string.h>

static const Source SOURCE = {.path = "chart.scxml"};
static const Location START = {&SOURCE, 3, 10};

/* A tree as a list in parentheses, with `<names>` for an opaque node. */
static const char *shape(const Node *node) {
    Names operators = string_words("= ! neg pos ~ typeof void + - * / % ** & | ^ << >> >>> < <= > "
                                   ">= == != === !== in && || ?? ,");
    Names kinds =
        string_words("- - In array object . call - - ? set update function with - - invalid "
                     "block var if loop each try switch case break continue return throw");
    if (node->kind == NODE_CONSTANT)
        return constant_show(node->constant);
    if (node->kind == NODE_NAME)
        return node->name;
    if (node->kind == NODE_OPAQUE)
        return string_format("<%s>", names_join(node->names, " "));
    Names parts = {0};
    if (node->kind != NODE_UNARY && node->kind != NODE_BINARY)
        PUSH(parts, kinds.items[node->kind]);
    if (node->op != OPERATOR_NONE)
        PUSH(parts, operators.items[node->op]);
    if (node->postfix)
        PUSH(parts, "post");
    if (node->name && node->kind != NODE_INVALID)
        PUSH(parts, node->name);
    if (node->names.count)
        PUSH(parts, string_format("[%s]", names_join(node->names, " ")));
    const Node *children[] = {node->a, node->b, node->c};
    for (int i = 0; i < COUNT_OF(children); i++)
        if (children[i])
            PUSH(parts, shape(children[i]));
    EACH (item, node->items)
        PUSH(parts, shape(item));
    return string_format("(%s)", names_join(parts, " "));
}

static void shape_check(const char *text, const Node *node, const char *expected) {
    ASSERT_CONTAINS(string_format("%s is %s;", text, shape(node)),
                    string_format("%s is %s;", text, expected));
}

static void foreign(Language language, const char *text, const char *expected) {
    shape_check(text, script_parse_expression(text, START, language, NULL), expected);
}

static void expression(const char *text, const char *expected) {
    foreign(LANGUAGE_ECMASCRIPT, text, expected);
}

static void foreign_program(Language language, const char *text, const char *expected) {
    shape_check(text, script_parse_program(text, START, language, NULL), expected);
}

static void program(const char *text, const char *expected) {
    foreign_program(LANGUAGE_ECMASCRIPT, text, string_format("(block %s)", expected));
}

static void content(const char *text, const char *expected) {
    shape_check(text, script_parse_content(text, START, LANGUAGE_ECMASCRIPT), expected);
}

static const char *repeated(const char *text, int times) {
    Text result = {0};
    for (int i = 0; i < times; i++)
        text_append(&result, text, strlen(text));
    return text_string(&result);
}

static Node *parsed(const char *text) {
    return script_parse_expression(text, START, LANGUAGE_ECMASCRIPT, NULL);
}

static void test_precedence(void) {
    expression("a || b && c == d + e * -f", "(|| a (&& b (== c (+ d (* e (neg f))))))");
    expression("a - b - c", "(- (- a b) c)");
    expression("a ** b ** c", "(** a (** b c))");
    expression("a | b ^ c & d < e >>> f", "(| a (^ b (& c (< d (>>> e f)))))");
    expression("a ? b : c ? d : e", "(? a b (? c d e))");
    expression("a = b += 1, c", "(, (set a (set + b 1)) c)");
    expression("(a || b) ?? typeof c;", "(?? (|| a b) (typeof c))");
    expression("a(c,).in[b]++", "(update + post (. (. (call a c) \"in\") b))");
    expression("a?.5:1", "(? a 0.5 1)");
    expression("a || b ?? c", "<a b c>");
    expression("-a ** b", "<a b>");
}

static void test_literals(void) {
    expression("[-1, 0x10, 1e3, undefined, null,]", "(array -1 16 1000 undefined null)");
    expression("'\\x41\\u00e9\\ud83d\\ude00\\'\\\n'", "\"Aé😀'\"");
    expression("{a: 1, 'b c': 2, 3.0: x, y, if() {}}",
               "(object [a b c 3 y if] 1 2 x y (function (block)))");
    expression("`a${b}${`${c}`}`", "(+ (+ (+ (+ \"a\" b) \"\") (+ (+ \"\" c) \"\")) \"\")");
    expression("счёт /* ' */ + 速度 // \"", "(+ счёт 速度)");
    expression("x => x", "(function [x] (block (return x)))");
    expression("function f(a, b) {}", "(function f [a b] (block))");
    expression("[010, 1n, '\\0', '\\ud83d']", "(array <> <> <> <>)");
}

static void test_opaque_parts_are_small(void) {
    expression("a / b / c + /[/']x/g.test(d)", "(+ (/ (/ a b) c) (call (. <> \"test\") d))");
    expression("a + new B(c.d).e", "(+ a <B c>)");
    expression("a && b.c().d?.()", "(&& a <b>)");
    expression("a || b instanceof C", "(|| a <b C>)");
    expression("a, delete _data.b", "(, a <_data b>)");
    expression("a + this.b.c", "(+ a <this b>)");
    expression("f([...a], g(...b), [c,,d])", "(call f <a> <g b> <c d>)");
    expression("[{get a() {}}, {[b]: 1}, {c: 1, c: 2}]", "(array <get a> <b> <c>)");
    expression("[(...a) => a, async b => b]", "(array <a> <async b>)");
    expression("x, [a, ...b] = [b, a]", "(, x <a b>)");
    expression("a.x ||= b", "(|| (. a \"x\") (set (. a \"x\") b))");
    expression("x, a[i++] ||= b", "(, x <a i b>)");
    expression("(a, b = a) => b",
               "(function [a b] (block (if (=== b undefined) (set b a)) (block (return b))))");
    expression("[(a = b, b) => a, (a = x) => { var x }]", "(array <a b> <a x>)");
}

static void test_only_certain_mistakes_are_invalid(void) {
    const char *mistakes[] = {"'abc", "x + \"a", "(a",  "a)", "{a: 1",
                              "f(a]", "return",  "a >", "x ="};
    for (int i = 0; i < COUNT_OF(mistakes); i++) {
        expression(mistakes[i], "(invalid)");
        CU_ASSERT_EQUAL(script_parse_expression(mistakes[i], START, LANGUAGE_LUA, NULL)->kind,
                        NODE_OPAQUE);
    }
    foreign_program(LANGUAGE_ECMASCRIPT, "continue;", "(invalid)");
    foreign_program(LANGUAGE_ECMASCRIPT, "if (a) { b()", "(invalid)");
    foreign_program(LANGUAGE_ECMASCRIPT, "{} /'(/.test(a)", "<test a>");
    const char *others[] = {"",       "e->data.x", "${x}", "coin:camera.f()", "a is true", "Don't",
                            "ready?", "50%",       "----", "Done.",           "else",      "a ≥ b"};
    for (int i = 0; i < COUNT_OF(others); i++)
        CU_ASSERT_EQUAL(parsed(others[i])->kind, NODE_OPAQUE);
    expression("$a + ${b} 2c", "<$a a b>");
}

static void test_departures_are_noted_once(void) {
    Remarks notes = {0};
    script_parse_expression("a and b is c", START, LANGUAGE_ECMASCRIPT, &notes);
    script_parse_expression("a and not b", START, LANGUAGE_LUA, &notes);
    CU_ASSERT_EQUAL(notes.count, 0);
    for (int i = 0; i < 2; i++)
        script_parse_expression("a ge 1 or not In(b)", START, LANGUAGE_ECMASCRIPT, &notes);
    CU_ASSERT_EQUAL(notes.count, 3);
    expression("not a and b ge 1 OR c", "(|| (&& (! a) (>= b 1)) c)");
    expression("not (a == b)", "(! (== a b))");
    expression("not a == b and c", "(&& <not a b> c)");
    expression("not + and", "(+ not and)");
    expression("In(a::b-c.1) && In('d' + e)", "(&& (In \"a::b-c.1\") (In (+ \"d\" e)))");
    expression("In(a - b)", "(In (- a b))");
    CU_ASSERT(parsed("In(a)")->unquoted && !parsed("In('a')")->unquoted);
}

static void test_statements(void) {
    program("a(); function f() { g(); function g() {} }",
            "(var f (function (block (var g (function (block))) (call g)))) (call a)");
    program("var a = 1, b", "(block (var a 1) (var b))");
    program("if (a) if (b) c; else d", "(if a (if b c d))");
    program("for (i = 0; i < 2; i++) continue",
            "(block (set i 0) (loop (< i 2) (continue) (update + post i)))");
    program("do a; while (b) c", "(loop post b a) c");
    program("switch (a) { case 1: break; default: throw b }",
            "(switch a (case 1 (block (break))) (case (block (throw b))))");
    program("if (a) /'/.test(b)", "(if a (call (. <> \"test\") b))");
    foreign_program(LANGUAGE_ECMASCRIPT, "// nothing\n;", "(block)");
    foreign_program(LANGUAGE_ECMASCRIPT, "a(); return", "<a return>");
    foreign_program(LANGUAGE_ECMASCRIPT, "coin:f()", "<coin f>");
}

static void test_semicolons_are_inserted(void) {
    program("a\n++b", "a (update + b)");
    program("a = b\n(c)", "(set a (call b c))");
    program("a = 1 /*\n*/ le(2)", "(set a 1) (call le 2)");
    program("() => { return\na }", "(function (block (return) a))");
    foreign_program(LANGUAGE_ECMASCRIPT, "a b", "<a b>");
    foreign_program(LANGUAGE_ECMASCRIPT, "throw\na", "<throw a>");
}

static void test_lexical_names_become_variables(void) {
    program("let a; { const a = 1; { let a = 2 } f(a, In(a)) } a",
            "(var a undefined) (block (var a#2 1) (block (var a#1 2)) (call f a#2 (In a#2))) a");
    program("for (let i = 0;;) new A(i)", "(block (var i#1 0) (loop <A i#1>))");
    program("switch (a) { default: let a }", "(switch a (case (block (var a#1 undefined))))");
    program("a; for (let i = 0;;) f(() => i)", "a <let i f>");
}

static void test_opaque_statements_hide_no_jump_or_variable(void) {
    program("a; for (var [...k] in o) { break } b", "(var k) a <k o> b");
    program("while (a) { try { let c; f(() => c); break } finally {} } b", "<a let c f> b");
    program("while (a) { break; with (b) {} }", "(loop a (block (break) <b>))");
    program("try {} catch (e) { var e }", "(var e) <e>");
    program("while (a) switch (b) { default: with (c) continue }", "<a b c>");
    program("while (a) out: for (;;) break out", "(loop a <out>)");
    program("x => { with (x) return k }", "(function [x] (block (return <x k>)))");
    program("var {a, b: [...c]} = e", "(block (var a) (var c) <a b c e>)");
    program("class A extends B { f() {} }", "(var A <A B f>)");
}

static void test_optional_chains_become_choices(void) {
    expression("a?.b.c", "(? (== a undefined) undefined (. (. a \"b\") \"c\"))");
    expression("f()?.[0]", "(with #t1 (call f) (? (== #t1 undefined) undefined (. #t1 0)))");
    expression("a?.b = 1", "<a b>");
}

static void test_patterns_become_stores(void) {
    program("var {a, b: c} = e",
            "(with #t1 e (block (var a (. #t1 \"a\")) (var c (. #t1 \"b\"))))");
    expression("[, a = 1] = e",
               "(with #t1 e (, (set a (with #t2 (. #t1 1) (? (=== #t2 undefined) 1 #t2))) #t1))");
    expression("([a]) => a", "(function [#t1] (block (with #t2 #t1 (block (var a (. #t2 0)))) "
                             "(block (return a))))");
    expression("x, [this.a] = e", "(, x <this a e>)");
    expression("({a = b}, b) => a", "<a b>");
    program("for (const k in o) f(k)", "(each in #t1 o (block (var k#1 #t1) (call f k#1)))");
    program("try { a } catch (e) { e } finally { b }",
            "(try #t1 (block a) (block (var e#1 #t1) (block e#1)) (block b))");
}

static void test_only_a_callback_may_capture_a_variable_of_a_block(void) {
    program("{ let k; q.map(() => k) }", "(block (var k#1 undefined) "
                                         "(call (. q \"map\") (function (block (return k#1)))))");
    program("{ let k; q.push(() => k) }", "<let k q>");
}

static void test_other_languages(void) {
    foreign(LANGUAGE_LUA, "not a == nil or b ~= 1 -- '", "(|| (== (! a) undefined) (!= b 1))");
    foreign(LANGUAGE_LUA, "#a > 0 and b .. c == d", "(&& (> <a> 0) (== <b c> d))");
    foreign(LANGUAGE_LUA, "a == b < c", "<a b c>");
    foreign(LANGUAGE_LUA, "a ^ b", "<a b>");
    foreign(LANGUAGE_PYTHON, "not a == None and True # '", "(&& (! (== a null)) true)");
    foreign(LANGUAGE_PYTHON, "0 < a < 9 or b // 2", "(|| <a> <b>)");
    foreign(LANGUAGE_PYTHON, "a & 1 == 0", "<a>");
    foreign(LANGUAGE_PYTHON, "f(a=1)", "<f a>");
    foreign(LANGUAGE_CPLUSPLUS, "a->b + C::d + 'e' + 1u", "(+ (+ (+ <a b> <C d>) <>) <>)");
    foreign(LANGUAGE_CPLUSPLUS, "(int)-a", "<int a>");
    foreign(LANGUAGE_CPLUSPLUS, "b && cast<int>(a)", "(&& b <cast int a>)");
    foreign(LANGUAGE_CPLUSPLUS, "a == QStringLiteral(\"b\")", "(== a <QStringLiteral>)");
    foreign(LANGUAGE_JEXL, "not a eq 1 or empty(b)", "(|| (== (! a) 1) <empty b>)");
    foreign(LANGUAGE_JEXL, "a + \"$b\"", "(+ a <>)");
    foreign(LANGUAGE_OTHER, "In('a') and not In('b')", "(&& (In \"a\") (! (In \"b\")))");
    foreign(LANGUAGE_OTHER, "a-b", "<a b>");
}

static void test_programs_in_other_languages(void) {
    foreign_program(LANGUAGE_LUA, "a = 1\nf(a,\n2)", "(block (set a 1) (call f a 2))");
    foreign_program(LANGUAGE_LUA, "local a = 1", "<local a>");
    foreign_program(LANGUAGE_PYTHON, "a = b\n(c)", "<a b c>");
    foreign_program(LANGUAGE_CPLUSPLUS, "a += 1; b++;", "(block (set + a 1) (update + post b))");
    foreign_program(LANGUAGE_CPLUSPLUS, "if (a) b = 1;", "<if a b>");
}

static void test_content(void) {
    content(" -1.5e1\n", "-15");
    content("\"a  b\"", "\"a  b\"");
    content("null", "null");
    content("{a: [1, 'b',], \"c\": {}}", "(object [a c] (array 1 \"b\") (object))");
    content("function () { return 1 };", "(function (block (return 1)))");
    content(" some \n text ", "\"some text\"");
    content("007", "\"007\"");
    content("true // story", "\"true // story\"");
    content("[not closed", "\"[not closed\"");
    content("", "\"\"");
    content("[a, 1]", "<a>");
    shape_check("a table", script_parse_content("{'a', 'b'}", START, LANGUAGE_LUA), "<a b>");
}

static void test_settings_are_strict(void) {
    shape_check("a setting", script_parse_strictly("In(c.s) && c.x.f(1)", START),
                "(&& (In \"c.s\") (call (. (. c \"x\") \"f\") 1))");
    ASSERT_CONTAINS(FAILURE_OF(script_parse_strictly("é < )", START)), "a value, but found ')'");
    CU_ASSERT_EQUAL(last_failure.at.column, 14);
    ASSERT_CONTAINS(FAILURE_OF(script_parse_strictly("(a", START)), "')' at the end");
    ASSERT_CONTAINS(FAILURE_OF(script_parse_strictly("a == 'b", START)), "not closed");
    ASSERT_CONTAINS(FAILURE_OF(script_parse_strictly("a = 1", START)), "write '=='");
    ASSERT_CONTAINS(FAILURE_OF(script_parse_strictly("a++", START)), "cannot change");
    ASSERT_CONTAINS(FAILURE_OF(script_parse_strictly("a && new B", START)), "'new B' is not");
    ASSERT_CONTAINS(FAILURE_OF(script_parse_strictly("f(x => x)", START)), "'x => x' is not");
    shape_check("a callback", script_parse_strictly("q.some(q => In(q))", START),
                "(call (. q \"some\") (function [q#] (block (return (In q#)))))");
}

static void test_places_and_texts(void) {
    const Node *node = parsed("( a  /* b */ +\n  f( 'c  d' ) )");
    CU_ASSERT_STRING_EQUAL(node->text, "a + f( 'c  d' )");
    CU_ASSERT(node->at.line == 3 && node->at.column == 12);
    CU_ASSERT(node->b->at.line == 4 && node->b->at.column == 3);

    const char *head = repeated("é, ", 200);
    const char *one = parsed(string_format("f(%s1)", head))->text;
    CU_ASSERT(strlen(one) < 220);
    CU_ASSERT_STRING_NOT_EQUAL(one, parsed(string_format("f(%s2)", head))->text);
    CU_ASSERT_STRING_EQUAL(one, parsed(string_format("!!f(%s1)", head))->a->a->text);
}

static void test_depth_is_limited(void) {
    CU_ASSERT_EQUAL(parsed(string_format("%sa", repeated("a + ", 400)))->kind, NODE_BINARY);
    const char *links[] = {"a + ",          "(",     "!",   "a.",  "a = ",  "a ** ", "new ", "not ",
                           "a instanceof ", "a => ", "a, ", "a?.", "a()?.", "[a = "};
    for (int i = 0; i < COUNT_OF(links); i++)
        ASSERT_CONTAINS(FAILURE_OF(parsed(string_format("%sa", repeated(links[i], 5000)))), "500");
    ASSERT_CONTAINS(
        FAILURE_OF(script_parse_program(repeated("{", 5000), START, LANGUAGE_ECMASCRIPT, NULL)),
        "500");
}

SUITE(script, TEST(test_precedence), TEST(test_literals), TEST(test_opaque_parts_are_small),
      TEST(test_only_certain_mistakes_are_invalid), TEST(test_departures_are_noted_once),
      TEST(test_statements), TEST(test_semicolons_are_inserted),
      TEST(test_lexical_names_become_variables),
      TEST(test_opaque_statements_hide_no_jump_or_variable),
      TEST(test_optional_chains_become_choices), TEST(test_patterns_become_stores),
      TEST(test_only_a_callback_may_capture_a_variable_of_a_block), TEST(test_other_languages),
      TEST(test_programs_in_other_languages), TEST(test_content), TEST(test_settings_are_strict),
      TEST(test_places_and_texts), TEST(test_depth_is_limited))
