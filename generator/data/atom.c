#include "data/atom.h"

#include "data/pass.h"

typedef LIST(Atom *) Atoms;

static int atom_append(Atoms *all, Atom atom) {
    Atom *added = NEW(Atom);
    *added = atom;
    PUSH(*all, added);
    return all->count - 1;
}

/* All the atoms, by tag. */
static Atoms *atoms(void) {
    TABLE(Atoms, table, UNTIL_RESTART);
    Atoms *all = ONLY_RECORD(table);
    if (!all->count) {
        atom_append(all, (Atom){.kind = ATOM_NULLISH, .constant.kind = CONSTANT_UNDEFINED});
        atom_append(all, (Atom){.kind = ATOM_NUMBER, .constant.kind = CONSTANT_NUMBER});
        atom_append(all, (Atom){.kind = ATOM_BOOLEAN, .constant.kind = CONSTANT_BOOLEAN});
        atom_append(all, (Atom){.kind = ATOM_NULLISH, .constant.kind = CONSTANT_NULL});
    }
    return all;
}

const Atom *atom_get(int tag) {
    return atoms()->items[tag];
}

int atom_add(Atom atom) {
    return atom_append(atoms(), atom);
}

int atom_of_constant(Constant constant) {
    switch (constant.kind) {
    case CONSTANT_UNDEFINED: return TAG_UNDEFINED;
    case CONSTANT_NULL: return TAG_NULL;
    case CONSTANT_BOOLEAN: return TAG_BOOLEAN;
    case CONSTANT_NUMBER: return TAG_NUMBER;
    case CONSTANT_STRING: break;
    }
    TABLE(int, strings, UNTIL_RESTART);
    return MEMOIZED(strings, TEXT_KEY(constant.string, NULL),
                    atom_add((Atom){.kind = ATOM_STRING, .constant = constant}));
}

static const char *atom_show(const Atom *atom) {
    switch (atom->kind) {
    case ATOM_OBJECT: return "(object)";
    case ATOM_FUNCTION: return "(function)";
    case ATOM_DOCUMENT: return "(XML)";
    case ATOM_NULLISH:
    case ATOM_NUMBER:
    case ATOM_BOOLEAN:
    case ATOM_STRING: break;
    }
    return constant_show(atom->constant);
}

Names atoms_show(void) {
    Names shown = {0};
    EACH (atom, *atoms())
        PUSH(shown, atom_show(atom));
    return shown;
}
