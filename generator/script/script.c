#include "script/script.h"

#include "base/map.h"
#include "script/grammar.h"
#include "script/operator.h"
#include "script/unicode.h"

#include <string.h>

static Node *node_new(NodeKind kind, const char *text, Location at) {
    Node *node = NEW(Node);
    *node = (Node){.kind = kind, .at = at, .text = text};
    return node;
}

Node *node_constant(Constant constant, Location at) {
    Node *node = node_new(NODE_CONSTANT, source_abridge(constant_show(constant)), at);
    node->constant = constant;
    return node;
}

static void mention_add(Node *node, Map *seen, const char *name) {
    if (*name && !map_get(seen, name)) {
        map_put(seen, name, node);
        PUSH(node->names, name);
    }
}

Node *node_opaque(const char *text, Location at) {
    Node *node = node_new(NODE_OPAQUE, source_abridge(text), at);
    Map seen = {0};
    while (*text) {
        const char *start = text;
        text = unicode_skip_word(start);
        if (text == start) {
            unicode_next(&text);
        } else if (unicode_is_letter(unicode_peek(start))) {
            const char *name = string_slice(start, (size_t)(text - start));
            /* In many languages, `$x` is the variable x. */
            if (name[0] != '$' || name[1])
                mention_add(node, &seen, name);
            mention_add(node, &seen, name + strspn(name, "$"));
        }
    }
    return node;
}

void node_walk(Node *node, void (*visit)(Node *node, void *context), void *context) {
    if (!node)
        return;
    visit(node, context);
    node_walk(node->a, visit, context);
    node_walk(node->b, visit, context);
    node_walk(node->c, visit, context);
    EACH (item, node->items)
        node_walk(item, visit, context);
}

typedef struct {
    NodeKind kind;
    const char *name;
    bool found;
} Search;

static void node_search(Node *node, void *context) {
    Search *search = context;
    search->found |=
        node->kind == search->kind && (!search->name || string_equal(node->name, search->name) ||
                                       names_contain(node->names, search->name));
}

bool node_contains_named(Node *node, NodeKind kind, const char *name) {
    Search search = {kind, name, false};
    node_walk(node, node_search, &search);
    return search.found;
}

bool node_contains(Node *node, NodeKind kind) {
    return node_contains_named(node, kind, NULL);
}

bool node_may_act(Node *node) {
    return node_contains(node, NODE_CALL) || node_contains(node, NODE_ASSIGN) ||
           node_contains(node, NODE_UPDATE) || node_contains(node, NODE_OPAQUE);
}

static Node *with_semicolons(Parser *parser, Node *node) {
    while (token_is(parser->next, ";"))
        parser->next++;
    return node;
}

static Node *whole_expression(Parser *parser) {
    return with_semicolons(parser, parse_expression(parser));
}

/* Prose also ends in signs, as in "ready?", "50%" and "-----". */
static bool ends_after_operator(const Parser *parser) {
    const Token *first = parser->tokens.list.items;
    if (!parser->lacks_operand || parser->next->kind != TOKEN_END || parser->next == first)
        return false;
    const Token *last = parser->next - 1;
    bool is_operator = operator_binary(last, parser->language) ||
                       operator_compound(last, parser->language) || token_among(last, "= !");
    bool has_operand = false;
    for (const Token *token = first; token < last; token++)
        has_operand |= token->kind != TOKEN_SIGN;
    return is_operator && has_operand && last->kind == TOKEN_SIGN &&
           (last->after_space || !token_is(last, "%"));
}

/* Why the rejected text is certainly a mistake, or NULL if it may be in some other language. All
 * that comes before the mistake has to be ECMAScript. */
static const char *certain_mistake(const Parser *parser) {
    const Token *first = parser->tokens.list.items;
    const Token *next = parser->next;
    const Token *unpaired = parser->tokens.unpaired;
    if (!parser_is_native(parser))
        return NULL;
    if (next->kind == TOKEN_OPEN_STRING && parser->lacks_operand)
        return "a string is not closed";
    if (unpaired && unpaired->kind == TOKEN_SIGN &&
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

static void note_add(Remarks *notes, Remark note) {
    EACH (known, *notes)
        if (known.text == note.text)
            return;
    PUSH(*notes, note);
}

static Node *parse_leniently(const char *text, Location at, Language language, Remarks *notes,
                             Rule *rule) {
    Parser parser = {.language = language};
    Node *node = parser_run(&parser, text, at, rule);
    if (node) {
        for (int i = 0; notes && i < parser.notes.count; i++)
            note_add(notes, parser.notes.items[i]);
        return node;
    }
    const char *mistake = certain_mistake(&parser);
    if (!mistake)
        return node_opaque(text, at);
    node = node_new(NODE_INVALID, source_abridge(text), at);
    node->name = mistake;
    return node;
}

Node *script_parse_expression(const char *text, Location at, Language language, Remarks *notes) {
    return parse_leniently(text, at, language, notes, whole_expression);
}

Node *script_parse_program(const char *text, Location at, Language language, Remarks *notes) {
    return parse_leniently(text, at, language, notes, parse_program);
}

static _Noreturn void rejection_fail(const Parser *parser) {
    const Token *next = parser->next;
    if (next->kind == TOKEN_OPEN_STRING)
        fail_at(next->at, "this string is not closed");
    if (next->kind == TOKEN_END)
        fail_at(next->at, "expected %s at the end of the expression", parser->expected);
    if (token_is(next, "="))
        fail_at(next->at, "a setting cannot assign; write '==' to compare");
    fail_at(next->at, "expected %s, but found '%s'", parser->expected,
            source_abridge(next->spelling));
}

static void strictness_check(Node *node, void *context) {
    (void)context;
    if (node->kind == NODE_ASSIGN && node->op == OPERATOR_NONE)
        fail_at(node->at, "a setting cannot assign, as '%s' does; write '==' to compare",
                node->text);
    if (node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE)
        fail_at(node->at, "a setting cannot change data, as '%s' does", node->text);
    if (node->kind == NODE_OPAQUE || node->kind == NODE_FUNCTION)
        fail_at(node->at, "'%s' is not supported in a setting", node->text);
}

Node *script_parse_strictly(const char *text, Location at) {
    Parser parser = {.language = LANGUAGE_ECMASCRIPT};
    Node *node = parser_run(&parser, text, at, whole_expression);
    if (!node)
        rejection_fail(&parser);
    node_walk(node, strictness_check, NULL);
    return node;
}

static Node *whole_operand(Parser *parser) {
    return with_semicolons(parser, parse_unary(parser));
}

/* Whether it computes nothing, though it may hold functions and parts that are opaque. */
static bool is_written_out(const Node *node) {
    if (node->kind != NODE_ARRAY && node->kind != NODE_OBJECT)
        return node->kind == NODE_CONSTANT || node->kind == NODE_FUNCTION ||
               node->kind == NODE_OPAQUE;
    EACH (item, node->items)
        if (!is_written_out(item))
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
    bool native = language == LANGUAGE_ECMASCRIPT;
    bool is_compound = token_among(first, native ? "[ { function" : "[ {");
    bool is_value = is_compound || is_json_scalar(trimmed, first);
    Node *node = is_value ? parser_run(&parser, text, at, whole_operand) : NULL;
    if (node && is_written_out(node))
        return node;
    /* Some interpreters run such text, and others keep it as a string. */
    if (node || (!native && (is_compound || *trimmed == '\'')))
        return node_opaque(text, at);
    return node_constant(constant_string(string_squeeze(text)), at);
}
