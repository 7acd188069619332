/* A variable that no <data> declares exists only once a script has made it. Most uses plainly come
 * after that, and need no code. If one does not, the variable gets a flag in the model, which the
 * script sets and the use tests. */
#include "data/declaration.h"

#include "data/pass.h"
#include "data/throwing.h"

#include <string.h>

enum { BY_CONST = 1 << DECLARED_CONST, BY_VAR = 1 << DECLARED_VAR };

bool declaration_is_lexical(const Slot *slot) {
    return slot->declarations && !(slot->declarations & BY_VAR) && !slot->has_data;
}

static Variable *existence_flag(const Slot *slot) {
    TABLE(Variable *, flags, ONE_PASS);
    return MEMOIZED(flags, KEY(slot),
                    pass_variable(string_format("%s exists", slot_name(slot)), ROLE_HIDDEN, 0, 1));
}

/* Code that lurch cannot see may have made an unknown variable. */
static bool is_taken_to_exist(const Scope *scope, Slot *slot) {
    return scope->use == USE_SETTING || scope_language(scope) != LANGUAGE_ECMASCRIPT ||
           slot->has_data || slot_in_pass(slot)->exists || slot->initialised ||
           slot_is_unknown(slot) || scope->datamodel->uses.script_is_missing ||
           facts_have_store(scope->facts, slot);
}

void declaration_check_exists(const Scope *scope, Slot *slot, const Node *name) {
    if (name->kind != NODE_NAME || is_taken_to_exist(scope, slot))
        return;
    /* A variable of a function or an inner block is made anew each time, which no flag follows. */
    if (slot->role != ROLE_DATA || strchr(slot->key, '#')) {
        if (declaration_is_lexical(slot))
            throwing_note(scope, name);
        return;
    }
    pass_learn(&slot->may_not_exist);
    scope_throw_when(scope, expr_not(expr_variable(existence_flag(slot))), name->at,
                     string_format("'%s' is used before the script that makes it", name->text));
}

void declaration_check_store(const Scope *scope, Slot *slot, const Node *name) {
    if (scope->strict || declaration_is_lexical(slot))
        declaration_check_exists(scope, slot, name);
    if (slot->declarations == BY_CONST && !slot->has_data)
        scope_throw(scope, name->at, string_format("'%s' is a const", name->text));
    else if (slot->declarations & BY_CONST)
        throwing_note(scope, name);
}

void declaration_make(Code *code, Slot *slot) {
    if (slot->may_not_exist)
        code_set(code, existence_flag(slot), 1);
}

void declaration_undo(Code *code, Slot *slot) {
    if (slot->may_not_exist)
        code_set(code, existence_flag(slot), 0);
}

Slots declarations_hoist(const Scope *scope, Node *script) {
    Nodes declarations = declarations_in(script);
    Slots hoisted = {0};
    EACH (declaration, declarations) {
        Slot *slot = scope_find(scope, declaration->name);
        if (!slot || declaration->declared != DECLARED_VAR || slot_in_pass(slot)->exists)
            continue;
        declaration_make(scope->code, slot);
        slot->exists = true;
        PUSH(hoisted, slot);
    }
    return hoisted;
}

/* The parser has moved some declarations ahead of the directive. */
bool body_is_strict(const Node *body) {
    if (body->kind != NODE_BLOCK)
        return false;
    EACH (item, body->items) {
        if (string_equal(node_string(item), "use strict"))
            return true;
        bool hoisted = item->kind == NODE_DECLARE && item->declared == DECLARED_VAR &&
                       (!item->a || item->a->kind == NODE_FUNCTION || item->a->kind == NODE_OPAQUE);
        if (!hoisted && !node_string(item))
            break;
    }
    return false;
}
