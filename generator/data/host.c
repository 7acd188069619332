/* A value passes between a chart and the C as one number. A string passes as its place in a table,
 * which holds the chart's strings that reach the C, and the C's literals if it can return one.
 *
 * The C cannot be given a guess, as its data would then be wrong from there on. So an argument that
 * lurch does not know is the user's mistake. */
#include "data/host.h"

#include "data/evaluate.h"
#include "data/field.h"
#include "data/guess.h"
#include "data/host_unseen.h"
#include "data/name.h"
#include "data/number.h"
#include "data/observation.h"
#include "data/pass.h"
#include "data/temporary.h"
#include "model/lookup.h"

const HostSymbol *host_find(const char *name, Location at) {
    HostCode *code = pass.settings->code;
    return code ? code->find(code, name, at) : NULL;
}

const HostSymbol *host_symbol(const Scope *scope, const Node *node) {
    const char *name =
        pass.settings->code && scope->use != USE_DATA ? name_of_global(scope, node) : NULL;
    return name && !temporary_find(scope, name) ? host_find(name, node->at) : NULL;
}

/* ---- The model's part. */

static Names *strings_passed(void) {
    TABLE(Names, strings, UNTIL_RESTART);
    return ONLY_RECORD(strings);
}

static int string_place(const char *string) {
    Names *strings = strings_passed();
    EACH (known, *strings)
        if (string_equal(known, string))
            return known_at;
    PUSH(*strings, string_copy(string));
    pass.learned = true;
    return strings->count - 1;
}

static ModelHost *model_host(Location at) {
    static const char *const CUTS[LURCH_HOST_CUTS] = {
        [LURCH_CUT_DRAWS] = "one call of the C uses lurch_any() more than 256 times",
        [LURCH_CUT_NUMBER] = "the C gives an integer of more than 53 bits",
        [LURCH_CUT_STRING] = "the C gives a string that is no literal of its own or the chart's",
        [LURCH_CUT_EVENT] = "one call of the C sends over 256 events, or a name that is no literal",
        [LURCH_CUT_POINTER] = "the C keeps a pointer at an address that is not aligned for one"};
    if (pass.model->host)
        return pass.model->host;
    ModelHost *host = pass.model->host = NEW(ModelHost);
    host->data = pass_variable("static data", ROLE_DATA, INT32_MIN, INT32_MAX);
    host->data->length = 1;
    host->strings = *strings_passed(); /* which the last pass does not change */
    host->choice = pass_choice((Choice){.kind = LURCH_CHOICE_DETAIL,
                                        .chance = pass.settings->code->draws,
                                        .name = "lurch_any",
                                        .text = "lurch_any",
                                        .at = at,
                                        .is_any = true});
    for (int cut = 0; cut < LURCH_HOST_CUTS; cut++)
        host->cuts[cut] = pass_cut(at, CUTS[cut]);
    return host;
}

/* ---- From the chart to the C. */

static Expr *string_pass(Value value) {
    Lookup places = {0};
    EACH (tag, value.type.tags) {
        const Atom *atom = atom_get(tag);
        int place = atom->kind == ATOM_STRING ? string_place(atom->constant.string) : -1;
        PUSH(places, (LookupRow){tag, expr_integer(place)});
    }
    return lookup_expr(pass.model, value.tag, places);
}

