/* Arithmetic passes the mark on. An operation that makes a decision, such as a comparison or
 * rounding, is safe if it decides the same when each marked operand is moved a little either way.
 * That is tried for all the operands' values, if they can be listed. */
#include "data/approximation.h"

#include "data/pass.h"

#include <math.h>
#include <string.h>

/* Far more than an engine's error, so as to allow for some arithmetic on the way. */
static const double TOLERANCE = 1e-9;

bool function_approximates(const char *name) {
    return string_starts(name, "Math.") &&
           string_among(name + strlen("Math."),
                        "acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp expm1 hypot log "
                        "log10 log1p log2 sin sinh tan tanh");
}

static bool compute_steadily(const Constant *operands, int count, const void *context,
                             Constant *result) {
    const Operation *operation = context;
    Constant *moved = NEW_ARRAY(Constant, count), other;
    if (!operation->compute(operands, count, operation->context, result))
        return false;
    EACH (operand, operation->operands) {
        Constant given = operands[operand_at];
        if (!operand.type.numbers.approximate || given.kind != CONSTANT_NUMBER ||
            !isfinite(given.number))
            continue;
        for (int sign = -1; sign <= 1; sign += 2) {
            memcpy(moved, operands, (size_t)count * sizeof *moved);
            moved[operand_at].number += sign * TOLERANCE * fmax(1, fabs(given.number));
            if (!operation->compute(moved, count, operation->context, &other) ||
                !string_equal(constant_to_string(other), constant_to_string(*result)))
                return false;
        }
    }
    return true;
}

/* The standard fixes such results as those of Math.cos(0) and Math.log(1). */
static bool is_prescribed(Values operands, Value result) {
    Constant argument;
    if (operands.count != 1 || !value_is_constant(operands.items[0], &argument))
        return false;
    double number = constant_to_number(argument);
    return (number == 0 || number == 1) && !result.type.numbers.real;
}

Value approximation_track(const Scope *scope, Operation operation, Value result) {
    bool inherits = false;
    EACH (operand, operation.operands)
        inherits |= operand.type.numbers.approximate;
    if (scope->use == USE_OUTPUT || result.type.unknown || !(inherits || operation.approximates))
        return result;
    if ((operation.approximates || operation.continuous) && type_only(result.type, ATOM_NUMBER))
        result.type.numbers.approximate = inherits || !is_prescribed(operation.operands, result);
    else if (value_tabulate(operation.operands, compute_steadily, &operation).type.unknown)
        pass_guessed(operation.at,
                     "the last digits of a function of Math, on which engines differ");
    return result;
}
