/* The rules for operators, from the loosest to the tightest. */
#include "script/grammar.h"
#include "script/operator.h"

static const char LOGIC_NOTE[] = "'and', 'or' and 'not' are read as &&, || and !";
static const char COMPARISON_NOTE[] =
    "'eq', 'ne', 'lt', 'le', 'gt' and 'ge' are read as ==, !=, <, <=, > and >=";

static Node *binary(Parser *parser, Rank lowest);

static bool is_like_c(const Parser *parser) {
    return parser_is_native(parser) || parser->language == LANGUAGE_CPLUSPLUS ||
           parser->language == LANGUAGE_JEXL;
}

/* Whether the next token is a word that ECMAScript would take for a name. */
static bool at_borrowed_word(const Parser *parser) {
    return parser_is_native(parser) && token_is_name(parser->next);
}

static void operator_take(Parser *parser, const Syntax *syntax) {
    if (at_borrowed_word(parser))
        parser_note(parser, syntax->rank > RANK_AND ? COMPARISON_NOTE : LOGIC_NOTE);
    parser->next++;
}

static const Syntax *prefix_next(const Parser *parser) {
    const Syntax *syntax = operator_prefix(parser->next, parser->language);
    if (!syntax || !at_borrowed_word(parser))
        return syntax;
    const Token *second = parser_second(parser);
    bool starts_operand =
        second->kind == TOKEN_LITERAL || token_among(second, "( !") ||
        (second->kind == TOKEN_WORD && !operator_binary(second, parser->language));
    return starts_operand && !second->after_line ? syntax : NULL;
}

static const Syntax *binary_next(const Parser *parser) {
    if (at_borrowed_word(parser) && parser->next->after_line)
        return NULL;
    return operator_binary(parser->next, parser->language);
}

/* Whether the target is one that nodes can assign to, rather than an opaque one. */
static bool target_check(Parser *parser, const Node *target) {
    if (target->kind == NODE_NAME || target->kind == NODE_MEMBER)
        return true;
    if (target->kind != NODE_OPAQUE && target->kind != NODE_ARRAY && target->kind != NODE_OBJECT)
        parser_reject(parser, "something that can be assigned to");
    return false;
}

static Node *update(Parser *parser, const Token *first, const Token *sign, Node *target) {
    if (!target_check(parser, target))
        return parser_opaque(parser, first);
    Operator op = token_is(sign, "++") ? OPERATOR_ADD : OPERATOR_SUBTRACT;
    return parser_node(
        parser, first,
        (Node){.kind = NODE_UPDATE, .op = op, .a = target, .postfix = sign != first});
}

static bool at_update(const Parser *parser) {
    return is_like_c(parser) && token_among(parser->next, "++ --");
}

/* postfix = chain ("++" | "--")? */
static Node *postfix(Parser *parser) {
    const Token *first = parser->next;
    Node *node = parse_chain(parser);
    if (!at_update(parser) || parser->next->after_line)
        return node;
    return update(parser, first, parser->next++, node);
}

static Node *prefixed(Parser *parser, const Token *first, Operator op, Node *operand) {
    if (op == OPERATOR_NONE)
        return parser_opaque(parser, first);
    if (op == OPERATOR_NEGATE && operand->kind == NODE_CONSTANT &&
        operand->constant.kind == CONSTANT_NUMBER)
        return parser_constant(parser, first, constant_unary(op, operand->constant));
    return parser_node(parser, first, (Node){.kind = NODE_UNARY, .op = op, .a = operand});
}

/* unary = (prefix | "++" | "--") unary | postfix */
Node *parse_unary(Parser *parser) {
    const Token *first = parser->next;
    if (at_update(parser)) {
        parser->next++;
        return update(parser, first, first, parser_descend(parser, parse_unary));
    }
    const Syntax *syntax = prefix_next(parser);
    if (!syntax)
        return postfix(parser);
    operator_take(parser, syntax);
    Node *operand = parser_descend(parser, parse_unary);
    if (token_is(parser->next, "**"))
        parser_reject(parser, "parentheses around the base of '**'");
    return prefixed(parser, first, syntax->op, operand);
}

static Node *exponent(Parser *parser) {
    return binary(parser, RANK_POWER);
}

static bool mixes_coalescing(const Syntax *one, const Syntax *other) {
    return one->rank <= RANK_AND && other->rank <= RANK_AND &&
           (one->op == OPERATOR_COALESCE) != (other->op == OPERATOR_COALESCE);
}

/* Python reads `a < b < c` as two tests, and C++ may read it as a template. */
static bool chains_comparisons(const Syntax *one, const Syntax *other) {
    return one->rank == RANK_ORDER && other->rank == RANK_ORDER;
}

