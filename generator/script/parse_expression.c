/* The rules for operators. Tables say how each language spells them, and binary operators are
 * parsed by precedence climbing. An operator that has no exact counterpart in ECMAScript makes its
 * expression opaque. */
#include "script/parser.h"

typedef enum {
    PRECEDENCE_OR = 1,
    PRECEDENCE_AND,
    PRECEDENCE_BIT_OR,
    PRECEDENCE_BIT_XOR,
    PRECEDENCE_BIT_AND,
    PRECEDENCE_EQUALITY,
    PRECEDENCE_ORDER,
    PRECEDENCE_SHIFT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_POWER
} Precedence;

typedef struct {
    const char *spellings;
    Operator op;           /* OPERATOR_NONE if it makes the expression opaque */
    int languages;         /* a bit for each */
    Precedence precedence; /* of a binary operator */
} OperatorSyntax;

enum {
    ECMA = 1 << LANGUAGE_ECMASCRIPT,
    LUA = 1 << LANGUAGE_LUA,
    PYTHON = 1 << LANGUAGE_PYTHON,
    CPLUSPLUS = 1 << LANGUAGE_CPLUSPLUS,
    JEXL = 1 << LANGUAGE_JEXL,
    OTHER = 1 << LANGUAGE_OTHER,
    LIKE_C = ECMA | CPLUSPLUS | JEXL,
    KNOWN = LIKE_C | LUA | PYTHON
};

static const OperatorSyntax PREFIXES[] = {
    {"!", OPERATOR_NOT, .languages = LIKE_C | OTHER},
    {"not", OPERATOR_NOT, .languages = KNOWN | OTHER},
    {"NOT", OPERATOR_NOT, .languages = ECMA},
    {"-", OPERATOR_NEGATE, .languages = KNOWN | OTHER},
    {"+", OPERATOR_PLUS, .languages = ECMA | CPLUSPLUS | PYTHON},
    {"~", OPERATOR_BIT_NOT, .languages = ECMA},
    {"typeof", OPERATOR_TYPEOF, .languages = ECMA},
    {"void", OPERATOR_VOID, .languages = ECMA},
    {"delete", OPERATOR_NONE, .languages = ECMA},
    {"#", OPERATOR_NONE, .languages = LUA},
    {"~ * &", OPERATOR_NONE, .languages = CPLUSPLUS},
    {"empty", OPERATOR_NONE, .languages = JEXL},
};

