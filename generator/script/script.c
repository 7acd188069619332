/* The ways into the parser, which differ in what they do with text that it rejects. A chart may
 * hold code in a language that it does not declare, so there such text is opaque, unless it is
 * certainly broken ECMAScript. In a setting it is the user's mistake. In the content of an element
 * it is a string. */
#include "script/script.h"

#include "script/parser.h"
#include "script/unicode.h"

#include <string.h>

static Node *with_semicolons(Parser *parser, Node *node) {
    while (token_is(parser->next, ";"))
        parser->next++;
    return node;
}

static Node *whole_expression(Parser *parser) {
    return with_semicolons(parser, parse_expression(parser));
}

/* Whether the text ends in an operator that lacks its right operand. Prose such as "ready?", "50%"
 * and "-----" does not count. */
static bool ends_after_operator(const Parser *parser) {
    const Token *first = parser->tokens.list.items;
    if (!parser->lacks_operand || parser->next->kind != TOKEN_END || parser->next == first)
        return false;
    const Token *last = parser->next - 1;
    bool is_operator = token_is_infix(last, parser->language) || token_among(last, "= !");
    bool has_operand = false;
    for (const Token *token = first; token < last; token++)
        has_operand |= token->kind != TOKEN_PUNCTUATOR;
    return is_operator && has_operand && last->kind == TOKEN_PUNCTUATOR &&
           (last->after_space || !token_is(last, "%"));
}

/* Why the rejected text is certainly a mistake, or NULL if it may be in some other language. All
 * that comes before the mistake has to be ECMAScript. */
static const char *certain_mistake(const Parser *parser) {
    const Token *first = parser->tokens.list.items;
    const Token *next = parser->next;
    const Token *unpaired = parser->tokens.unpaired;
    if (!parser_is_ecmascript(parser))
        return NULL;
    if (next->kind == TOKEN_UNCLOSED_STRING && parser->lacks_operand)
        return "a string is not closed";
    if (unpaired && unpaired->kind == TOKEN_PUNCTUATOR &&
        (next->kind == TOKEN_END || token_among(next, ") ] } ;")))
        return string_format("'%s' has no partner", unpaired->spelling);
    /* UML writes `else` as a guard. */
    if (token_is_reserved(first) && !token_among(first, "else default") &&
        first[1 + token_is(first + 1, ";")].kind == TOKEN_END)
        return string_format("'%s' is a reserved word", first->spelling);
    if (ends_after_operator(parser))
        return string_format("nothing follows '%s'", next[-1].spelling);
    return NULL;
}

/* Whether ECMAScript may allow the rejected text after all, by a form that the parser lacks. */
static bool may_be_valid(const Parser *parser, const char *text) {
    const Token *next = parser->next;
    if (parser->may_be_valid || parser->tokens.doubtful || strstr(text, "<!--") ||
        strstr(text, "-->") || string_starts(text, "#!"))
        return true;
    /* A name may hold an escape. */
    if (next->kind == TOKEN_INVALID && *next->spelling == '\\')
        return true;
    for (const Token *token = parser->tokens.list.items; token <= next; token++)
        if (token_among(token, "await yield import"))
            return true;
    /* Many interpreters run an expression as a program. */
    Parser as_program = {.language = LANGUAGE_ECMASCRIPT};
    return parser_run(&as_program, text, next->at, parse_program);
}

static const char *rejection_describe(const Parser *parser) {
    const Token *next = parser->next;
    if (next->kind == TOKEN_UNCLOSED_STRING)
        return "this string is not closed";
    if (next->kind == TOKEN_END)
        return string_format("expected %s at the end of the expression", parser->expected);
    return string_format("expected %s, but found '%s'", parser->expected,
                         source_abridge(next->spelling));
}

static const SyntaxError *error_new(Location at, const char *why, bool in_any_language) {
    SyntaxError *error = NEW(SyntaxError);
    *error = (SyntaxError){at, why, in_any_language};
    return error;
}

/* NULL unless the rejected text is certainly not valid. The parser knows only a part of the other
 * languages, so there nothing but a bracket counts, and not even that near Lua's long strings. */
static const SyntaxError *error_find(const Parser *parser, const char *text) {
    const Token *unpaired = parser->tokens.unpaired;
    if (parser_is_ecmascript(parser))
        return may_be_valid(parser, text)
                   ? NULL
                   : error_new(parser->next->at, rejection_describe(parser),
                               unpaired || parser->next->kind == TOKEN_UNCLOSED_STRING);
    bool is_lexed = parser->language != LANGUAGE_OTHER && parser->language != LANGUAGE_JEXL &&
                    !strstr(text, "[[") && !strstr(text, "[=");
    return unpaired && is_lexed
               ? error_new(unpaired->at, string_format("'%s' has no partner", unpaired->spelling),
                           true)
               : NULL;
}