/* Appends the letter for the value's kind. null and undefined pass as 0, or as a null pointer. */
static Expr *value_pass(Value value, const Node *node, Text *letters) {
    fields_note_other_use(value, node->at);
    if (type_only(value.type, ATOM_NULLISH) || (!value.type.unknown && type_is_empty(value.type))) {
        text_print(letters, "%c", PASS_NULL);
        return expr_integer(0);
    }
    if (type_only(value.type, ATOM_STRING | ATOM_NULLISH)) {
        text_print(letters, "%c", PASS_STRING);
        return string_pass(value);
    }
    if (type_only(value.type, ATOM_NUMERIC | ATOM_NULLISH)) {
        Numeric numeric = number_of(value);
        text_print(letters, "%c", numeric.number->real ? PASS_REAL : PASS_INTEGER);
        return expr_select(numeric.is_nan, expr_integer(0), numeric.number);
    }
    pass_defer_error(
        node->at,
        value.type.unknown
            ? string_format("the C cannot be given '%s', because its value is unknown to lurch; "
                            "define what it reads in the C, or list the values of a field, as in "
                            "`input EVENT FIELD=0..9`",
                            node->text)
            : string_format("the C cannot be given '%s', because it is not always a number or a "
                            "boolean, nor always a string",
                            node->text));
    text_print(letters, "%c", PASS_NULL);
    return expr_integer(0);
}

/* Adds the site, and returns its EXPR_HOST. `nodes` say what each of the arguments is. */
static Expr *site_add(const Scope *scope, HostSite site, Values arguments, Node *const *nodes) {
    ModelHost *host = model_host(site.at);
    int number = host->sites.count;
    Expr *call = expr_host(number, expr_element(host->data, expr_integer(0)), NULL);
    Text letters = {0};
    EACH (argument, arguments)
        call = expr_host(number, call, value_pass(argument, nodes[argument_at], &letters));
    site.arguments = text_string(&letters);
    site.fault = pass_fault((Fault){.rule = LURCH_HOST_FAULT,
                                    .at = site.at,
                                    .message = string_format("it happens in %s", site.text),
                                    .state = scope->use == USE_SETTING ? NONE : scope->state});
    PUSH(host->sites, site);
    return call;
}

/* ---- From the C to the chart. */

/* Runs the call, except in a setting, and returns its result, which is a real unless there is a
 * range. */
static Expr *site_run(const Scope *scope, Expr *call, HostType type) {
    bool real = host_type_is_real(type), has_result = type.kind > HOST_VOID;
    if (scope->use == USE_SETTING) {
        pass.model->host->in_settings = true;
        return real ? call : expr_within(call, type.low, type.high);
    }
    Stmt *stmt = code_add(scope->code, STMT_HOST);
    stmt->value = call;
    if (!has_result)
        return NULL;
    stmt->variable = pass_variable("result", ROLE_SCRATCH, type.low, type.high);
    stmt->variable->real = real;
    return expr_variable(stmt->variable);
}

static Value string_take(const Scope *scope, Expr *call) {
    Values strings = {0};
    EACH (literal, pass.settings->code->strings)
        string_place(literal);
    PUSH(strings, value_constant((Constant){.kind = CONSTANT_NULL}));
    EACH (string, *strings_passed())
        PUSH(strings, value_string(string));
    Expr *place = site_run(scope, call, (HostType){HOST_INTEGER, -1, strings.count - 1});
    return value_by_key(expr_plus(place, 1), NULL, strings);
}

static Value result_take(const Scope *scope, Expr *call, HostType type) {
    if (type.kind == HOST_STRING)
        return string_take(scope, call);
    Expr *result = site_run(scope, call, type);
    return type.kind == HOST_OTHER     ? value_unknown()
           : type.kind == HOST_VOID    ? value_undefined()
           : type.kind == HOST_BOOLEAN ? value_boolean(result)
                                       : value_number(result);
}

static Procedure *delivery_build(const Scope *scope, const Node *call) {
    Names events = pass.settings->code->events;
    HostSite site = {SITE_SENT, .at = call->at, .text = "the events that it sent"};
    Code code = {0};
    Stmt *loop = stmt_open(STMT_LOOP);
    Scope lap = scope_loop(scope, loop);
    Expr *next = site_run(&lap, site_add(&lap, site, (Values){0}, NULL),
                          (HostType){HOST_INTEGER, -1, events.count});
    code_leave_when(lap.code, expr_is(next, -1), loop);
    Stmt *by_event = stmt_switch(next);
    EACH (event, events) {
        Scope branch = scope_case(&lap, by_event, event_at);
        observation_add(branch.code, (Observation){OBSERVED_POST, call->at, .name = event},
                        (Values){0});
        scope->callbacks->send_for_c(&branch, event, call->at);
    }
    code_close(lap.code, by_event);
    code_close(&code, loop);
    return model_add_procedure(pass.model, "deliver what the C sent", (Location){0}, code);
}

