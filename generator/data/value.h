/* An ECMAScript value as two expressions of the model, a tag and a number. Each is a constant if
 * the type leaves it no choice. So a plain integer or boolean costs one expression, and only a
 * value of mixed kinds needs its tag at run time. */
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
/* The value of an expression that never finishes, such as one that always raises an error. Its type
 * is empty. */
Value value_nothing(void);

/* Whether it is one known primitive. False for a 0 that may stand for -0. */
bool value_is_constant(Value value, Constant *constant);
Expr *value_has_tag(Value value, int tag);
Expr *value_is_kind(Value value, unsigned kinds);
/* These give its number, and are valid only where its tag is TAG_NUMBER and TAG_BOOLEAN
 * respectively. */
Expr *value_as_number(Value value);
Expr *value_as_boolean(Value value);
/* ToBoolean. */
Expr *value_truth(Value value);

Value value_select(Expr *condition, Value yes, Value no);
/* results[i] where `key` is keys[i], or is i if there are no keys. */
Value value_by_key(Expr *key, const int *keys, Values results);
/* Copies the value into temporaries, so that later assignments cannot change it. */
Value value_snapshot(Code *code, Value value);

/* Lists the primitives that the value can be, and sets `which` to its index in that list at run
 * time. False if it is unknown, may be an object, or can be too many. */
bool value_enumerate(Value value, Constants *constants, Expr **which);

/* Works out a pure function while generating, for every combination of the operands' values, and
 * looks the result up at run time. This is how the model computes with strings. The result is
 * unknown if the operands cannot be enumerated, or if `compute` returns false. `compute` may be
 * given 0 in place of -0, which must change no more than the sign of a zero that it returns. */
typedef bool Computation(const Constant *operands, int count, const void *context,
                         Constant *result);
Value value_tabulate(Values operands, Computation *compute, const void *context);

#endif
