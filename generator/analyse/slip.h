/* How one name differs from another that is nearly the same. */
#ifndef ANALYSE_SLIP_H
#define ANALYSE_SLIP_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { SLIP_NONE, SLIP_EXTRA, SLIP_WRONG, SLIP_SWAP } SlipKind;

/* One edit. */
typedef struct {
    SlipKind kind;       /* SLIP_NONE for equal names, and for those that differ by more */
    uint32_t one, other; /* the characters involved; the same twice for an extra one */
    const char *name;    /* the longer name */
    const char *place;   /* in it */
} Slip;

/* The word around a slip. Words are parted by a change of case, and by all but letters. */
typedef struct {
    int length;
    bool at_start, at_end;
} SlipWord;

Slip slip_between(const char *one, const char *other);
SlipWord slip_word(Slip slip);

/* Whether the character is a letter of an alphabet, so that it means little by itself. */
bool slip_is_letter(uint32_t character);

#endif
