/* Constants and expressions as C spells them, ready to be arguments of m4 macros. */
#ifndef EMIT_C_EXPR_H
#define EMIT_C_EXPR_H

#include "base/pointer_map.h"
#include "emit/identifiers.h"

const char *c_real(double value);
const char *c_bits(uint64_t bits);
/* NULL gives NULL. */
const char *c_string(const char *user_text);
/* The initialiser of a LurchPlace. */
const char *c_place(Location at);

/* The user's text stands in string literals and in `//` comments, and this is safe in both. */
void c_byte_spell(Text *output, unsigned char byte);

/* No expression of up to this size becomes a function. */
enum { C_SHARED_SIZE = 24 };

/* A large part that is used twice, or one that nests deeply, is written once as a function. */
typedef struct {
    const Identifiers *names;
    PointerMap uses, functions;
    Text definitions; /* the calls that define those functions, each after those that it calls */
    bool needs_math;
} CExpressions;

CExpressions *c_expressions_new(const Model *model, const Identifiers *names);

const char *c_expression(CExpressions *expressions, Expr *expr);
/* The same value, with no branch where that is safe: a guard's outcome is hard to predict. */
const char *c_guard(CExpressions *expressions, Expr *expr);

bool c_expression_is_shared(const CExpressions *expressions, const Expr *expr);

#endif