static const OperatorSyntax BINARIES[] = {
    {"||", OPERATOR_OR, LIKE_C | OTHER, PRECEDENCE_OR},
    {"or", OPERATOR_OR, KNOWN | OTHER, PRECEDENCE_OR},
    {"OR", OPERATOR_OR, ECMA, PRECEDENCE_OR},
    {"??", OPERATOR_COALESCE, ECMA, PRECEDENCE_OR},
    {"&&", OPERATOR_AND, LIKE_C | OTHER, PRECEDENCE_AND},
    {"and", OPERATOR_AND, KNOWN | OTHER, PRECEDENCE_AND},
    {"AND", OPERATOR_AND, ECMA, PRECEDENCE_AND},
    {"|", OPERATOR_BIT_OR, LIKE_C, PRECEDENCE_BIT_OR},
    {"^", OPERATOR_BIT_XOR, LIKE_C, PRECEDENCE_BIT_XOR},
    {"&", OPERATOR_BIT_AND, LIKE_C, PRECEDENCE_BIT_AND},
    {"==", OPERATOR_EQUAL, LIKE_C, PRECEDENCE_EQUALITY},
    {"==", OPERATOR_EQUAL, LUA | PYTHON, PRECEDENCE_ORDER},
    {"eq", OPERATOR_EQUAL, ECMA | JEXL, PRECEDENCE_EQUALITY},
    {"!=", OPERATOR_NOT_EQUAL, LIKE_C, PRECEDENCE_EQUALITY},
    {"!=", OPERATOR_NOT_EQUAL, PYTHON, PRECEDENCE_ORDER},
    {"~=", OPERATOR_NOT_EQUAL, LUA, PRECEDENCE_ORDER},
    {"ne", OPERATOR_NOT_EQUAL, ECMA | JEXL, PRECEDENCE_EQUALITY},
    {"===", OPERATOR_SAME, ECMA, PRECEDENCE_EQUALITY},
    {"!==", OPERATOR_NOT_SAME, ECMA, PRECEDENCE_EQUALITY},
    {"<", OPERATOR_LESS, KNOWN, PRECEDENCE_ORDER},
    {"lt", OPERATOR_LESS, ECMA | JEXL, PRECEDENCE_ORDER},
    {"<=", OPERATOR_LESS_EQUAL, KNOWN, PRECEDENCE_ORDER},
    {"le", OPERATOR_LESS_EQUAL, ECMA | JEXL, PRECEDENCE_ORDER},
    {">", OPERATOR_GREATER, KNOWN, PRECEDENCE_ORDER},
    {"gt", OPERATOR_GREATER, ECMA | JEXL, PRECEDENCE_ORDER},
    {">=", OPERATOR_GREATER_EQUAL, KNOWN, PRECEDENCE_ORDER},
    {"ge", OPERATOR_GREATER_EQUAL, ECMA | JEXL, PRECEDENCE_ORDER},
    {"in", OPERATOR_IN, ECMA, PRECEDENCE_ORDER},
    {"in is", OPERATOR_NONE, PYTHON, PRECEDENCE_ORDER},
    {"instanceof", OPERATOR_NONE, ECMA, PRECEDENCE_ORDER},
    {"<<", OPERATOR_SHIFT_LEFT, ECMA, PRECEDENCE_SHIFT},
    {">>", OPERATOR_SHIFT_RIGHT, ECMA, PRECEDENCE_SHIFT},
    {">>>", OPERATOR_SHIFT_UNSIGNED, ECMA, PRECEDENCE_SHIFT},
    {"..", OPERATOR_NONE, LUA, PRECEDENCE_SHIFT},
    {"+", OPERATOR_ADD, KNOWN, PRECEDENCE_SUM},
    {"-", OPERATOR_SUBTRACT, KNOWN, PRECEDENCE_SUM},
    {"*", OPERATOR_MULTIPLY, KNOWN, PRECEDENCE_PRODUCT},
    {"/", OPERATOR_DIVIDE, KNOWN, PRECEDENCE_PRODUCT},
    {"%", OPERATOR_REMAINDER, KNOWN, PRECEDENCE_PRODUCT},
    {"//", OPERATOR_NONE, LUA | PYTHON, PRECEDENCE_PRODUCT},
    {"**", OPERATOR_POWER, ECMA, PRECEDENCE_POWER},
};

static const OperatorSyntax COMPOUNDS[] = {
    {"+=", OPERATOR_ADD, .languages = LIKE_C | PYTHON},
    {"-=", OPERATOR_SUBTRACT, .languages = LIKE_C | PYTHON},
    {"*=", OPERATOR_MULTIPLY, .languages = LIKE_C | PYTHON},
    {"/=", OPERATOR_DIVIDE, .languages = LIKE_C | PYTHON},
    {"%=", OPERATOR_REMAINDER, .languages = LIKE_C | PYTHON},
    {"**=", OPERATOR_POWER, .languages = ECMA},
    {"&=", OPERATOR_BIT_AND, .languages = LIKE_C},
    {"|=", OPERATOR_BIT_OR, .languages = LIKE_C},
    {"^=", OPERATOR_BIT_XOR, .languages = LIKE_C},
    {"<<=", OPERATOR_SHIFT_LEFT, .languages = ECMA},
    {">>=", OPERATOR_SHIFT_RIGHT, .languages = ECMA},
    {">>>=", OPERATOR_SHIFT_UNSIGNED, .languages = ECMA},
    {"&&=", OPERATOR_AND, .languages = ECMA},
    {"||=", OPERATOR_OR, .languages = ECMA},
    {"?\?=", OPERATOR_COALESCE, .languages = ECMA},
};

static const OperatorSyntax *syntax_find(const OperatorSyntax *table, int count, const Token *token,
                                         Language language) {
    for (int i = 0; i < count; i++)
        if (table[i].languages & 1 << language && token_among(token, table[i].spellings))
            return &table[i];
    return NULL;
}

static const OperatorSyntax *operator_prefix(const Token *token, Language language) {
    return syntax_find(PREFIXES, COUNT_OF(PREFIXES), token, language);
}

static const OperatorSyntax *operator_binary(const Token *token, Language language) {
    return syntax_find(BINARIES, COUNT_OF(BINARIES), token, language);
}

static const OperatorSyntax *operator_compound(const Token *token, Language language) {
    return syntax_find(COMPOUNDS, COUNT_OF(COMPOUNDS), token, language);
}

