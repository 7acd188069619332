/* The rules for destructuring. A pattern becomes plain stores from a temporary, so that later
 * stages need not know of patterns: `var {a, b: c} = e` is read as "with t = e: var a = t.a, and
 * var c = t.b". The value comes after the pattern in the text, so each rule returns a store that
 * lacks its value, and store_complete adds that. */
#include "script/parser.h"

bool at_pattern(const Parser *parser) {
    const Token *opener = parser->next;
    if (!parser_is_ecmascript(parser) || !token_among(opener, "[ {") || !opener->partner)
        return false;
    for (const Token *token = opener; token < opener->partner; token++)
        if (token_is(token, "..."))
            return false;
    return true;
}

Node *store_complete(Parser *parser, const Token *first, const Node *store, Node *value) {
    if (!store)
        return NULL;
    Node whole = *store;
    *(store->kind == NODE_ASSIGN ? &whole.b : &whole.a) = value;
    value->transient |= store->kind == NODE_BIND;
    return parser_node(parser, first, whole);
}

/* Parses a default, after its "=", into "with t = value: t === undefined ? default : t". */
static Node *value_or_default(Parser *parser, const Token *first, Node *value) {
    Node *held = parser_temporary(parser, value->at, value->text);
    Node choice = {.kind = NODE_CHOICE, .b = parse_value(parser), .c = held};
    choice.a = parser_test_absent(parser, first, OPERATOR_SAME, held);
    Node bind = {.kind = NODE_BIND, .name = held->name, .a = value};
    bind.b = parser_node(parser, first, choice);
    return parser_node(parser, first, bind);
}

Node *parse_element(Parser *parser, Storing storing, Node *value) {
    const Token *first = parser->next;
    const Node *store = parse_target(parser, storing);
    if (parser_accept(parser, "="))
        value = value_or_default(parser, first, value);
    return store_complete(parser, first, store, value);
}

/* key = (word | literal | "[" value "]") ":", or else a name that is also the target */
static Node *key(Parser *parser) {
    const Token *first = parser->next;
    if (token_is_name(first) && token_among(first + 1, ", } ="))
        return node_constant(constant_string(first->spelling), first->at);
    Node *node;
    if (parser_accept(parser, "[")) {
        node = parse_value(parser);
        parser_expect(parser, "]");
    } else {
        node = first->kind == TOKEN_LITERAL ? parse_literal(parser) : parse_member_name(parser);
    }
    parser_expect(parser, ":");
    return node;
}

/* Runs the stores in order. An assignment is an expression, which gives the whole value. */
static Node *stores_join(Parser *parser, const Token *first, Storing storing, Nodes stores,
                         Node *whole) {
    if (storing.declares)
        return parser_node(parser, first, (Node){.kind = NODE_BLOCK, .items = stores});
    Node *rest = whole;
    for (int i = stores.count - 1; i >= 0; i--)
        rest = parser_node(
            parser, first,
            (Node){.kind = NODE_BINARY, .op = OPERATOR_COMMA, .a = stores.items[i], .b = rest});
    return rest;
}

/* pattern = "[" (element? ",")* element? "]" | "{" (key element ",")* (key element)? "}" */
static Node *pattern(Parser *parser, Storing storing) {
    const Token *first = parser->next++;
    bool by_index = token_is(first, "["), understood = true;
    Node *whole =
        parser_temporary(parser, first->at,
                         string_format("the value for %s", tokens_text(first, first->partner + 1)));
    Nodes stores = {0};
    for (int index = 0; parser->next != first->partner; index++) {
        const Token *start = parser->next;
        if (by_index && parser_accept(parser, ","))
            continue;
        Node member = {.kind = NODE_MEMBER, .a = whole};
        member.b = by_index ? node_constant(constant_number(index), start->at) : key(parser);
        Node *part = parser_node(parser, start, member);
        part->text = string_format("part %s of %s", member.b->text, whole->text);
        Node *store = parse_element(parser, storing, part);
        understood &= store != NULL;
        PUSH(stores, store);
        if (parser->next != first->partner)
            parser_expect(parser, ",");
    }
    parser->next++;
    if (!understood)
        return NULL;
    Node bind = {.kind = NODE_BIND,
                 .name = whole->name,
                 .unpacks = by_index ? UNPACKS_ELEMENTS : UNPACKS_FIELDS,
                 .b = stores_join(parser, first, storing, stores, whole)};
    return parser_node(parser, first, bind);
}

/* target = pattern | name | chain, where only an assignment may have a chain */
Node *parse_target(Parser *parser, Storing storing) {
    const Token *first = parser->next;
    if (at_pattern(parser) && !token_among(first->partner + 1, ". [ (")) {
        parser_enter(parser);
        Node *store = pattern(parser, storing);
        parser->depth--;
        return store;
    }
    if (storing.declares) {
        Node store = {.kind = NODE_DECLARE, .declared = storing.declared};
        store.name = parse_declared_name(parser, storing.declared != DECLARED_VAR);
        return parser_node(parser, first, store);
    }
    Node *location = parse_chain(parser);
    return target_check(parser, location)
               ? parser_node(parser, first, (Node){.kind = NODE_ASSIGN, .a = location})
               : NULL;
}
