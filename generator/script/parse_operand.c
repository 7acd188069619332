/* The rules for operands: literals, names, arrays, objects and In(), and the member accesses and
 * calls that follow them. */
#include "base/limits.h"
#include "base/map.h"
#include "script/parser.h"

static const char UNQUOTED_NOTE[] = "In(name) without quotes is read as In('name')";

/* Each language's words for constants. */
static const struct {
    Language language;
    const char *truth, *falsehood, *null, *undefined;
} CONSTANT_WORDS[] = {
    {LANGUAGE_ECMASCRIPT, "true", "false", "null", "undefined"},
    {LANGUAGE_LUA, "true", "false", "", "nil"},
    {LANGUAGE_PYTHON, "True", "False", "None", ""},
    {LANGUAGE_CPLUSPLUS, "true", "false", "", ""},
    {LANGUAGE_JEXL, "true", "false", "null", ""},
    {LANGUAGE_OTHER, "true", "false", "", ""},
};

/* Words that look like variables but have a meaning of their own. An operand that starts with one
 * is opaque. */
static const char *const SPECIAL_WORDS[LANGUAGE_OTHER + 1] = {
    [LANGUAGE_ECMASCRIPT] = "this super arguments globalThis",
    [LANGUAGE_LUA] = "",
    [LANGUAGE_PYTHON] = "",
    [LANGUAGE_CPLUSPLUS] = "this QStringLiteral QLatin1String QString sizeof NULL nullptr",
    [LANGUAGE_JEXL] = "this",
    [LANGUAGE_OTHER] = ""};

static Node *primary(Parser *parser);

static bool constant_word(const Parser *parser, Constant *value) {
    for (int i = 0; i < COUNT_OF(CONSTANT_WORDS); i++) {
        if (CONSTANT_WORDS[i].language != parser->language)
            continue;
        if (token_is(parser->next, CONSTANT_WORDS[i].truth))
            *value = constant_boolean(true);
        else if (token_is(parser->next, CONSTANT_WORDS[i].falsehood))
            *value = constant_boolean(false);
        else if (token_is(parser->next, CONSTANT_WORDS[i].null))
            *value = (Constant){.kind = CONSTANT_NULL};
        else if (token_is(parser->next, CONSTANT_WORDS[i].undefined))
            *value = (Constant){.kind = CONSTANT_UNDEFINED};
        else
            break;
        return true;
    }
    return false;
}

Node *parse_literal(Parser *parser) {
    const Token *token = parser->next++;
    return token->value.kind == CONSTANT_UNDEFINED ? parser_opaque(parser, token)
                                                   : parser_constant(parser, token, token->value);
}

static Node *joined(Parser *parser, const Token *first, Node *left, Node *right) {
    return parser_node(parser, first,
                       (Node){.kind = NODE_BINARY, .op = OPERATOR_ADD, .a = left, .b = right});
}

/* template = piece (expression piece)* */
static Node *template(Parser *parser) {
    const Token *first = parser->next;
    Node *node = parse_literal(parser);
    while (token_opens_substitution(parser->next - 1)) {
        Node *value = parse_expression(parser);
        if (parser->next->kind != TOKEN_TEMPLATE || parser->next->spelling[0] != '}')
            parser_reject(parser, "'}'");
        node = joined(parser, first, node, value);
        Node *piece = parse_literal(parser);
        node = joined(parser, first, node, piece);
    }
    return node;
}

/* values = (value ("," value)* ","?)? closer. False if there is a hole or a spread. */
static bool values(Parser *parser, const char *closer, Nodes *items) {
    bool plain = true;
    while (!parser_accept(parser, closer)) {
        if (parser_is_ecmascript(parser) && *closer == ']' && parser_accept(parser, ",")) {
            plain = false;
            continue;
        }
        if (parser_is_ecmascript(parser) && parser_accept(parser, "..."))
            plain = false;
        Node *value = parse_value(parser);
        PUSH(*items, value);
        if (!parser_accept(parser, ",")) {
            parser_expect(parser, closer);
            break;
        }
    }
    return plain;
}

/* array = "[" values "]" */
static Node *array(Parser *parser) {
    const Token *first = parser->next++;
    Node node = {.kind = NODE_ARRAY};
    bool plain = values(parser, "]", &node.items);
    if (node.items.count > LIMIT_ARRAY_LENGTH)
        fail_at(first->at, "the array has more elements than the limit of %d", LIMIT_ARRAY_LENGTH);
    return plain ? parser_node(parser, first, node) : parser_opaque(parser, first);
}

