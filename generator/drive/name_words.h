/* What the English words in the name of a state, an event or a function say about it. */
#ifndef DRIVE_NAME_WORDS_H
#define DRIVE_NAME_WORDS_H

#include <stdbool.h>

typedef enum {
    MEANS_REST,       /* as in `idle` */
    MEANS_FAILURE,    /* as in `flash.err` */
    MEANS_COMPLETION, /* as in `flash.done` */
    MEANS_ABORT,      /* as in `userCancel` */
    MEANS_OPENING,    /* as in `flash_unlock` */
    MEANS_CLOSING     /* as in `flash_lock` */
} Meaning;

/* Whether some word of the name has this meaning. */
bool name_means(const char *name, Meaning meaning);

/* Whether both start with the same word, as `flash_erase` and `flash.done` do. */
bool names_share_subject(const char *a, const char *b);

#endif
