/* A variable of the chart that such code may assign becomes unknown. The C's data cannot, since the
 * C runs on it, and so from there on it may be wrong. That is treated like skipped control flow:
 * no requirement is proved, and an error that no setting asked for is only a warning. */
#include "data/host_unseen.h"

#include "analyse/names.h"
#include "data/host.h"
#include "data/pass.h"

void host_unseen_mention(const char *name, Location at, bool assigned) {
    const HostCode *code = pass.settings->code;
    if (!code || !name)
        return;
    const HostSymbol *symbol = host_find(name, at);
    /* A macro that is no constant or variable may do anything, even where it is only read. */
    bool may_change =
        symbol ? symbol->sort == HOST_FUNCTION || (symbol->sort == HOST_VARIABLE && assigned)
               : map_get(&code->macros, name) != NULL;
    if (!may_change)
        return;
    pass_skipped(at, string_format("any change to the C's data through '%s'", name));
    pass.model->doubtful = true;
}

/* An array, a struct or a pointer can be written through, and so can whatever `&` is applied to. */
static void argument_note(const Scope *scope, const Node *argument) {
    const HostSymbol *symbol = host_symbol(scope, argument);
    if (symbol && (symbol->type.kind == HOST_OTHER || symbol->type.kind == HOST_STRING))
        host_unseen_mention(symbol->name, argument->at, true);
    if (argument->kind == NODE_OPAQUE && argument->text[0] == '&')
        EACH (name, argument->names)
            if (!scope_find(scope, name))
                host_unseen_mention(name, argument->at, true);
}

void host_unseen_call(const Scope *scope, const Node *call) {
    const char *callee = location_root(call->kind == NODE_CALL ? call->a : call);
    if (callee && !scope_find(scope, callee))
        host_unseen_mention(callee, call->at, true);
    if (call->kind == NODE_CALL)
        EACH (argument, call->items)
            argument_note(scope, argument);
}
