#include "data/locals.h"

#include "data/table.h"

#include <string.h>

Slot *local_new(Datamodel *datamodel, const char *name, Location at) {
    return slot_new((Slot){.key = name, .at = at, .role = ROLE_SCRATCH, .datamodel = datamodel});
}

void locals_make_slots(Locals *locals, Datamodel *datamodel, Nodes declarations, Location at) {
    EACH (name, locals->names)
        map_put(&locals->slots, name, local_new(datamodel, name, at));
    EACH (each, declarations) {
        Slot *slot = map_get(&locals->slots, each->name);
        if (slot)
            slot->declarations |= 1U << each->declared;
    }
}

Slot *locals_find(const Locals *locals, const char *name) {
    Slot *slot = NULL;
    for (; locals && !slot; locals = locals->outer)
        slot = map_get(&locals->slots, name);
    return slot;
}

void locals_reset(Code *code, const Locals *locals, int first) {
    for (int i = first; i < locals->names.count; i++) {
        Slot *slot = locals_find(locals, locals->names.items[i]);
        if (slot->unset)
            slot_reset(code, slot, NULL);
    }
}

/* The parser has put a `#` in the name of each variable of an inner block. */
static Locals statement_locals_new(Datamodel *datamodel, Node *statement) {
    Locals locals = {0};
    Nodes declarations = declarations_in(statement);
    EACH (each, declarations)
        if (strchr(each->name, '#'))
            names_add(&locals.names, each->name);
    locals_make_slots(&locals, datamodel, declarations, statement->at);
    return locals;
}

const Locals *locals_of_statement(Datamodel *datamodel, Node *statement) {
    TABLE(Locals, by_statement, UNTIL_RESTART);
    Key key = KEY(statement, datamodel);
    (void)MEMOIZED(by_statement, key, statement_locals_new(datamodel, statement));
    return RECORD(by_statement, key);
}
