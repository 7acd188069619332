/* The rules for functions and classes. */
#include "base/map.h"
#include "script/parser.h"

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
    return parser_is_ecmascript(parser) &&
           (starts_arrow(parser->next) ||
            (is_async(parser->next) && starts_arrow(parser->next + 1)));
}

/* Parses a default value, after its "=", into `if (name === undefined) name = value`. */
static Node *default_value(Parser *parser, const Token *name) {
    Node *value = parse_value(parser);
    Node *variable = parser_node(parser, name, (Node){.kind = NODE_NAME, .name = name->spelling});
    Node test = {.kind = NODE_BINARY, .op = OPERATOR_SAME, .a = variable};
    Node store = {.kind = NODE_ASSIGN, .a = variable, .b = value};
    variable->text = name->spelling;
    test.b = node_constant((Constant){.kind = CONSTANT_UNDEFINED}, name->at);
    Node choice = {.kind = NODE_IF, .a = parser_node(parser, name, test)};
    choice.b = parser_node(parser, name, store);
    return parser_node(parser, name, choice);
}

/* parameter = name ("=" value)?. False for any other form. */
static bool parameter(Parser *parser, Node *function, Nodes *defaults) {
    const Token *name = parser->next;
    if (!token_is_name(name) || token_among(name, "undefined In"))
        return false;
    parser->next++;
    PUSH(function->names, name->spelling);
    if (parser_accept(parser, "=")) {
        Node *node = default_value(parser, name);
        PUSH(*defaults, node);
    }
    return parser_accept(parser, ",") || token_is(parser->next, ")");
}

/* parameters = "(" (parameter ("," parameter)* ","?)? ")". False for any other form, which it
 * skips. */
static bool parameters(Parser *parser, Node *function, Nodes *defaults) {
    const Token *opener = parser->next;
    bool plain = true;
    parser_skip_brackets(parser, "(");
    for (parser->next = opener + 1; plain && parser->next < opener->partner;)
        plain = parameter(parser, function, defaults);
    parser->next = opener->partner + 1;
    return plain;
}

/* A default value is moved into the function's body. That would change its meaning if it read a
 * local variable or a later parameter, which are not in scope where it is written. */
typedef struct {
    Map names; /* that are not in scope */
    bool read; /* a default value may read one of them */
} Shadowing;

static void local_add(Node *node, void *context) {
    if (node->kind == NODE_DECLARE)
        map_add(&((Shadowing *)context)->names, node->name);
}

static void shadowed_read_find(Node *node, void *context) {
    Shadowing *shadowing = context;
    shadowing->read |= node->kind == NODE_OPAQUE || node->unquoted ||
                       (node->kind == NODE_NAME && map_get(&shadowing->names, node->name));
}

static bool defaults_can_move(const Node *function, Nodes defaults) {
    Shadowing shadowing = {0};
    node_walk(function->a, local_add, &shadowing);
    for (int i = function->names.count - 1, next = defaults.count - 1; next >= 0 && i >= 0; i--) {
        const Node *store = defaults.items[next]->b;
        map_add(&shadowing.names, function->names.items[i]);
        if (string_equal(store->a->name, function->names.items[i])) {
            node_walk(store->b, shadowed_read_find, &shadowing);
            next--;
        }
    }
    return !shadowing.read;
}

static Node *function_close(Parser *parser, const Token *first, Node function, Nodes defaults) {
    if (!defaults.count)
        return parser_node(parser, first, function);
    if (!defaults_can_move(&function, defaults))
        return parser_opaque(parser, first);
    PUSH(defaults, function.a);
    function.a = parser_node(parser, first, (Node){.kind = NODE_BLOCK, .items = defaults});
    return parser_node(parser, first, function);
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
    Nodes defaults = {0};
    if (!parameters(parser, &function, &defaults))
        return function_skip(parser, first);
    function.a = function_body(parser);
    return function_close(parser, first, function, defaults);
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
    Nodes defaults = {0};
    if (token_is(parser->next, "("))
        plain &= parameters(parser, &function, &defaults);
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
    return plain ? function_close(parser, first, function, defaults) : parser_opaque(parser, first);
}

/* class = "class" name? ("extends" chain)? "{" ... "}" */
Node *parse_class(Parser *parser, const char **name) {
    const Token *first = parser->next++;
    *name = token_is_name(parser->next) ? parser_expect_name(parser) : NULL;
    if (parser_accept(parser, "extends"))
        parser_descend(parser, parse_chain);
    return function_skip(parser, first);
}
