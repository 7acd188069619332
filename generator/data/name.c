#include "data/name.h"

#include "analyse/typos.h"
#include "data/declaration.h"
#include "data/escape.h"
#include "data/guess.h"
#include "data/host_unseen.h"
#include "data/pass.h"
#include "data/temporary.h"
#include "data/throwing.h"

#include <string.h>

static const char *member_key(const Node *node) {
    return node->kind == NODE_MEMBER && node->b->kind == NODE_CONSTANT ? node->b->constant.string
                                                                       : NULL;
}

static const char *dotted_name(const Node *node) {
    if (node->kind == NODE_NAME)
        return node->name;
    const char *outer = member_key(node) ? dotted_name(node->a) : NULL;
    return outer ? string_format("%s.%s", outer, member_key(node)) : NULL;
}

static Slot *variable_find(const Scope *scope, const char *name, Location at) {
    if (scope->use != USE_SETTING)
        return scope_find(scope, name);
    const Datamodel *datamodel = scope->callbacks->datamodel_declaring(name, at);
    return datamodel ? datamodel_find(datamodel, name) : NULL;
}

Slot *name_slot(const Scope *scope, const Node *node) {
    if (node->kind == NODE_NAME)
        return variable_find(scope, node->name, node->at);
    const char *key = member_key(node), *outer = key ? dotted_name(node->a) : NULL;
    if (!outer)
        return NULL;
    if (string_equal(outer, "_data") && !scope_find(scope, outer))
        return scope->frame ? datamodel_find(scope->datamodel, key)
                            : variable_find(scope, key, node->at);
    const Datamodel *datamodel =
        scope->use == USE_SETTING ? scope->callbacks->datamodel_named(outer) : NULL;
    return datamodel ? datamodel_find(datamodel, key) : NULL;
}

bool name_is_system(const char *name) {
    return string_among(name, "_event _sessionid _name _ioprocessors");
}

const char *name_of_global(const Scope *scope, const Node *node) {
    const Node *root = node;
    for (; member_key(root); root = root->a)
        if (name_slot(scope, root))
            return NULL;
    if (root->kind != NODE_NAME || name_is_system(root->name) || name_slot(scope, root))
        return NULL;
    return dotted_name(node);
}

bool name_is_standard(const char *global) {
    return string_among(string_slice(global, strcspn(global, ".")),
                        "Array Boolean Date Error JSON Map Math Number Object RegExp Set String "
                        "console decodeURIComponent encodeURIComponent eval isFinite isNaN "
                        "parseFloat parseInt");
}

/* The rest of ECMAScript's globals, which lurch treats as the host's. */
static bool is_rare_standard(const char *name) {
    return string_among(name,
                        "AggregateError ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array "
                        "DataView EvalError FinalizationRegistry Float32Array Float64Array "
                        "Function Int16Array Int32Array Int8Array Intl Promise Proxy RangeError "
                        "ReferenceError Reflect SharedArrayBuffer Symbol SyntaxError TypeError "
                        "URIError Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap "
                        "WeakRef WeakSet decodeURI encodeURI escape unescape");
}

Value name_load(const Scope *scope, Slot *slot, const Node *node) {
    declaration_check_exists(scope, slot, node);
    return scope_load(scope, slot);
}

/* A member may be given in full, as `sensor.read`, or by its last part. */
bool name_is_volatile(const Scope *scope, const Node *node) {
    if (!pass.settings->volatiles.count)
        return false;
    const char *whole = dotted_name(node), *key = member_key(node);
    if (node->kind == NODE_OPAQUE)
        EACH (name, node->names)
            if (datamodel_is_volatile(scope->datamodel, name))
                return true;
    return (whole && datamodel_is_volatile(scope->datamodel, whole)) ||
           (key && datamodel_is_volatile(scope->datamodel, key));
}

static bool is_sure_to_exist(const Scope *scope, const char *name) {
    return name_is_standard(name) || is_rare_standard(name) || string_equal(name, "_data") ||
           datamodel_leaves_to_host(scope->datamodel, name);
}

