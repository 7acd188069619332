#include "lower/events/happening.h"

#include "data/evaluate.h"
#include "data/guess.h"
#include "data/pass.h"
#include "lower/events/chart_scope.h"
#include "lower/structure/configuration.h"
#include "read/spelling.h"

#include <string.h>

typedef struct {
    Happenings happenings;
    MomentLowering *lower;
    void *data;
} Listener;

typedef LIST(Listener) Listeners;

/* What a happening's name stands for. */
typedef struct {
    Instance *owner;
    const State *state;
    bool occurs; /* somewhere in the code */
} Subject;

static Listeners *listeners(void) {
    TABLE(Listeners, all, ONE_PASS);
    return ONLY_RECORD(all);
}

static Subject *subject_of(const Happening *happening) {
    TABLE(Subject, subjects, ONE_PASS);
    return RECORD(subjects, ((Key){.at = happening->at, .text = happening->name}));
}

static bool is_about_state(HappeningKind kind) {
    return kind == HAPPENING_ENTERED || kind == HAPPENING_LEFT;
}

void listener_add(Happenings happenings, MomentLowering *lower, void *data) {
    Listeners *all = listeners();
    PUSH(*all, (Listener){happenings, lower, data});
    EACH (happening, happenings) {
        Subject *subject = subject_of(&happening);
        if (!is_about_state(happening.kind))
            continue;
        subject->state = setting_state_find(happening.name, happening.at, &subject->owner);
        if (subject->state && state_is_history(subject->state))
            fail_at(happening.at, "'%s' is a history, which is never active; name its parent",
                    happening.name);
    }
}

/* ---- Matching. */

static bool name_matches(const Happening *happening, const Instance *instance, const char *name) {
    const char *own = instance && charts.instances.count > 1
                          ? instance_unqualify(instance, happening->name)
                          : NULL;
    bool (*matches)(const char *, const char *) =
        happening->kind == HAPPENING_CALLED ? callee_matches : descriptor_matches;
    return matches(happening->name, name) || (own && matches(own, name));
}

static Expr *guess(const Occurrence *occurrence, const char *text) {
    return guess_truth(occurrence->scope, node_unknown(text, occurrence->written->at));
}

static Expr *argument_matches(const Occurrence *occurrence, int place, Constant wanted) {
    const Values *arguments = occurrence->arguments;
    Value given = !arguments                 ? value_unknown()
                  : place < arguments->count ? arguments->items[place]
                                             : value_undefined();
    Value same = evaluate_operator(occurrence->scope, OPERATOR_SAME, given, value_constant(wanted),
                                   occurrence->written->at);
    return same.type.unknown
               ? guess(occurrence, string_format("argument %d of %s is %s", place + 1,
                                                 occurrence->written->text, constant_show(wanted)))
               : value_truth(same);
}

static Expr *happening_matches(const Happening *happening, const Occurrence *occurrence) {
    Subject *subject = subject_of(happening);
    const char *name = occurrence->event ? occurrence->event->name : occurrence->name;
    if (happening->kind != occurrence->kind)
        return expr_integer(0);
    if (is_about_state(happening->kind))
        return expr_integer(subject->owner == occurrence->instance &&
                            subject->state == occurrence->state);
    if (name && !name_matches(happening, occurrence->instance, name))
        return expr_integer(0);
    subject->occurs = true;
    if (!name)
        return guess(occurrence,
                     string_format("%s is '%s'", occurrence->written->text, happening->name));
    Expr *truth = expr_integer(1);
    EACH (value, happening->values)
        truth = expr_and(truth, argument_matches(occurrence, value_at, value));
    return truth;
}

void happening_occur(Code *code, Occurrence occurrence) {
    EACH (listener, *listeners()) {
        Moment moment = {MOMENT_HAPPENING, &occurrence, {0}};
        Code body = {0};
        for (int i = 0; i < listener.happenings.count; i++) {
            const Happening *happening = &listener.happenings.items[i];
            Expr *truth = happening_matches(happening, &occurrence);
            if (!expr_always(truth, 0))
                PUSH(moment.matches, (Match){happening, truth});
        }
        if (moment.matches.count)
            listener.lower(&body, &moment, listener.data);
        code_when(code, moment_has(&moment, listener.happenings), body);
    }
}

Expr *moment_has(const Moment *moment, Happenings happenings) {
    Exprs truths = {0};
    EACH (match, moment->matches)
        EACH (happening, happenings)
            if (match.happening->call == happening.call)
                PUSH(truths, match.truth);
    return expr_any(truths);
}

const char *moment_spell(const Moment *moment) {
    Names texts = {0};
    EACH (match, moment->matches)
        names_add(&texts, match.happening->call->text);
    return names_join(texts, " or ");
}

bool happening_is_named(HappeningKind kind, const Event *event) {
    EACH (listener, *listeners())
        EACH (happening, listener.happenings)
            if (happening.kind == kind &&
                (!event || name_matches(&happening, event->recipient, event->name)))
                return true;
    return false;
}

/* ---- The ends of steps. */

static Code listeners_lower(MomentKind kind) {
    Code code = {0};
    EACH (listener, *listeners())
        listener.lower(&code, &(Moment){.kind = kind}, listener.data);
    return code;
}

/* The data of a system is whole only once all its charts have started. */
static Expr *all_have_started(void) {
    Expr *started = expr_integer(1);
    for (int i = 0; i < charts.top_count && charts.top_count > 1; i++)
        started = expr_and(started, instance_has_started(charts.instances.items[i]));
    return started;
}

