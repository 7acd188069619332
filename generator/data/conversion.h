/* ECMAScript's ToPrimitive, for the objects and arrays in the payloads of a trace. */
#ifndef DATA_CONVERSION_H
#define DATA_CONVERSION_H

#include "data/value.h"

/* The operand as the operator sees it, beside `other`: such objects become strings, where the
 * operator would convert them. Any other value comes back as it is. */
Value operand_convert(Operator op, Value operand, Value other);

#endif