static Node *parse_leniently(const char *text, Location at, Language language, Remarks *notes,
                             Rule *rule) {
    Parser parser = {.language = language, .notes = notes ? *notes : (Remarks){0}};
    Node *node = parser_run(&parser, text, at, rule);
    if (node) {
        if (notes)
            *notes = parser.notes;
        return node;
    }
    const char *mistake = certain_mistake(&parser);
    node = mistake ? node_invalid(source_abridge(text), at, mistake) : node_opaque(text, at);
    node->error = mistake ? error_new(parser.next->at, mistake, true) : error_find(&parser, text);
    return node;
}

Node *script_parse_expression(const char *text, Location at, Language language, Remarks *notes) {
    return parse_leniently(text, at, language, notes, whole_expression);
}

Node *script_parse_program(const char *text, Location at, Language language, Remarks *notes) {
    return parse_leniently(text, at, language, notes, parse_program);
}

static _Noreturn void rejection_fail(const Parser *parser) {
    if (token_is(parser->next, "="))
        fail_at(parser->next->at, "a setting cannot assign; write '==' to compare");
    fail_at(parser->next->at, "%s", rejection_describe(parser));
}

static void strictness_check(Node *node, void *context) {
    (void)context;
    if (node->kind == NODE_ASSIGN && node->op == OPERATOR_NONE)
        fail_at(node->at, "a setting cannot assign, as '%s' does; write '==' to compare",
                node->text);
    if (node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE)
        fail_at(node->at, "a setting cannot change data, as '%s' does", node->text);
    bool is_pure_callback = node->is_callback && !function_names_itself(node);
    bool is_pure_statement = node->kind == NODE_BLOCK || node->kind == NODE_BIND ||
                             ((node->kind == NODE_DECLARE || node->kind == NODE_RETURN) && node->a);
    if (node->kind == NODE_OPAQUE || (node->kind == NODE_FUNCTION && !is_pure_callback) ||
        (node_is_statement(node) && !is_pure_statement))
        fail_at(node->at, "'%s' is not supported in a setting", node->text);
}

/* Gives the variables of a callback names that no chart and no data can have. */
static void callback_rename(Node *node, void *context) {
    (void)context;
    if (node->is_callback)
        node_rename(node, function_locals(node), "#");
}

Node *script_parse_strictly(const char *text, Location at) {
    Parser parser = {.language = LANGUAGE_ECMASCRIPT};
    Node *node = parser_run(&parser, text, at, whole_expression);
    if (!node)
        rejection_fail(&parser);
    node_walk(node, strictness_check, NULL);
    node_walk(node, callback_rename, NULL);
    return node;
}

static Node *whole_operand(Parser *parser) {
    return with_semicolons(parser, parse_unary(parser));
}

/* Whether the value is written out rather than computed. Functions and opaque parts may be in
 * it. */
static bool is_literal(const Node *node) {
    if (node->kind != NODE_ARRAY && node->kind != NODE_OBJECT)
        return node->kind == NODE_CONSTANT || node->kind == NODE_FUNCTION ||
               node->kind == NODE_OPAQUE;
    EACH (item, node->items)
        if (!is_literal(item))
            return false;
    return true;
}

static const char *digits_skip(const char *text) {
    size_t count = text ? strspn(text, "0123456789") : 0;
    return count ? text + count : NULL;
}

static bool is_json_number(const char *text) {
    text += *text == '-';
    text = *text == '0' ? text + 1 : digits_skip(text);
    if (text && *text == '.')
        text = digits_skip(text + 1);
    if (text && (*text == 'e' || *text == 'E'))
        text = digits_skip(text + 1 + (text[1] == '+' || text[1] == '-'));
    return text && !*text;
}

static bool is_json_scalar(const char *text, const Token *first) {
    return is_json_number(text) || (string_equal(text, first->spelling) &&
                                    (*text == '"' || token_among(first, "true false null")));
}

Node *script_parse_content(const char *text, Location at, Language language) {
    const char *trimmed = unicode_trim(text);
    Parser parser = {.language = LANGUAGE_ECMASCRIPT};
    const Token *first = tokens_read(trimmed, at, parser.language).list.items;
    bool ecmascript = language == LANGUAGE_ECMASCRIPT;
    bool is_compound = token_among(first, ecmascript ? "[ { function" : "[ {");
    bool is_value = is_compound || is_json_scalar(trimmed, first);
    Node *node = is_value ? parser_run(&parser, text, at, whole_operand) : NULL;
    if (node && is_literal(node))
        return node;
    /* Some interpreters run such text, and others keep it as a string. */
    if (node || (!ecmascript && (is_compound || *trimmed == '\'')))
        return node_opaque(text, at);
    return node_constant(constant_string(string_squeeze(text)), at);
}
