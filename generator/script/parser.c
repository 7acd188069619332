/* What the rules of the grammar share: taking tokens, rejecting text, and making nodes. */
#include "script/parser.h"

#include "base/limits.h"
#include "base/map.h"

Node *parser_run(Parser *parser, const char *text, Location at, Rule *rule) {
    parser->tokens = tokens_read(text, at, parser->language);
    parser->next = parser->tokens.list.items;
    if (setjmp(parser->rejected))
        return NULL;
    Node *node = rule(parser);
    if (parser->next->kind != TOKEN_END)
        parser_reject(parser, "an operator");
    return node;
}

_Noreturn void parser_reject(Parser *parser, const char *expected) {
    parser->expected = expected;
    longjmp(parser->rejected, 1);
}

_Noreturn void parser_decline(Parser *parser, const char *expected) {
    parser->may_be_valid = true;
    parser_reject(parser, expected);
}

static void depth_check(int depth, Location at) {
    if (depth > LIMIT_SCRIPT_NESTING)
        fail_at(at, "the script nests or chains more than %d levels deep, which is lurch's limit",
                LIMIT_SCRIPT_NESTING);
}

void parser_enter(Parser *parser) {
    depth_check(++parser->depth, parser->next->at);
}

Node *parser_descend(Parser *parser, Rule *rule) {
    parser_enter(parser);
    Node *node = rule(parser);
    parser->depth--;
    return node;
}

const Token *parser_second(const Parser *parser) {
    return parser->next + (parser->next->kind < TOKEN_END);
}

bool parser_accept(Parser *parser, const char *spelling) {
    bool found = token_is(parser->next, spelling);
    parser->next += found;
    return found;
}

void parser_expect(Parser *parser, const char *spelling) {
    if (!parser_accept(parser, spelling))
        parser_reject(parser, string_format("'%s'", spelling));
}

const char *parser_expect_name(Parser *parser) {
    if (!token_is_name(parser->next))
        parser_reject(parser, "a name");
    return parser->next++->spelling;
}

void parser_skip_brackets(Parser *parser, const char *opener) {
    const Token *closer = parser->next->partner;
    parser_expect(parser, opener);
    if (!closer) {
        parser->next = &parser->tokens.list.items[parser->tokens.list.count - 1];
        parser_reject(parser, "a closing bracket");
    }
    parser->next = closer + 1;
}

void parser_note(Parser *parser, const char *text) {
    EACH (note, parser->notes)
        if (note.text == text)
            return;
    PUSH(parser->notes, (Remark){parser->next->at, text});
}

static void height_update(Node *child, void *context) {
    Node *parent = context;
    if (child->height >= parent->height)
        parent->height = child->height + 1;
}

Node *parser_node(Parser *parser, const Token *first, Node node) {
    node.at = first->at;
    node.text = tokens_text(first, parser->next);
    node_each_child(&node, height_update, &node);
    depth_check(node.height, node.at);
    Node *kept = NEW(Node);
    *kept = node;
    return kept;
}

Node *parser_constant(Parser *parser, const Token *first, Constant value) {
    return parser_node(parser, first, (Node){.kind = NODE_CONSTANT, .constant = value});
}

Node *parser_test_absent(Parser *parser, const Token *first, Operator op, Node *value) {
    Node *undefined = node_constant((Constant){.kind = CONSTANT_UNDEFINED}, first->at);
    Node *test = parser_node(parser, first,
                             (Node){.kind = NODE_BINARY, .op = op, .a = value, .b = undefined});
    test->text = string_format("%s %s undefined", value->text, op == OPERATOR_SAME ? "===" : "==");
    return test;
}

Node *parser_temporary(Parser *parser, Location at, const char *text) {
    Node *node = NEW(Node);
    *node = (Node){NODE_NAME, at, text, .name = string_format("#t%d", ++parser->temporaries)};
    return node;
}

static bool may_be_variable(const Token *token, const Token *first) {
    if (token - first >= 2 && token_among(token - 1, ". ?.") &&
        !token_among(token - 2, GLOBAL_OBJECTS))
        return false;
    return token_is_name(token) || token_is(token, "this");
}

/* Whether it is the brace before the body of a function or a method, which has its own `this`. */
static bool opens_function(const Token *token, const Token *first) {
    if (token == first || !token_is(token, "{") || !token_is(token - 1, ")"))
        return false;
    const Token *parameters = token[-1].partner;
    return token->partner && parameters && parameters > first &&
           !token_among(parameters - 1, "if for await while switch catch with");
}

Node *parser_opaque(Parser *parser, const Token *first) {
    Node node = {.kind = NODE_OPAQUE};
    Map seen = {0};
    for (const Token *token = first, *function_end = first; token < parser->next; token++) {
        if (token >= function_end && opens_function(token, first))
            function_end = token->partner;
        if (!may_be_variable(token, first))
            continue;
        if (map_add(&seen, token->spelling))
            PUSH(node.names, token->spelling);
        bool whole = !token_among(token + 1, ". ?.");
        node.holds_this |= whole && token >= function_end && token_is(token, "this");
        node.holds_global_object |=
            (whole && token_is(token, "globalThis")) ||
            (token_is(token + 1, "[") && token_among(token, "_data global window"));
    }
    return parser_node(parser, first, node);
}
