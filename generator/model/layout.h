/* Where each variable lies in the bytes of a state.
 *
 * The variables are sorted into sections, so that each thing that a search does with a state, such
 * as comparing it or storing it, is done to one range of bytes. Within a section the widest come
 * first, which leaves no padding between them. */
#ifndef MODEL_LAYOUT_H
#define MODEL_LAYOUT_H

#include "model/model.h"

/* In the order in which they lie, as in the runtime's LurchLayout. */
typedef enum {
    SECTION_HIDDEN,     /* history, queues and timers */
    SECTION_VISIBLE,    /* the active states, and observed data */
    SECTION_UNOBSERVED, /* other data */
    SECTION_STEP,       /* what lives from one microstep to the next */
    SECTION_SCRATCH,    /* temporaries */
    SECTION_COUNT
} Section;

/* From the narrowest. */
typedef enum {
    STORAGE_U8,
    STORAGE_I8,
    STORAGE_I16,
    STORAGE_I32,
    STORAGE_I64,
    STORAGE_REAL,
    STORAGE_COUNT
} Storage;

typedef struct {
    const Variable *variable;
    Section section;
    Storage storage;
    int64_t offset; /* a multiple of the size of its storage */
} Placement;

/* A state starts with its 8-byte hash, and the offsets count that. */
typedef struct {
    LIST(Placement) placements;    /* every variable but the constant tables, in order */
    int64_t starts[SECTION_COUNT]; /* an empty section starts where the next one does */
    int64_t size;                  /* a multiple of 8 */
} Layout;

Layout model_layout(const Model *model);

/* The narrowest that holds every value of the variable. */
Storage variable_storage(const Variable *variable);
/* In bytes. */
int storage_size(Storage storage);

/* Whether the variable tells states apart, and so is a part of their hash. */
bool variable_is_hashed(const Variable *variable);
/* Whether its value means anything in a stable state. */
bool variable_is_stable(const Variable *variable);

#endif