static Node *binary_rest(Parser *parser, const Token *first, Node *left, Rank lowest) {
    const Syntax *previous = NULL;
    for (const Syntax *syntax; (syntax = binary_next(parser)) && syntax->rank >= lowest;
         previous = syntax) {
        if (previous && mixes_coalescing(previous, syntax))
            parser_reject(parser, "parentheses to part '?\?' from '&&' and '||'");
        operator_take(parser, syntax);
        Rank above = syntax->op == OPERATOR_COALESCE ? RANK_BIT_OR : syntax->rank + 1;
        Node *right =
            syntax->rank == RANK_POWER ? parser_descend(parser, exponent) : binary(parser, above);
        Node *exact = parser_node(
            parser, first, (Node){.kind = NODE_BINARY, .op = syntax->op, .a = left, .b = right});
        bool differs =
            !parser_is_native(parser) && previous && chains_comparisons(previous, syntax);
        left = syntax->op == OPERATOR_NONE || differs ? parser_opaque(parser, first) : exact;
        left->height = exact->height; /* which bounds a chain of opaque links too */
    }
    return left;
}

static bool at_loose_not(const Parser *parser) {
    bool may_be_loose = parser_is_native(parser) || parser->language == LANGUAGE_PYTHON ||
                        parser->language == LANGUAGE_OTHER;
    return may_be_loose && token_among(parser->next, "not NOT") && prefix_next(parser);
}

/* `not a == b` is `not (a == b)` in Python, and `(not a) == b` in Lua, C++ and JEXL. */
static Node *loose_not(Parser *parser) {
    const Token *first = parser->next;
    operator_take(parser, prefix_next(parser));
    const Token *start = parser->next;
    Node *tight = parser_descend(parser, at_loose_not(parser) ? loose_not : parse_unary);
    Node *loose = binary_rest(parser, start, tight, RANK_BIT_OR);
    bool settled = loose == tight || parser->language == LANGUAGE_PYTHON;
    return prefixed(parser, first, settled ? OPERATOR_NOT : OPERATOR_NONE, loose);
}

/* binary = unary (operator unary)*, by rank */
static Node *binary(Parser *parser, Rank lowest) {
    const Token *first = parser->next;
    bool loose = lowest <= RANK_BIT_OR && at_loose_not(parser);
    Node *left = loose ? loose_not(parser) : parse_unary(parser);
    return binary_rest(parser, first, left, lowest);
}

/* conditional = binary ("?" value ":" value)? */
static Node *conditional(Parser *parser) {
    const Token *first = parser->next;
    Node *condition = binary(parser, RANK_OR);
    if (!is_like_c(parser) || !parser_accept(parser, "?"))
        return condition;
    Node choice = {.kind = NODE_CHOICE, .a = condition, .b = parse_value(parser)};
    parser_expect(parser, ":");
    choice.c = parse_value(parser);
    return parser_node(parser, first, choice);
}

/* The target is evaluated twice, so it must have no side effect. */
static Node *logical_assignment(Parser *parser, const Token *first, Node assignment) {
    if (node_may_act(assignment.a))
        return parser_opaque(parser, first);
    Node test = {.kind = NODE_BINARY, .op = assignment.op, .a = assignment.a};
    assignment.op = OPERATOR_NONE;
    test.b = parser_node(parser, first, assignment);
    return parser_node(parser, first, test);
}

/* assignment = arrow | conditional (("=" | compound) value)? */
Node *parse_assignment(Parser *parser) {
    if (at_arrow(parser))
        return parse_arrow(parser);
    const Token *first = parser->next;
    Node *target = conditional(parser);
    const Syntax *compound = operator_compound(parser->next, parser->language);
    if (!compound && !token_is(parser->next, "="))
        return target;
    bool understood = target_check(parser, target);
    parser->next++;
    Node assignment = {.kind = NODE_ASSIGN, .a = target, .b = parse_value(parser)};
    assignment.op = compound ? compound->op : OPERATOR_NONE;
    if (!understood)
        return parser_opaque(parser, first);
    return assignment.op >= OPERATOR_AND ? logical_assignment(parser, first, assignment)
                                         : parser_node(parser, first, assignment);
}

Node *parse_value(Parser *parser) {
    return parser_descend(parser, parser_is_native(parser) ? parse_assignment : conditional);
}

/* expression = value ("," value)* */
Node *parse_expression(Parser *parser) {
    const Token *first = parser->next;
    Node *node = parse_value(parser);
    while (parser_is_native(parser) && parser_accept(parser, ",")) {
        Node pair = {.kind = NODE_BINARY, .op = OPERATOR_COMMA, .a = node};
        pair.b = parse_value(parser);
        node = parser_node(parser, first, pair);
    }
    return node;
}
