/* A type is a set of ECMAScript values. All zeros is the empty set, the type of a slot in which
 * nothing has been stored. */
#ifndef DATA_TYPE_H
#define DATA_TYPE_H

#include "data/atom.h"
#include "model/code.h"

/* A set of small numbers, such as tags. It is sorted and immutable. */
typedef struct {
    const int *items;
    int count;
} IdSet;

/* What is worked out from a value with this many tags, such as a member of _event where many events
 * may be the current one, is kept for the rest of the pass. All its uses then share one expression,
 * and the model does not grow as uses times tags. The result can go stale only if the pass learns
 * something, and then its model is dropped. */
enum { MANY_TAGS = 16 };

IdSet ids_one(int id);
IdSet ids_join(IdSet a, IdSet b);
bool ids_contain(IdSet ids, int id);
bool ids_overlap(IdSet a, IdSet b);

typedef struct {
    bool real;        /* not only integers, and then low and high do not apply */
    bool unsure_zero; /* a 0 may stand for ECMAScript's -0 */
    bool approximate; /* engines may differ in its last digits; see data/approximation.h */
    int64_t low, high;
    struct {
        const double *items;
        int count;
    } listed; /* all the numbers if they are few, and otherwise none */
} NumberSet;

typedef struct {
    bool unknown; /* it may be any value; its tags only say which objects it may alias */
    IdSet tags;
    bool may_be[2];    /* with TAG_BOOLEAN: false, true */
    NumberSet numbers; /* with TAG_NUMBER */
    IdSet origins;     /* the Field.id of each inferred payload field that it comes from */
} Type;

Type type_of_constant(Constant constant);
Type type_of_tag(int tag);
Type type_join(Type a, Type b);
/* Whether two types are the same, given that one includes the other. */
bool type_same(Type a, Type b);
/* Only those of its numbers that lie in low..high. */
Type type_clamp(Type type, int64_t low, int64_t high);
/* Only its values of these kinds. */
Type type_restrict(Type type, unsigned kinds);
/* All its values but `undefined`. */
Type type_defined(Type type);

/* The AtomKind bits of its values. */
unsigned type_kinds(Type type);
bool type_is_empty(Type type);
/* Whether it is known, has values, and has only values of these kinds. */
bool type_only(Type type, unsigned kinds);
/* Whether it has exactly one value. */
bool type_is_single(Type type);
/* Whether it may be 0 or -0, and comparing its number cannot tell which. */
bool type_hides_sign_of_zero(Type type);

/* Whether the model can hold the number as an integer, with room to spare. */
bool number_is_small_integer(double number);

#endif