/* Nothing says which functions send, so any call may. */
static void events_deliver(const Scope *scope, const Node *call) {
    if (pass.settings->semantics != SEMANTICS_SCXML)
        fail_at(call->at, "lurch_send() needs `semantics scxml`, since the other semantics have no "
                          "queues");
    code_call(scope->code, delivery_build(scope, call));
}

/* What is guessed about the rest of the host may depend on the C's data. */
static void change_note(const Scope *scope) {
    scope->try_block->runs_c = true;
    if (scope->use != USE_GUARD)
        guesses_forget(scope->code);
}

Value host_load(const Scope *scope, const Node *node, const HostSymbol *symbol) {
    if (symbol->sort == HOST_CONSTANT)
        return symbol->string ? value_string(symbol->string)
               : symbol->type.kind == HOST_BOOLEAN
                   ? value_constant(constant_boolean(symbol->number != 0))
                   : value_constant(constant_number(symbol->number));
    host_unseen_mention(symbol->name, node->at, false); /* whoever gets a function may call it */
    if (symbol->sort == HOST_FUNCTION || symbol->type.kind == HOST_OTHER)
        return value_unknown();
    HostSite site = {SITE_READ, symbol, .at = node->at, .text = node->text};
    return result_take(scope, site_add(scope, site, (Values){0}, NULL), symbol->type);
}

void host_store(const Scope *scope, const Node *node, const HostSymbol *symbol, Value value) {
    if (symbol->sort != HOST_VARIABLE)
        fail_at(node->at, "'%s' is a %s of the C, and cannot be assigned", symbol->name,
                symbol->sort == HOST_CONSTANT ? "constant" : "function");
    Node *given = node_unknown(string_format("what is assigned to %s", node->text), node->at);
    HostSite site = {SITE_WRITE, symbol, .at = node->at, .text = node->text};
    site_run(scope, site_add(scope, site, (Values){&value, 1, 1}, &given),
             (HostType){.kind = HOST_VOID});
    change_note(scope);
}

static void arity_check(const Node *call, const HostSymbol *symbol) {
    int count = call->items.count;
    if (symbol->sort != HOST_FUNCTION)
        fail_at(call->at,
                "'%s' is not a function of the C that takes up to %d numbers, booleans or strings",
                symbol->name, MOST_HOST_ARGUMENTS);
    if (count > MOST_HOST_ARGUMENTS || !(symbol->arities >> count & 1))
        fail_at(call->at, "the C's '%s' takes %d argument%s, and is given %d", symbol->name,
                __builtin_ctz(symbol->arities), __builtin_ctz(symbol->arities) == 1 ? "" : "s",
                count);
}

Value host_function_call(Scope *scope, const Node *call, const HostSymbol *symbol) {
    arity_check(call, symbol);
    const Scope *caller = scope;
    scope = scope_for_effects(scope);
    Values arguments = evaluate_all(scope, call->items);
    HostSite site = {SITE_CALL, symbol, .at = call->at, .text = call->text};
    if (scope->use == USE_ACTION)
        pass_tell(scope->code, (Telling){string_format("calls %s", call->text), .claim = NONE});
    scope->callbacks->note_call(scope, call, &arguments);
    scope->try_block->noted = call;
    Value result =
        result_take(scope, site_add(scope, site, arguments, call->items.items), symbol->type);
    if (scope->use == USE_SETTING)
        return result;
    observation_add_call(caller, call, &arguments, &result);
    change_note(scope);
    if (pass.settings->code->sends)
        events_deliver(scope, call);
    return result;
}