typedef struct {
    const char *message; /* NULL if the name belongs to the host */
    const char *guess;   /* if it is only an error under a guess, what is guessed */
} NameError;

static NameError undeclared_error(const Scope *scope, const char *name) {
    const Datamodel *datamodel = scope->datamodel;
    NameError error = {0};
    if (is_sure_to_exist(scope, name) || scope_language(scope) != LANGUAGE_ECMASCRIPT ||
        datamodel->uses.script_is_missing || map_get(&datamodel->uses.mentioned, name) ||
        map_get(&datamodel->uses.set_by_script, name))
        return error;
    TABLE(const char *, near_names, UNTIL_RESTART);
    const char *meant =
        MEMOIZED(near_names, TEXT_KEY(name, datamodel), typo_of(name, datamodel->names));
    if (meant)
        error.message = string_format("'%s' is not declared; did you mean '%s'?", name, meant);
    else if (pass.settings->closed)
        error.message = string_format("'%s' is not declared", name);
    if (meant && datamodel->creates_variables && !pass.settings->closed)
        error.guess = string_format("'%s' is a slip for '%s'", name, meant);
    return error;
}

/* Raises the error, if there is one. False if the code that follows can still run. */
static bool error_throw(const Scope *scope, NameError error, Location at) {
    if (error.message)
        scope_throw_when(scope,
                         error.guess ? guess_truth(scope, node_unknown(error.guess, at))
                                     : expr_integer(1),
                         at, error.message);
    return error.message && !error.guess;
}

static Value setting_name_load(const Scope *scope, const Node *name) {
    const char *meant = typo_of(name->name, scope->datamodel->names);
    /* A callback's variable that is used before its line has a suffix from the parser. */
    const char *written = string_slice(name->name, strcspn(name->name, "#"));
    pass_defer_error(name->at,
                     string_format("no chart has data named '%s'%s", written,
                                   meant ? string_format("; did you mean '%s'?", meant) : ""));
    return value_unknown();
}

Value name_load_undeclared(const Scope *scope, const Node *name, bool may_be_missing) {
    Value value;
    Constant constant;
    const Value *temporary = temporary_find(scope, name->name);
    if (temporary)
        return *temporary;
    if (string_equal(name->name, "undefined"))
        return value_undefined();
    if (constant_named(name->name, &constant))
        return value_constant(constant);
    if (scope->callbacks->system_value(scope, name->name, &value))
        return value;
    if (scope->use == USE_SETTING)
        return setting_name_load(scope, name);
    host_unseen_mention(name->name, name->at, false);
    NameError error = undeclared_error(scope, name->name);
    if (may_be_missing)
        return error.message && !error.guess ? value_undefined() : value_unknown();
    if (error_throw(scope, error, name->at))
        return value_nothing();
    if (!is_sure_to_exist(scope, name->name) && scope_language(scope) != LANGUAGE_LUA)
        throwing_note(scope, name);
    return value_unknown();
}

void name_store_undeclared(const Scope *scope, const Node *name) {
    NameError error = name_is_system(name->name)
                          ? (NameError){.message = string_format("'%s' is read-only", name->name)}
                          : undeclared_error(scope, name->name);
    if (error_throw(scope, error, name->at))
        return;
    host_unseen_mention(name->name, name->at, true);
    pass_skipped(name->at, string_format("assignment to the host's %s", name->name));
    scope_act_on_host(scope);
}

void name_escape_mentions(const Scope *scope, const Node *opaque, bool assigned) {
    bool passes_locals = opaque_reaches_globals(opaque);
    if (scope_language(scope) == LANGUAGE_ECMASCRIPT && opaque_may_write_any(opaque, scope->frame))
        escape_variables(scope->datamodel);
    escape_note_calls(opaque);
    EACH (name, opaque->names) {
        escape_slot(scope_find(scope, name), assigned);
        if (!scope_find(scope, name))
            host_unseen_mention(name, opaque->at, assigned);
        if (passes_locals)
            escape_slot(datamodel_find(scope->datamodel, name), assigned);
    }
}

void name_escape_code(const Scope *scope, Node *code) {
    escape_code(scope->datamodel, scope->locals, code);
}