bool token_is_infix(const Token *token, Language language) {
    return operator_binary(token, language) || operator_compound(token, language);
}

static const char LOGIC_NOTE[] = "'and', 'or' and 'not' are read as &&, || and !";
static const char COMPARISON_NOTE[] =
    "'eq', 'ne', 'lt', 'le', 'gt' and 'ge' are read as ==, !=, <, <=, > and >=";

static Node *binary(Parser *parser, Precedence lowest);

static bool is_like_c(const Parser *parser) {
    return parser_is_ecmascript(parser) || parser->language == LANGUAGE_CPLUSPLUS ||
           parser->language == LANGUAGE_JEXL;
}

/* Charts in ECMAScript often use operators such as `and` and `lt`, which it would take for names.
 * This says whether the operator that comes next is such a word. */
static bool at_word_operator(const Parser *parser) {
    return parser_is_ecmascript(parser) && token_is_name(parser->next);
}

static void operator_take(Parser *parser, const OperatorSyntax *syntax) {
    if (at_word_operator(parser))
        parser_note(parser, syntax->precedence > PRECEDENCE_AND ? COMPARISON_NOTE : LOGIC_NOTE);
    parser->next++;
}

static const OperatorSyntax *prefix_next(const Parser *parser) {
    const OperatorSyntax *syntax = operator_prefix(parser->next, parser->language);
    if (!syntax || !at_word_operator(parser))
        return syntax;
    const Token *second = parser_second(parser);
    bool starts_operand =
        second->kind == TOKEN_LITERAL || token_among(second, "( !") ||
        (second->kind == TOKEN_WORD && !operator_binary(second, parser->language));
    return starts_operand && !second->after_line ? syntax : NULL;
}

static const OperatorSyntax *binary_next(const Parser *parser) {
    if (at_word_operator(parser) && parser->next->after_line)
        return NULL;
    return operator_binary(parser->next, parser->language);
}

bool target_check(Parser *parser, const Node *target) {
    if (target->kind == NODE_NAME || target->kind == NODE_MEMBER)
        return true;
    if (target->kind != NODE_OPAQUE && target->kind != NODE_ARRAY && target->kind != NODE_OBJECT)
        parser_reject(parser, "something that can be assigned to");
    return false;
}

static Node *update(Parser *parser, const Token *first, const Token *symbol, Node *target) {
    if (!target_check(parser, target))
        return parser_opaque(parser, first);
    Operator op = token_is(symbol, "++") ? OPERATOR_ADD : OPERATOR_SUBTRACT;
    return parser_node(
        parser, first,
        (Node){.kind = NODE_UPDATE, .op = op, .a = target, .postfix = symbol != first});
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
    const OperatorSyntax *syntax = prefix_next(parser);
    if (!syntax)
        return postfix(parser);
    operator_take(parser, syntax);
    Node *operand = parser_descend(parser, parse_unary);
    if (token_is(parser->next, "**"))
        parser_reject(parser, "parentheses around the base of '**'");
    return prefixed(parser, first, syntax->op, operand);
}

static Node *exponent(Parser *parser) {
    return binary(parser, PRECEDENCE_POWER);
}

static bool mixes_coalescing(const OperatorSyntax *one, const OperatorSyntax *other) {
    return one->precedence <= PRECEDENCE_AND && other->precedence <= PRECEDENCE_AND &&
           (one->op == OPERATOR_COALESCE) != (other->op == OPERATOR_COALESCE);
}

/* Python reads `a < b < c` as two tests, and C++ may read it as a template. */
static bool chains_comparisons(const OperatorSyntax *one, const OperatorSyntax *other) {
    return one->precedence == PRECEDENCE_ORDER && other->precedence == PRECEDENCE_ORDER;
}

static Node *binary_rest(Parser *parser, const Token *first, Node *left, Precedence lowest) {
    const OperatorSyntax *previous = NULL;
    for (const OperatorSyntax *syntax;
         (syntax = binary_next(parser)) && syntax->precedence >= lowest; previous = syntax) {
        if (previous && mixes_coalescing(previous, syntax))
            parser_reject(parser, "parentheses to part '?\?' from '&&' and '||'");
        operator_take(parser, syntax);
        Precedence above =
            syntax->op == OPERATOR_COALESCE ? PRECEDENCE_BIT_OR : syntax->precedence + 1;
        Node *right = syntax->precedence == PRECEDENCE_POWER ? parser_descend(parser, exponent)
                                                             : binary(parser, above);
        if (syntax->op >= OPERATOR_EQUAL && syntax->op <= OPERATOR_NOT_SAME) {
            left->compared_with = node_string(right);
            right->compared_with = node_string(left);
        }
        Node *exact = parser_node(
            parser, first, (Node){.kind = NODE_BINARY, .op = syntax->op, .a = left, .b = right});
        bool differs =
            !parser_is_ecmascript(parser) && previous && chains_comparisons(previous, syntax);
        left = syntax->op == OPERATOR_NONE || differs ? parser_opaque(parser, first) : exact;
        left->height = exact->height; /* so that the nesting limit holds for opaque ones too */
    }
    return left;
}

