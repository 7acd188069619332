/* How each language spells and ranks its operators. */
#ifndef SCRIPT_OPERATOR_H
#define SCRIPT_OPERATOR_H

#include "script/token.h"

typedef enum {
    RANK_OR = 1,
    RANK_AND,
    RANK_BIT_OR,
    RANK_BIT_XOR,
    RANK_BIT_AND,
    RANK_EQUALITY,
    RANK_ORDER,
    RANK_SHIFT,
    RANK_SUM,
    RANK_PRODUCT,
    RANK_POWER
} Rank;

typedef struct {
    const char *spellings;
    Operator op;   /* OPERATOR_NONE where ECMAScript's nodes cannot say what it does */
    int languages; /* a bit for each */
    Rank rank;     /* of a binary operator */
} Syntax;

/* NULL where the token is no such operator in the language. */
const Syntax *operator_prefix(const Token *token, Language language);
const Syntax *operator_binary(const Token *token, Language language);
/* For `+=` and its kin. */
const Syntax *operator_compound(const Token *token, Language language);

#endif
