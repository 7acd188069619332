/* A call of a standard method or function on constants. */
#ifndef SCRIPT_CONSTANT_CALL_H
#define SCRIPT_CONSTANT_CALL_H

#include "script/constant.h"

typedef struct {
    Constant self;
    const Constant *arguments;
    int count;
} ConstantCall;

/* What a call gives where lurch cannot be sure of the answer, or where it would throw. */
#define CONSTANT_UNSURE constant_string(NULL)

static inline bool constant_is_sure(Constant value) {
    return value.kind != CONSTANT_STRING || value.string;
}

static inline Constant call_argument(const ConstantCall *call, int index) {
    return index < call->count ? call->arguments[index] : (Constant){.kind = CONSTANT_UNDEFINED};
}

static inline bool call_has(const ConstantCall *call, int index) {
    return call_argument(call, index).kind != CONSTANT_UNDEFINED;
}

static inline double call_number(const ConstantCall *call, int index) {
    return constant_to_number(call_argument(call, index));
}

static inline const char *call_string(const ConstantCall *call, int index) {
    return constant_to_string(call_argument(call, index));
}

#endif