static bool at_unusual_property(const Parser *parser) {
    const Token *key = parser->next;
    const Token *second = parser_second(parser);
    if (key->kind == TOKEN_LITERAL)
        return key->value.kind == CONSTANT_UNDEFINED ||
               string_equal(key->value.string, "__proto__");
    return token_among(key, "... [ * __proto__") ||
           (token_among(key, "get set async") && !token_among(second, ": ( , }")) ||
           (token_is_name(key) && token_is(second, "="));
}

/* property = key ":" value | key method | name */
static Node *property(Parser *parser, const char **name) {
    const Token *key = parser->next;
    if (key->kind != TOKEN_WORD && key->kind != TOKEN_LITERAL)
        parser_reject(parser, "the name of a property");
    *name = key->kind == TOKEN_WORD ? key->spelling : constant_to_string(key->value);
    if (token_is_name(key) && token_among(key + 1, ", }"))
        return primary(parser);
    parser->next++;
    if (token_is(parser->next, "("))
        return parse_method(parser, key, NULL);
    parser_expect(parser, ":");
    return parse_value(parser);
}

static Node *opaque_brackets(Parser *parser, const Token *opener) {
    parser->next = opener;
    parser_skip_brackets(parser, opener->spelling);
    return parser_opaque(parser, opener);
}

/* object = "{" (property ("," property)* ","?)? "}" */
static Node *object(Parser *parser) {
    const Token *first = parser->next++;
    Node node = {.kind = NODE_OBJECT};
    Map seen = {0};
    while (!parser_accept(parser, "}")) {
        if (at_unusual_property(parser))
            return opaque_brackets(parser, first);
        const char *name = NULL;
        Node *value = property(parser, &name);
        if (!map_add(&seen, name))
            return opaque_brackets(parser, first);
        PUSH(node.names, name);
        PUSH(node.items, value);
        if (!parser_accept(parser, ",")) {
            parser_expect(parser, "}");
            break;
        }
    }
    return parser_node(parser, first, node);
}

/* group = "(" expression ")" */
static Node *group(Parser *parser) {
    parser->next++;
    Node *node = parse_expression(parser);
    parser_expect(parser, ")");
    bool has_casts = parser->language == LANGUAGE_CPLUSPLUS || parser->language == LANGUAGE_JEXL;
    if (has_casts && (node->kind == NODE_NAME || node->kind == NODE_OPAQUE) &&
        token_among(parser->next, "( + - * & ++ --"))
        parser_reject(parser, "no cast");
    return node;
}

/* The id in `In(a.b::c-1)`, or NULL if the argument is anything else. */
static const char *unquoted_id(const Token *opener) {
    if (!opener->partner || opener[1].kind != TOKEN_WORD)
        return NULL;
    Text id = {0};
    for (const Token *token = opener + 1; token < opener->partner; token++) {
        bool is_number = token->kind == TOKEN_LITERAL && token->spelling[0] != '"' &&
                         token->spelling[0] != '\'' && token->spelling[0] != '/';
        bool fits = token->kind == TOKEN_WORD || is_number || token_among(token, ". : :: - --");
        if (!fits || (token->after_space && token > opener + 1))
            return NULL;
        text_print(&id, "%s", token->spelling);
    }
    return text_string(&id);
}

/* in_state = "In" "(" (id | value) ")" */
static Node *in_state(Parser *parser) {
    const Token *first = parser->next;
    const Token *opener = first + 1;
    const char *id = unquoted_id(opener);
    Node node = {.kind = NODE_IN_STATE, .unquoted = id != NULL};
    parser->next = opener + 1;
    if (id) {
        parser_note(parser, UNQUOTED_NOTE);
        parser->next = opener->partner;
        node.a = parser_constant(parser, opener + 1, constant_string(id));
        parser->next++;
        return parser_node(parser, first, node);
    }
    Nodes arguments = {0};
    if (!values(parser, ")", &arguments) || arguments.count != 1)
        return parser_opaque(parser, first);
    node.a = arguments.items[0];
    return parser_node(parser, first, node);
}

/* construction = "new" chain. It is opaque, together with any members and calls that follow. */
static Node *construction(Parser *parser) {
    const Token *first = parser->next++;
    if (parser_accept(parser, "."))
        parser_expect(parser, "target");
    else
        parser_descend(parser, parse_chain);
    return parser_opaque(parser, first);
}

static Node *ecmascript_primary(Parser *parser) {
    const char *name = NULL;
    if (parser->next->kind == TOKEN_TEMPLATE && parser->next->spelling[0] == '`')
        return template(parser);
    if (token_is(parser->next, "{"))
        return object(parser);
    if (at_function(parser))
        return parse_function(parser, &name);
    if (token_is(parser->next, "class"))
        return parse_class(parser, &name);
    return token_is(parser->next, "new") ? construction(parser) : NULL;
}

