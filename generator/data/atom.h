/* Atoms and tags. Every value other than a number or a boolean is known while generating, and is
 * called an atom: each string, object and function, null and undefined. At run time a value has a
 * tag, which is the index of its atom, or else TAG_NUMBER or TAG_BOOLEAN with a number beside
 * it. */
#ifndef DATA_ATOM_H
#define DATA_ATOM_H

#include "script/script.h"

#include "lurch_library.h"

enum {
    TAG_UNDEFINED = 0,
    TAG_NUMBER = LURCH_TAG_NUMBER,
    TAG_BOOLEAN = LURCH_TAG_BOOLEAN,
    TAG_NULL = 3
};

typedef enum {
    ATOM_NULLISH = 1,
    ATOM_NUMBER = 2,
    ATOM_BOOLEAN = 4,
    ATOM_STRING = 8,
    ATOM_OBJECT = 16,
    ATOM_FUNCTION = 32,
    ATOM_DOCUMENT = 64
} AtomKind;

/* Sets of kinds. */
enum {
    ATOM_NUMERIC = ATOM_NUMBER | ATOM_BOOLEAN,
    ATOM_PRIMITIVE = ATOM_NULLISH | ATOM_NUMERIC | ATOM_STRING,
    ATOM_REFERENCE = ATOM_OBJECT | ATOM_FUNCTION | ATOM_DOCUMENT
};

typedef struct {
    AtomKind kind;
    Constant constant;           /* of a string, null or undefined */
    struct Object *object;       /* of an object */
    Node *node;                  /* of a function or a document */
    struct Datamodel *datamodel; /* in which a function looks up its names */
    bool repeated;               /* a function whose literal may run more than once */
    bool strict;                 /* a function that is written inside strict code */
} Atom;

const Atom *atom_get(int tag);
/* Returns the new atom's tag. */
int atom_add(Atom atom);
/* The same constant always has the same tag. */
int atom_of_constant(Constant constant);
/* How a trace shows each atom, in the order of their tags. */
Names atoms_show(void);

#endif
