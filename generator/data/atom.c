#include "data/atom.h"

#include "data/pass.h"

typedef struct {
    LIST(Atom *) list;
    Map strings;
} Atoms;

/* Tags are asked about so often that the record is looked up only once in each pass. */
static Atoms *atoms(void) {
    static Atoms *all;
    static int found_in_pass = -1;
    if (found_in_pass == pass.number)
        return all;
    found_in_pass = pass.number;
    all = KEPT(Atoms, NULL, NULL, "atoms");
    if (!all->list.count) {
        atom_add((Atom){.kind = ATOM_NULLISH, .constant.kind = CONSTANT_UNDEFINED});
        atom_add((Atom){.kind = ATOM_NUMBER, .constant.kind = CONSTANT_NUMBER});
        atom_add((Atom){.kind = ATOM_BOOLEAN, .constant.kind = CONSTANT_BOOLEAN});
        atom_add((Atom){.kind = ATOM_NULLISH, .constant.kind = CONSTANT_NULL});
    }
    return all;
}

const Atom *atom_get(int tag) {
    return atoms()->list.items[tag];
}

int atom_add(Atom atom) {
    Atoms *all = atoms();
    Atom *added = NEW(Atom);
    *added = atom;
    PUSH(all->list, added);
    return all->list.count - 1;
}

int atom_of_constant(Constant constant) {
    switch (constant.kind) {
    case CONSTANT_UNDEFINED: return TAG_UNDEFINED;
    case CONSTANT_NULL: return TAG_NULL;
    case CONSTANT_BOOLEAN: return TAG_BOOLEAN;
    case CONSTANT_NUMBER: return TAG_NUMBER;
    case CONSTANT_STRING: break;
    }
    int *tag = map_get(&atoms()->strings, constant.string);
    if (!tag) {
        tag = NEW(int);
        *tag = atom_add((Atom){.kind = ATOM_STRING, .constant = constant});
        map_put(&atoms()->strings, constant.string, tag);
    }
    return *tag;
}

static const char *atom_show(const Atom *atom) {
    switch (atom->kind) {
    case ATOM_OBJECT: return "(object)";
    case ATOM_FUNCTION: return "(function)";
    case ATOM_DOCUMENT: return "(XML)";
    default: return constant_show(atom->constant);
    }
}

Names atoms_show(void) {
    Names shown = {0};
    EACH (atom, atoms()->list)
        PUSH(shown, atom_show(atom));
    return shown;
}
