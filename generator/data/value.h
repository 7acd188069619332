/* An ECMAScript value as two expressions of the model. Whatever its type settles is a constant, so
 * a plain integer or boolean costs one expression, and only a mixed value needs its tag. */
#ifndef DATA_VALUE_H
#define DATA_VALUE_H

#include "data/type.h"

typedef struct {
    Expr *tag;
    Expr *number; /* means something only under TAG_NUMBER and TAG_BOOLEAN */
    Type type;
} Value;

typedef LIST(Value) Values;
typedef LIST(Constant) Constants;

/* Narrows the expressions to what the type allows. NULL will do where the type leaves no choice. */
Value value_make(Expr *tag, Expr *number, Type type);
Value value_constant(Constant constant);
Value value_undefined(void);
Value value_string(const char *string);
Value value_atom(int tag);
Value value_number(Expr *number);
Value value_boolean(Expr *truth);
Value value_unknown(void);
/* What code that never runs computes. */
Value value_nothing(void);

/* False for a 0 that may stand for -0. */
bool value_is_constant(Value value, Constant *constant);
Expr *value_has_tag(Value value, int tag);
Expr *value_is_kind(Value value, unsigned kinds);
/* Its number, and whether it is true, for use only under TAG_NUMBER and TAG_BOOLEAN. */
Expr *value_as_number(Value value);
Expr *value_as_boolean(Value value);
/* ToBoolean. */
Expr *value_truth(Value value);

Value value_select(Expr *condition, Value yes, Value no);
/* results[i] where `key` is keys[i], or is i if there are no keys. */
Value value_by_key(Expr *key, const int *keys, Values results);
/* A copy that later assignments cannot change. */
Value value_snapshot(Code *code, Value value);

/* Lists the primitives that it can be, and gives an expression for which one it is. False if it
 * is unknown, may be an object, or has too many. */
bool value_enumerate(Value value, Constants *constants, Expr **which);

/* Works out a pure function while generating, for every combination of the operands' values. The
 * result is unknown where they cannot be enumerated, or where `compute` returns false. It may be
 * given 0 for -0, which must change no more than the sign of a zero that it returns. */
typedef bool Computation(const Constant *operands, int count, const void *context,
                         Constant *result);
Value value_tabulate(Values operands, Computation *compute, const void *context);

#endif
