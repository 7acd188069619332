/* The rules for functions and classes. */
#include "script/grammar.h"

static bool is_async(const Token *token) {
    return token_is(token, "async") && !token[1].after_line;
}

bool at_function(const Parser *parser) {
    return token_is(parser->next + is_async(parser->next), "function");
}

static bool starts_arrow(const Token *token) {
    if (token_is(token, "("))
        return token->partner && token_is(token->partner + 1, "=>");
    return token_is_name(token) && token_is(token + 1, "=>");
}

bool at_arrow(const Parser *parser) {
    return parser_is_native(parser) && (starts_arrow(parser->next) ||
                                        (is_async(parser->next) && starts_arrow(parser->next + 1)));
}

/* parameters = "(" (name ("," name)* ","?)? ")". False for any other form, which it skips. */
static bool parameters(Parser *parser, Names *names) {
    const Token *token = parser->next;
    parser_skip_brackets(parser, "(");
    const Token *closer = token->partner;
    for (token++; token < closer; token += 2) {
        if (!token_is_name(token) || token_is(token, "undefined") || token_is(token, "In") ||
            !token_among(token + 1, ", )"))
            return false;
        PUSH(*names, token->spelling);
    }
    return true;
}

static Node *returning(Parser *parser, const Token *first, Node *value) {
    Node block = {.kind = NODE_BLOCK};
    Node *statement = parser_node(parser, first, (Node){.kind = NODE_RETURN, .a = value});
    PUSH(block.items, statement);
    return parser_node(parser, first, block);
}

/* function_body = "{" body "}" */
static Node *function_body(Parser *parser) {
    const Token *first = parser->next;
    parser_expect(parser, "{");
    Node *body = parse_body(parser, JUMP_RETURN);
    parser_expect(parser, "}");
    return body->kind == NODE_OPAQUE ? returning(parser, first, body) : body;
}

static Node *function_skip(Parser *parser, const Token *first) {
    parser_skip_brackets(parser, "{");
    return parser_opaque(parser, first);
}

/* method = parameters function_body */
Node *parse_method(Parser *parser, const Token *first, const char *name) {
    Node function = {.kind = NODE_FUNCTION, .name = name};
    if (!parameters(parser, &function.names))
        return function_skip(parser, first);
    function.a = function_body(parser);
    return parser_node(parser, first, function);
}

/* function = "async"? "function" "*"? name? method */
Node *parse_function(Parser *parser, const char **name) {
    const Token *first = parser->next;
    bool plain = !parser_accept(parser, "async");
    parser_expect(parser, "function");
    plain &= !parser_accept(parser, "*");
    *name = token_is(parser->next, "(") ? NULL : parser_expect_name(parser);
    if (plain)
        return parse_method(parser, first, *name);
    parser_skip_brackets(parser, "(");
    return function_skip(parser, first);
}

/* arrow = "async"? (name | parameters) "=>" (function_body | value) */
Node *parse_arrow(Parser *parser) {
    const Token *first = parser->next;
    bool plain = starts_arrow(first);
    parser->next += !plain;
    Node function = {.kind = NODE_FUNCTION};
    if (token_is(parser->next, "("))
        plain &= parameters(parser, &function.names);
    else
        PUSH(function.names, parser->next++->spelling);
    if (parser->next->after_line)
        parser_reject(parser, "'=>' on the same line");
    parser_expect(parser, "=>");
    const Token *start = parser->next;
    if (!token_is(start, "{"))
        function.a = returning(parser, start, parse_value(parser));
    else if (plain)
        function.a = function_body(parser);
    else
        return function_skip(parser, first);
    return plain ? parser_node(parser, first, function) : parser_opaque(parser, first);
}

/* class = "class" name? ("extends" chain)? "{" ... "}" */
Node *parse_class(Parser *parser, const char **name) {
    const Token *first = parser->next++;
    *name = token_is_name(parser->next) ? parser_expect_name(parser) : NULL;
    if (parser_accept(parser, "extends"))
        parser_descend(parser, parse_chain);
    return function_skip(parser, first);
}
