#include "script/operator.h"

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

static const Syntax PREFIXES[] = {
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

static const Syntax BINARIES[] = {
    {"||", OPERATOR_OR, LIKE_C | OTHER, RANK_OR},
    {"or", OPERATOR_OR, KNOWN | OTHER, RANK_OR},
    {"OR", OPERATOR_OR, ECMA, RANK_OR},
    {"??", OPERATOR_COALESCE, ECMA, RANK_OR},
    {"&&", OPERATOR_AND, LIKE_C | OTHER, RANK_AND},
    {"and", OPERATOR_AND, KNOWN | OTHER, RANK_AND},
    {"AND", OPERATOR_AND, ECMA, RANK_AND},
    {"|", OPERATOR_BIT_OR, LIKE_C, RANK_BIT_OR},
    {"^", OPERATOR_BIT_XOR, LIKE_C, RANK_BIT_XOR},
    {"&", OPERATOR_BIT_AND, LIKE_C, RANK_BIT_AND},
    {"==", OPERATOR_EQUAL, LIKE_C, RANK_EQUALITY},
    {"==", OPERATOR_EQUAL, LUA | PYTHON, RANK_ORDER},
    {"eq", OPERATOR_EQUAL, ECMA | JEXL, RANK_EQUALITY},
    {"!=", OPERATOR_NOT_EQUAL, LIKE_C, RANK_EQUALITY},
    {"!=", OPERATOR_NOT_EQUAL, PYTHON, RANK_ORDER},
    {"~=", OPERATOR_NOT_EQUAL, LUA, RANK_ORDER},
    {"ne", OPERATOR_NOT_EQUAL, ECMA | JEXL, RANK_EQUALITY},
    {"===", OPERATOR_SAME, ECMA, RANK_EQUALITY},
    {"!==", OPERATOR_NOT_SAME, ECMA, RANK_EQUALITY},
    {"<", OPERATOR_LESS, KNOWN, RANK_ORDER},
    {"lt", OPERATOR_LESS, ECMA | JEXL, RANK_ORDER},
    {"<=", OPERATOR_LESS_EQUAL, KNOWN, RANK_ORDER},
    {"le", OPERATOR_LESS_EQUAL, ECMA | JEXL, RANK_ORDER},
    {">", OPERATOR_GREATER, KNOWN, RANK_ORDER},
    {"gt", OPERATOR_GREATER, ECMA | JEXL, RANK_ORDER},
    {">=", OPERATOR_GREATER_EQUAL, KNOWN, RANK_ORDER},
    {"ge", OPERATOR_GREATER_EQUAL, ECMA | JEXL, RANK_ORDER},
    {"in", OPERATOR_IN, ECMA, RANK_ORDER},
    {"in is", OPERATOR_NONE, PYTHON, RANK_ORDER},
    {"instanceof", OPERATOR_NONE, ECMA, RANK_ORDER},
    {"<<", OPERATOR_SHIFT_LEFT, ECMA, RANK_SHIFT},
    {">>", OPERATOR_SHIFT_RIGHT, ECMA, RANK_SHIFT},
    {">>>", OPERATOR_SHIFT_UNSIGNED, ECMA, RANK_SHIFT},
    {"..", OPERATOR_NONE, LUA, RANK_SHIFT},
    {"+", OPERATOR_ADD, KNOWN, RANK_SUM},
    {"-", OPERATOR_SUBTRACT, KNOWN, RANK_SUM},
    {"*", OPERATOR_MULTIPLY, KNOWN, RANK_PRODUCT},
    {"/", OPERATOR_DIVIDE, KNOWN, RANK_PRODUCT},
    {"%", OPERATOR_REMAINDER, KNOWN, RANK_PRODUCT},
    {"//", OPERATOR_NONE, LUA | PYTHON, RANK_PRODUCT},
    {"**", OPERATOR_POWER, ECMA, RANK_POWER},
};

static const Syntax COMPOUNDS[] = {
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

static const Syntax *syntax_find(const Syntax *table, int count, const Token *token,
                                 Language language) {
    for (int i = 0; i < count; i++)
        if (table[i].languages & 1 << language && token_among(token, table[i].spellings))
            return &table[i];
    return NULL;
}

const Syntax *operator_prefix(const Token *token, Language language) {
    return syntax_find(PREFIXES, COUNT_OF(PREFIXES), token, language);
}

const Syntax *operator_binary(const Token *token, Language language) {
    return syntax_find(BINARIES, COUNT_OF(BINARIES), token, language);
}

const Syntax *operator_compound(const Token *token, Language language) {
    return syntax_find(COMPOUNDS, COUNT_OF(COMPOUNDS), token, language);
}
