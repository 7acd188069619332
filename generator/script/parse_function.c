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
    Node store = {.kind = NODE_ASSIGN, .a = variable, .b = value};
    variable->text = name->spelling;
    Node choice = {.kind = NODE_IF, .a = parser_test_absent(parser, name, OPERATOR_SAME, variable)};
    choice.b = parser_node(parser, name, store);
    return parser_node(parser, name, choice);
}

/* Parses a pattern into the statement that unpacks a parameter with no name of the user's. */
static Node *unpacked_parameter(Parser *parser, Node *function) {
    const Token *first = parser->next;
    Node *argument = parser_temporary(parser, first->at, "an argument");
    int outer = parser->body.lexicals.count;
    PUSH(function->names, argument->name);
    Node *store = parse_element(parser, (Storing){true, DECLARED_LET}, argument);
    parser->body.lexicals.count = outer; /* its names do not belong to the enclosing block */
    return store;
}

/* parameter = (name | pattern) ("=" value)?. False for any other form. It adds one item to
 * `setups`: the statement that the parameter needs at the start of the body, or NULL. */
static bool parameter(Parser *parser, Node *function, Nodes *setups) {
    const Token *name = parser->next;
    Node *setup = NULL;
    if (at_pattern(parser)) {
        setup = unpacked_parameter(parser, function);
    } else if (token_is_name(name) && !token_among(name, "undefined In")) {
        PUSH(function->names, parser->next++->spelling);
        setup = parser_accept(parser, "=") ? default_value(parser, name) : NULL;
    } else {
        return false;
    }
    PUSH(*setups, setup);
    return parser_accept(parser, ",") || token_is(parser->next, ")");
}

/* parameters = "(" (parameter ("," parameter)* ","?)? ")". False for any other form, which it
 * skips. */
static bool parameters(Parser *parser, Node *function, Nodes *setups) {
    const Token *opener = parser->next;
    bool plain = true;
    parser_skip_brackets(parser, "(");
    for (parser->next = opener + 1; plain && parser->next < opener->partner;)
        plain = parameter(parser, function, setups);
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

static bool defaults_can_move(const Node *function, Nodes setups) {
    Shadowing shadowing = {0};
    node_walk(function->a, local_add, &shadowing);
    for (int i = setups.count - 1; i >= 0; i--) {
        Node *setup = setups.items[i];
        if (setup && setup->kind == NODE_BIND) {
            node_walk(setup, shadowed_read_find, &shadowing);
            node_walk(setup, local_add, &shadowing);
        } else {
            map_add(&shadowing.names, function->names.items[i]);
            node_walk(setup ? setup->b->b : NULL, shadowed_read_find, &shadowing);
        }
    }
    return !shadowing.read;
}

static Node *function_close(Parser *parser, const Token *first, Node function, Nodes setups) {
    Node body = {.kind = NODE_BLOCK};
    EACH (setup, setups)
        if (setup)
            PUSH(body.items, setup);
    if (body.items.count) {
        if (!defaults_can_move(&function, setups))
            return parser_opaque(parser, first);
        PUSH(body.items, function.a);
        function.a = parser_node(parser, first, body);
    }
    node_restore_unquoted(function.a, function_locals(&function));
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
    Nodes setups = {0};
    if (!parameters(parser, &function, &setups))
        return function_skip(parser, first);
    function.a = function_body(parser);
    return function_close(parser, first, function, setups);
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
    Nodes setups = {0};
    if (token_is(parser->next, "("))
        plain &= parameters(parser, &function, &setups);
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
    return plain ? function_close(parser, first, function, setups) : parser_opaque(parser, first);
}

/* class = "class" name? ("extends" chain)? "{" ... "}" */
Node *parse_class(Parser *parser, const char **name) {
    const Token *first = parser->next++;
    *name = token_is_name(parser->next) ? parser_expect_name(parser) : NULL;
    if (parser_accept(parser, "extends"))
        parser_descend(parser, parse_chain);
    return function_skip(parser, first);
}
