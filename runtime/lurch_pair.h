/* What a checker for `lurch diff` holds: the models of two charts, and how their parts meet. Each
 * array of two is for the old chart and then the new. An index of -1 means none. */
#ifndef LURCH_PAIR_H
#define LURCH_PAIR_H

#include "lurch_library.h"

/* Choices of either chart that ask the same *question* get the same answer. */
typedef struct {
    int operand; /* of the guesses `operand == constant`, only those of one constant can hold */
    int constant;
    bool repeats; /* each time that a step asks it is a new question, as for Math.random() */
} LurchQuestion;

/* One value of an output. Its `text` stands for it where it is unknown. A part with no text is a
 * *source*: a variable, named by `key`, that such a text reads. Sources come last. */
typedef struct {
    const char *key; /* NULL for an argument, and "" for a value that needs no name */
    const char *text;
    int spelling; /* the same for texts that differ only in their spaces and quotes */
} LurchPart;

/* What a telling means: an output, the use of a guess, or neither. Two LURCH_VALUE notes follow an
 * output for each of its parts: the tag, or -1 if the value is unknown, and the number. */
typedef struct {
    int question, answer; /* of a guess */
    int output;           /* the same for outputs with the same title and keys, sources aside */
    LurchPlace at;
    LURCH_TABLE(LurchPart) parts;
} LurchMeaning;

typedef struct {
    const LurchSlice *slice; /* only its model is used */
    const char *path;
    const int *questions;         /* for each choice; -1 for the length of a wait */
    const LurchMeaning *meanings; /* for each telling */
} LurchSide;

typedef struct {
    int of[2];
} LurchMatch;

typedef struct {
    LurchSide sides[2];
    LURCH_TABLE(LurchMatch) inputs; /* their moves */
    LURCH_TABLE(LurchMatch) states; /* that both charts have */
    LURCH_TABLE(LurchQuestion) questions;
    /* In the models' unit of time. A wait stops at a multiple of the tick, or `margin` short of a
     * deadline if that is not 0. */
    int64_t divisor, shortest, tick, margin;
    bool allows_races;               /* by the settings, although no race is tried */
    LURCH_TABLE(const char *) gaps;  /* why no comparison of these models can be exact */
    LURCH_TABLE(const char *) notes; /* what else the user should know */
} LurchPair;

int lurch_diff_main(const LurchPair *pair, int argc, char **argv); /* returns the exit status */

#endif