static Node *primary(Parser *parser) {
    const Token *first = parser->next;
    Language language = parser->language;
    Constant value;
    Node *node = parser_is_ecmascript(parser) ? ecmascript_primary(parser) : NULL;
    if (node)
        return node;
    if (first->kind == TOKEN_LITERAL)
        return parse_literal(parser);
    if (token_is(first, "("))
        return group(parser);
    if (token_is(first, "[") && language != LANGUAGE_LUA && language != LANGUAGE_CPLUSPLUS &&
        language != LANGUAGE_OTHER)
        return array(parser);
    if (token_is(first, "In") && token_is(first + 1, "("))
        return in_state(parser);
    if (constant_word(parser, &value))
        return parser_constant(parser, parser->next++, value);
    if (token_among(first, SPECIAL_WORDS[language]))
        return parser_opaque(parser, parser->next++);
    if (!token_is_name(first) || language == LANGUAGE_OTHER) {
        parser->lacks_operand = true;
        parser_reject(parser, "a value");
    }
    return parser_node(parser, parser->next++, (Node){.kind = NODE_NAME, .name = first->spelling});
}

Node *parse_member_name(Parser *parser) {
    if (parser->next->kind != TOKEN_WORD)
        parser_reject(parser, "the name of a member");
    const Token *name = parser->next++;
    return parser_constant(parser, name, constant_string(name->spelling));
}

/* suffix = "." word | "[" expression "]" | "(" values ")". False if none comes next. Other
 * suffixes, such as `->x`, are taken too, but clear `*plain`. After `?.` a word has no dot. */
static bool suffix(Parser *parser, Node *node, bool *plain) {
    bool optional = token_is(parser->next - 1, "?.");
    bool scoped = !optional && (parser_accept(parser, "->") || parser_accept(parser, "::"));
    *plain &= !scoped;
    if (parser_accept(parser, "(")) {
        node->kind = NODE_CALL;
        *plain &= values(parser, ")", &node->items);
    } else if (parser_accept(parser, "[")) {
        node->b = parse_expression(parser);
        parser_expect(parser, "]");
    } else if (optional || scoped || parser_accept(parser, ".")) {
        node->b = parse_member_name(parser);
    } else if (parser->next->kind == TOKEN_TEMPLATE && parser->next->spelling[0] == '`') {
        template(parser);
        *plain = false;
    } else {
        return false;
    }
    return true;
}

static void call_annotate(Node *call) {
    if (node_calls_back(call))
        call->items.items[0]->is_callback = call->items.items[0]->kind == NODE_FUNCTION;
    if (node_calls_back(call) || string_equal(node_method_name(call), "join"))
        call->a->a->transient = true;
}

/* Whether the expression can be evaluated again, to the same value and at little cost. */
static bool is_repeatable(const Node *node) {
    if (node->kind == NODE_MEMBER || node->kind == NODE_BINARY)
        return is_repeatable(node->a) && is_repeatable(node->b);
    return node->kind == NODE_NAME || node->kind == NODE_CONSTANT;
}

static Node *suffixes(Parser *parser, const Token *first, Node *node, bool *plain);

/* Parses the rest of a chain, after `base?.`, into `base == undefined ? undefined : base...`. */
static Node *optional_rest(Parser *parser, const Token *first, Node *base, bool *plain) {
    Node *held = is_repeatable(base) ? base : parser_temporary(parser, base->at, base->text);
    /* A method that is called through a temporary would lose its object. */
    *plain &= held == base || base->kind != NODE_MEMBER || !token_is(parser->next, "(");
    parser_enter(parser);
    Node choice = {.kind = NODE_CHOICE, .c = suffixes(parser, first, held, plain)};
    parser->depth--;
    choice.a = parser_test_absent(parser, first, OPERATOR_EQUAL, held);
    choice.b = choice.a->b;
    Node *node = parser_node(parser, first, choice);
    Node bind = {.kind = NODE_BIND, .name = held->name, .a = base, .b = node};
    return held == base ? node : parser_node(parser, first, bind);
}

/* suffixes = ("?."? suffix)* */
static Node *suffixes(Parser *parser, const Token *first, Node *node, bool *plain) {
    for (;;) {
        Node longer = {.kind = NODE_MEMBER, .a = node};
        if (!suffix(parser, &longer, plain))
            break;
        node = parser_node(parser, first, longer);
        call_annotate(node);
    }
    return parser_is_ecmascript(parser) && parser_accept(parser, "?.")
               ? optional_rest(parser, first, node, plain)
               : node;
}

/* chain = primary suffixes */
Node *parse_chain(Parser *parser) {
    const Token *first = parser->next;
    bool plain = !token_among(first, SPECIAL_WORDS[parser->language]);
    Node *node = suffixes(parser, first, primary(parser), &plain);
    return plain ? node : parser_opaque(parser, first);
}
