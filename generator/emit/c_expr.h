/* Constants and expressions as C spells them, ready to be arguments of m4 macros. */
#ifndef EMIT_C_EXPR_H
#define EMIT_C_EXPR_H

#include "base/pointer_map.h"
#include "emit/identifiers.h"
#include "model/layout.h"

const char *c_real(double value);
const char *c_bits(uint64_t bits);
/* NULL gives NULL. */
const char *c_string(const char *user_text);
/* The initialiser of a LurchPlace. */
const char *c_place(Location at);
const char *c_type(Storage storage);

/* The items with commas between them, to go inside braces on a line that is `depth` levels in and
 * holds `beside` other characters. Too many for that line get lines of their own. */
const char *c_list(Names items, int depth, int beside);
/* The names of a declaration or an enum, each after white space, on as many lines as they need. */
const char *c_declarators(Names names);

/* The user's text stands in string literals and in `//` comments, and this is safe in both. */
void c_byte_spell(Text *output, unsigned char byte);

/* An expression of up to this size is small: it never becomes a function. */
enum { C_SMALL_SIZE = 24 };

/* What is needed to write a model's expressions. A large part that is used twice, or one that nests
 * deeply, is written once, as a function of `state`. */
typedef struct {
    Identifiers names;
    Names states, events, transitions; /* the constants that stand for their numbers */
    const char **locals; /* for each variable: its name while it is a local in scope, or NULL */
    PointerMap uses, functions;
    Text definitions; /* the calls that define those functions, each after those that it calls */
    bool needs_math, has_reals;
} CExpressions;

CExpressions *c_expressions_new(const Model *model);

/* One of the constants above, or the digits of a number that has none. */
const char *c_number(Names constants, int64_t number);
/* A value of the variable, by name if it stands for a state or an event. It may be NULL. */
const char *c_value(const CExpressions *expressions, const Variable *variable, int64_t value);
/* Where the variable is kept, without any index. */
const char *c_variable(const CExpressions *expressions, const Variable *variable);

const char *c_expression(CExpressions *expressions, Expr *expr);
/* The same value, with no branch where that is safe: a guard's outcome is hard to predict. */
const char *c_guard(CExpressions *expressions, Expr *expr);
/* The site and the arguments of an EXPR_HOST, as HOST_CALL takes them. */
const char *c_host_operands(CExpressions *expressions, const Expr *call);

bool c_expression_is_shared(const CExpressions *expressions, const Expr *expr);
/* Whether some part of it may be written as a function, where no local is in scope. */
bool c_expression_may_call(const CExpressions *expressions, const Expr *expr);

/* Whether two small expressions, or two NULLs, are written the same. False for large ones. */
bool c_expressions_match(const Expr *a, const Expr *b);

#endif