static bool at_python_not(const Parser *parser) {
    bool may_be_python = parser_is_ecmascript(parser) || parser->language == LANGUAGE_PYTHON ||
                         parser->language == LANGUAGE_OTHER;
    return may_be_python && token_among(parser->next, "not NOT") && prefix_next(parser);
}

/* `not a == b` is `not (a == b)` in Python, and `(not a) == b` in Lua, C++ and JEXL. Where the
 * language does not say which is meant, and the two differ, the expression is opaque. */
static Node *python_not(Parser *parser) {
    const Token *first = parser->next;
    operator_take(parser, prefix_next(parser));
    const Token *start = parser->next;
    Node *tight = parser_descend(parser, at_python_not(parser) ? python_not : parse_unary);
    Node *loose = binary_rest(parser, start, tight, PRECEDENCE_BIT_OR);
    bool settled = loose == tight || parser->language == LANGUAGE_PYTHON;
    return prefixed(parser, first, settled ? OPERATOR_NOT : OPERATOR_NONE, loose);
}

/* binary = unary (operator unary)*, grouped by precedence */
static Node *binary(Parser *parser, Precedence lowest) {
    const Token *first = parser->next;
    bool loose = lowest <= PRECEDENCE_BIT_OR && at_python_not(parser);
    Node *left = loose ? python_not(parser) : parse_unary(parser);
    return binary_rest(parser, first, left, lowest);
}

/* conditional = binary ("?" value ":" value)? */
static Node *conditional(Parser *parser) {
    const Token *first = parser->next;
    Node *condition = binary(parser, PRECEDENCE_OR);
    if (!is_like_c(parser) || !parser_accept(parser, "?"))
        return condition;
    Node choice = {.kind = NODE_CHOICE, .a = condition, .b = parse_value(parser)};
    parser_expect(parser, ":");
    choice.c = parse_value(parser);
    return parser_node(parser, first, choice);
}

/* Rewrites `a ||= b` as `a || (a = b)`. That evaluates `a` twice, so it must have no side
 * effect. */
static Node *logical_assignment(Parser *parser, const Token *first, Node assignment) {
    if (node_has_side_effects(assignment.a))
        return parser_opaque(parser, first);
    Node test = {.kind = NODE_BINARY, .op = assignment.op, .a = assignment.a};
    assignment.op = OPERATOR_NONE;
    test.b = parser_node(parser, first, assignment);
    return parser_node(parser, first, test);
}

/* destructuring = pattern "=" value */
static Node *destructuring(Parser *parser) {
    const Token *first = parser->next;
    const Node *store = parse_target(parser, (Storing){0});
    parser_expect(parser, "=");
    Node *whole = store_complete(parser, first, store, parse_value(parser));
    return whole ? whole : parser_opaque(parser, first);
}

/* assignment = arrow | destructuring | conditional (("=" | compound) value)? */
Node *parse_assignment(Parser *parser) {
    if (at_arrow(parser))
        return parse_arrow(parser);
    const Token *first = parser->next;
    if (token_among(first, "[ {") && first->partner && token_is(first->partner + 1, "=") &&
        at_pattern(parser))
        return destructuring(parser);
    Node *target = conditional(parser);
    const OperatorSyntax *compound = operator_compound(parser->next, parser->language);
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
    return parser_descend(parser, parser_is_ecmascript(parser) ? parse_assignment : conditional);
}

/* expression = value ("," value)* */
Node *parse_expression(Parser *parser) {
    const Token *first = parser->next;
    Node *node = parse_value(parser);
    while (parser_is_ecmascript(parser) && parser_accept(parser, ",")) {
        Node pair = {.kind = NODE_BINARY, .op = OPERATOR_COMMA, .a = node};
        pair.b = parse_value(parser);
        node = parser_node(parser, first, pair);
    }
    return node;
}