void listeners_end_steps(void) {
    Model *model = pass.model;
    Code between = {0}, body = {0};
    code_when(&between, all_have_started(), listeners_lower(MOMENT_MICROSTEP));
    code_if(&body, model->stable, listeners_lower(MOMENT_STABLE), between);
    Procedure *check = model_add_procedure(model, "check requirements", (Location){0}, body);
    code_call(&model->start, check);
    if (model->microstep.first)
        code_call(&model->microstep, check);
    EACH (move, model->moves)
        if (move.kind != LURCH_MOVE_WAIT && move.kind != LURCH_MOVE_PASS)
            code_call(&model->moves.items[move_at].body, check);
}

/* ---- Calls, and happenings within conditions. */

Expr *happening_truth(const Scope *scope, const Node *call) {
    if (!node_is_happening(call))
        return NULL;
    const Moment *moment = scope->context->moment;
    return moment ? moment_has(moment, (Happenings){&(Happening){.call = call}, 1, 1})
                  : expr_integer(0);
}

static const char *callee_text(const Node *call) {
    if (call->kind == NODE_OPAQUE) /* a custom action, whose text is `<name>` */
        return string_slice(call->text + 1, strlen(call->text) - 2);
    const Node *callee = call->kind == NODE_CALL ? call->a : call;
    return callee->kind == NODE_MEMBER && callee_name(callee) && strchr(callee->text, '[')
               ? string_format("%s.%s", callee->a->text, callee_name(callee))
               : callee->text;
}

void happening_note_call(const Scope *scope, const Node *call, const Values *arguments) {
    if (scope->use == USE_SETTING || !happening_is_named(HAPPENING_CALLED, NULL))
        return;
    Scope copy = *scope;
    happening_occur(scope->code, (Occurrence){HAPPENING_CALLED, scope->context->instance,
                                              .name = callee_text(call), call, arguments,
                                              .scope = scope_for_effects(&copy)});
}

bool happening_tests_arguments(const Node *call) {
    EACH (listener, *listeners())
        EACH (happening, listener.happenings)
            for (int i = 0; happening.values.count && i < charts.instances.count; i++)
                if (name_matches(&happening, charts.instances.items[i], callee_text(call)))
                    return true;
    return false;
}

/* ---- Names that the charts do not have. Code that can never run is not lowered, but its names
 * count. */

typedef struct {
    HappeningKind kind;
    Names names;
} Vocabulary;

static void action_names_add(Action *action, void *context) {
    Vocabulary *vocabulary = context;
    const char *sent =
        action->kind == ACTION_RAISE ? action->event : node_string(action->send.event);
    if (vocabulary->kind == HAPPENING_CALLED && action->kind == ACTION_CUSTOM)
        PUSH(vocabulary->names, callee_text(action->value));
    bool is_for_itself = !action->send.target;
    if (sent && (vocabulary->kind == HAPPENING_SENT ||
                 (vocabulary->kind != HAPPENING_CALLED && is_for_itself)))
        PUSH(vocabulary->names, sent);
}

static Names names_of(const Instance *instance, HappeningKind kind) {
    Vocabulary vocabulary = {kind, {0}};
    const ChartNames *uses = &instance->datamodel->uses;
    EACH (state, instance->chart->states)
        state_walk(state, action_names_add, &vocabulary);
    if (kind == HAPPENING_CALLED)
        EACH (name, uses->called)
            PUSH(vocabulary.names, name);
    if (kind != HAPPENING_GOT && kind != HAPPENING_DROPPED)
        return vocabulary.names;
    EACH (transition, instance->chart->transitions)
        EACH (descriptor, transition->events)
            PUSH(vocabulary.names, descriptor);
    Names errors = string_words("error.execution error.communication error.platform");
    EACH (error, errors)
        PUSH(vocabulary.names, error);
    return vocabulary.names;
}

static bool is_known(const Happening *happening, Names *names) {
    bool known = false;
    EACH (instance, charts.instances) {
        Names own = names_of(instance, happening->kind);
        known |= happening->kind == HAPPENING_CALLED &&
                 map_get(&instance->datamodel->uses.mentioned, happening->name);
        EACH (name, own) {
            known |= name_matches(happening, instance, name);
            PUSH(*names, name);
        }
    }
    return known;
}

/* A remark for a name that the charts have, but for another kind of happening; or "". */
static const char *other_kind_hint(Happening happening) {
    static const char *const USES[] = {[HAPPENING_GOT] = "; it is awaited, as for Got()",
                                       [HAPPENING_SENT] = "; it is sent, as for Sent()",
                                       [HAPPENING_CALLED] = "; it is a function that is called"};
    for (int kind = 0; kind < COUNT_OF(USES); kind++) {
        happening.kind = (HappeningKind)kind;
        if (USES[kind] && is_known(&happening, &(Names){0}))
            return USES[kind];
    }
    return "";
}

void happening_check_name(const Happening *happening) {
    static const char *const LACKS[] = {[HAPPENING_GOT] = "takes an event",
                                        [HAPPENING_DROPPED] = "takes an event",
                                        [HAPPENING_SENT] = "sends or raises an event",
                                        [HAPPENING_CALLED] = "calls a function"};
    Names names = {0};
    if (is_about_state(happening->kind) || subject_of(happening)->occurs ||
        is_known(happening, &names))
        return;
    const char *hint = other_kind_hint(*happening);
    fail_at(happening->at, "no chart %s named '%s'%s", LACKS[happening->kind], happening->name,
            *hint ? hint : spelling_hint(happening->name, names));
}
