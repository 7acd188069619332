/* Logs often hold values that lurch cannot compute but that are plainly harmless, such as
 * `list.join(', ').trim()` or `new Date().getTime()`. An unknown value has no type, so the form of
 * the expression is used to tell what kind of value it gives. */
#include "data/throwing.h"

#include "base/pointer_map.h"
#include "data/guess.h"
#include "data/name.h"
#include "data/object.h"
#include "data/pass.h"

#include <string.h>

typedef LIST(const Node *) Noted;

static Noted *noted(void) {
    TABLE(Noted, table, ONE_PASS);
    return ONLY_RECORD(table);
}

void throwing_guess(const Scope *scope, const Node *node) {
    if (!scope->handler || !scope->handler->catches)
        return;
    const char *text = string_format("%s throws", node->text);
    scope_throw_when(scope, guess_among(scope, node->at, text, string_words("false true")),
                     node->at, text);
}

void throwing_note(const Scope *scope, const Node *node) {
    throwing_guess(scope, node);
    if (scope->use != USE_SETTING && scope_language(scope) != LANGUAGE_CPLUSPLUS)
        PUSH(*noted(), node);
}

static bool method_gives_string(const char *name) {
    return string_among(name, "charAt slice substr substring toLowerCase toUpperCase trim trimEnd "
                              "trimStart");
}

bool string_method_is_total(const char *name) {
    return method_gives_string(name) ||
           string_among(name, "at charCodeAt codePointAt concat endsWith includes indexOf "
                              "lastIndexOf replace replaceAll split startsWith valueOf");
}

typedef enum { FORM_ANY, FORM_PRESENT, FORM_STRING, FORM_ARRAY } Form;

static Form form_of(const Scope *scope, const Node *node);

/* `new Date()`, perhaps with a method that reads it, which the parser leaves opaque as a whole. */
static bool reads_clock(const Node *opaque) {
    static const char NOW[] = "new Date()";
    return string_starts(opaque->text, NOW) &&
           (!opaque->text[strlen(NOW)] ||
            string_among(opaque->text + strlen(NOW),
                         ".getDate() .getDay() .getFullYear() .getHours() .getMilliseconds() "
                         ".getMinutes() .getMonth() .getSeconds() .getTime() .toISOString() "
                         ".toString() .valueOf()"));
}

static Form call_form(const Scope *scope, const Node *call) {
    const char *global = name_of_global(scope, call->a), *method = node_method_name(call);
    if (string_among(global, "Object.entries Object.keys Object.values"))
        return FORM_ARRAY;
    if (string_among(global, "Date String") || string_among(method, "join toFixed toString"))
        return FORM_STRING;
    if (string_equal(method, "split"))
        return FORM_ARRAY;
    return method_gives_string(method) && form_of(scope, call->a->a) == FORM_STRING ? FORM_STRING
                                                                                    : FORM_ANY;
}

/* FORM_PRESENT is any value but null and undefined. */
static Form form_of(const Scope *scope, const Node *node) {
    if (node->kind == NODE_OPAQUE)
        return reads_clock(node) ? FORM_PRESENT : FORM_ANY;
    if (node->kind == NODE_CALL)
        return call_form(scope, node);
    if (node->kind != NODE_BINARY || node->op >= OPERATOR_AND)
        return node_string(node) ? FORM_STRING : FORM_ANY;
    bool joins = node->op == OPERATOR_ADD &&
                 (form_of(scope, node->b) == FORM_STRING || form_of(scope, node->a) == FORM_STRING);
    return joins ? FORM_STRING : FORM_PRESENT;
}

/* Whether a global itself exists is settled where its name is read. */
void throwing_note_member(const Scope *scope, const Node *member) {
    bool is_global = member->a->kind == NODE_NAME && !name_slot(scope, member->a);
    if (!is_global && form_of(scope, member->a) == FORM_ANY)
        throwing_note(scope, member);
}

static bool method_is_total(Form form, const char *name) {
    switch (form) {
    case FORM_STRING: return string_method_is_total(name);
    case FORM_ARRAY: return string_among(name, "concat includes indexOf join slice toString");
    case FORM_ANY:
    case FORM_PRESENT: break;
    }
    return false;
}

void throwing_note_method(const Scope *scope, const Node *call) {
    if (!method_is_total(form_of(scope, call->a->a), node_method_name(call)))
        throwing_note(scope, call);
}

enum { UNSEEN, ON_PATH, FINISHED };

/* Whether an object of the type may contain itself, by a depth-first search. */
static bool may_be_cyclic(Type type, PointerMap *marks) {
    Objects objects = type_objects(type);
    EACH (object, objects) {
        int mark = pointer_map_get(marks, object);
        if (mark == ON_PATH)
            return true;
        if (mark == FINISHED)
            continue;
        *pointer_map_slot(marks, object) = ON_PATH;
        if (object->elements && may_be_cyclic(object->elements->type, marks))
            return true;
        EACH (key, object->keys)
            if (may_be_cyclic(object_find(object, key)->type, marks))
                return true;
        *pointer_map_slot(marks, object) = FINISHED;
    }
    return false;
}

static bool standard_is_total(const char *name, Values arguments) {
    Type first = arguments.count ? arguments.items[0].type : (Type){0};
    if (string_equal(name, "JSON.stringify"))
        return !may_be_cyclic(first, &(PointerMap){0}) &&
               (arguments.count < 2 || type_only(arguments.items[1].type, ATOM_PRIMITIVE));
    if (string_among(name, "Object.entries Object.keys Object.values"))
        return arguments.count && !first.unknown;
    return constant_function_exists(name) ||
           string_among(name, "Array.isArray Array.of Date Date.now Date.parse Date.UTC Error "
                              "Math.random Object.is");
}

void throwing_note_standard(const Scope *scope, const Node *call, const char *name,
                            Values arguments) {
    if (!standard_is_total(name, arguments))
        throwing_note(scope, call);
}

void throwing_note_opaque(const Scope *scope, const Node *opaque) {
    if (!reads_clock(opaque))
        throwing_note(scope, opaque);
}

/* Says whether the line was listed before. */
static bool line_list(Location at) {
    TABLE(int, times_listed, ONE_PASS);
    return (*RECORD(times_listed, ((Key){.at = {at.source, at.line, 0}})))++ > 0;
}

void throwing_describe(void) {
    EACH (remark, pass.model->guessed)
        line_list(remark.at);
    EACH (remark, pass.model->skipped)
        line_list(remark.at);
    EACH (node, *noted())
        if (!line_list(node->at))
            pass_skipped(node->at, string_format("the error that %s may raise", node->text));
}
