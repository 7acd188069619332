/* Constant folding: ECMAScript's primitive values, and its operations on them. */
#ifndef SCRIPT_CONSTANT_H
#define SCRIPT_CONSTANT_H

#include "base/memory.h"

#include <stdbool.h>

typedef enum {
    CONSTANT_UNDEFINED,
    CONSTANT_NULL,
    CONSTANT_BOOLEAN,
    CONSTANT_NUMBER,
    CONSTANT_STRING
} ConstantKind;

typedef struct {
    ConstantKind kind;
    double number;      /* 0 or 1 for a boolean */
    const char *string; /* UTF-8 */
} Constant;

typedef enum {
    OPERATOR_NONE,
    /* unary */
    OPERATOR_NOT,
    OPERATOR_NEGATE,
    OPERATOR_PLUS,
    OPERATOR_BIT_NOT,
    OPERATOR_TYPEOF,
    OPERATOR_VOID,
    /* binary */
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATOR_POWER,
    OPERATOR_BIT_AND,
    OPERATOR_BIT_OR,
    OPERATOR_BIT_XOR,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_SHIFT_UNSIGNED,
    OPERATOR_LESS,
    OPERATOR_LESS_EQUAL,
    OPERATOR_GREATER,
    OPERATOR_GREATER_EQUAL,
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
    OPERATOR_SAME,
    OPERATOR_NOT_SAME,
    OPERATOR_IN,
    /* binary, but control flow: the short-circuit operators and the comma */
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_COALESCE,
    OPERATOR_COMMA
} Operator;

static inline Constant constant_number(double number) {
    return (Constant){.kind = CONSTANT_NUMBER, .number = number};
}

static inline Constant constant_boolean(bool truth) {
    return (Constant){.kind = CONSTANT_BOOLEAN, .number = truth};
}

static inline Constant constant_string(const char *string) {
    return (Constant){.kind = CONSTANT_STRING, .string = string};
}

/* ToBoolean, ToNumber and ToString. */
bool constant_truth(Constant value);
double constant_to_number(Constant value);
const char *constant_to_string(Constant value);
/* The value as JSON writes it. `undefined`, `NaN` and `Infinity` are spelt as in ECMAScript. */
const char *constant_show(Constant value);

Constant constant_unary(Operator op, Constant value);
/* Any operator from OPERATOR_ADD to OPERATOR_NOT_SAME. */
Constant constant_binary(Operator op, Constant left, Constant right);

/* The next three return false where the operation would throw, where its result is no Constant, and
 * where lurch cannot be sure of ECMAScript's answer. */

/* `value[key]` for a value that is neither null nor undefined, such as a string's length. */
bool constant_member(Constant value, Constant key, Constant *result);
/* A method of a string or a number with a primitive result, such as indexOf or toFixed. */
bool constant_method(Constant self, const char *name, const Constant *arguments, int count,
                     Constant *result);
/* A pure standard function by its full name, such as "parseInt", "String" or "Math.floor". */
bool constant_function(const char *name, const Constant *arguments, int count, Constant *result);

/* Whether values of the kind, or plain objects, get a member of this name from their prototype. */
bool constant_inherits(ConstantKind kind, const char *name);
bool constant_objects_inherit(const char *name);
/* Whether constant_method and constant_function know the name. */
bool constant_method_exists(const char *name);
bool constant_function_exists(const char *name);
/* A standard constant by its full name, such as "NaN", "Math.PI" or "Number.MAX_VALUE". */
bool constant_named(const char *name, Constant *result);

/* All the names that constant_method, constant_function and constant_named know. */
Names constant_method_names(void);
Names constant_function_names(void);
Names constant_value_names(void);

#endif
