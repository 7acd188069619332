/* The elements of arrays, as the code that walks them sees them. Throughout, `arrays` is a value
 * that may be any of several arrays whose contents are known, or else null or undefined. */
#ifndef DATA_ENTRY_H
#define DATA_ENTRY_H

#include "data/object.h"
#include "data/scope.h"

/* The most elements for which an operation is written out one by one. */
enum { MOST_UNROLLED = 1024 };

/* A place that may hold an element. Its index and its value are valid only where it is present. */
typedef struct {
    Expr *present, *index;
    Value value;
} Entry;

/* All the places of one array, in order. */
typedef struct Listing {
    LIST(Entry) entries;
    Expr *length;
} Listing;

/* What becomes of a gap, such as `a[9] = 1` leaves in an empty array. */
typedef enum { GAPS_ARE_UNDEFINED, GAPS_ARE_SKIPPED } Gaps;

Expr *arrays_length(Value arrays);
/* Whether each gap can be told from an element that is `undefined`, as GAPS_ARE_SKIPPED needs. */
bool arrays_show_gaps(Value arrays);
/* The entry at an index that the caller knows to be below the length. */
Entry arrays_entry(Value arrays, Expr *index, Gaps gaps);
/* The length must be at most MOST_UNROLLED. */
Listing arrays_list(Value arrays, Gaps gaps);

Listing listing_empty(void);
/* Adds an element at the end, where the condition holds. */
void listing_add(Listing *listing, Expr *condition, Value value);
/* The caller must know that the index is in bounds. */
Value listing_element(const Listing *listing, Expr *index);

/* Whether any code that was lowered since that time, by pass.clock, may change their length. */
bool arrays_resized_since(Value arrays, int time);
/* Makes them opaque if so. */
void arrays_require_same_length(Value arrays, int time);

/* For `for...of` and array patterns: raises an error where the value cannot be iterated, and gives
 * the arrays that it can be. The result is unknown for any other iterable, such as a string. */
Value arrays_to_iterate(const Scope *scope, Value value, const Node *node);

#endif
