/* Each kind of suggestion is a pattern in a state: its name, what it does on entry, and the inputs
 * that it awaits. A pattern is tried on the states in document order, until it has given its share
 * of the lines. These are guesses at what the author meant, so a line may well turn out broken. */
#include "drive/suggest.h"

#include "analyse/names.h"
#include "data/pass.h"
#include "drive/name_words.h"
#include "lower/events/input_setting.h"
#include "read/duration.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const Model *model;
    const Instance *instance; /* whose states are being tried */
    Map inputs;               /* by `CHART EVENT` */
    Map sent_to_charts;       /* the names of events that do not go to the host */
    Map replied;              /* the requests and answers in the `reply` lines so far */
} Survey;

/* Gives NOTHING where the state does not fit. */
typedef Suggestion Pattern(Survey *survey, const State *state);

static const Suggestion NOTHING = {0};

static const char *state_name(const Survey *survey, const State *state) {
    return setting_quote(instance_qualify(survey->instance, state->id));
}

static const char *input_key(const Instance *instance, const char *event) {
    return string_format("%s %s", instance->name, event);
}

/* Whether it can stand in a `fair` or a `reply` line without quotes. */
static bool is_plain(const char *name) {
    for (const char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("._-", *at))
            return false;
    return *name != '\0';
}

static bool is_input(const Survey *survey, const char *event) {
    return is_plain(event) && map_get(&survey->inputs, input_key(survey->instance, event));
}

static Names inputs_awaited(const Survey *survey, const State *state) {
    Names events = {0};
    EACH (transition, state->transitions)
        EACH (event, transition->events)
            if (is_input(survey, event))
                names_add(&events, event);
    return events;
}

/* Whether the chart can still be in the state when it is stable. */
static bool can_rest_in(const State *state) {
    EACH (transition, state->transitions)
        if (!transition->events.count && !transition->condition && transition->targets.count)
            return false;
    return state->parent && !state_is_history(state);
}

static bool is_within(const State *state, const State *outer) {
    return state == outer || state_inside(state, outer);
}

/* Whether entering `outer` with no target inside it enters the state. */
static bool is_default_of(const Survey *survey, const State *state, const State *outer) {
    while (state != outer && state->parent &&
           survey->model->states.items[state_index(survey->instance, state)].initial)
        state = state->parent;
    return state == outer;
}

static bool is_returned_to(const Survey *survey, const State *state) {
    EACH (transition, survey->instance->chart->transitions)
        EACH (target, transition->targets)
            if (transition->source != state && is_default_of(survey, state, target))
                return true;
    return false;
}

static Suggestion way_home(Survey *survey, const State *state) {
    if (state->kind != STATE_ATOMIC || !can_rest_in(state) || !state->transitions.count)
        return NOTHING;
    bool is_home = is_default_of(survey, state, survey->instance->chart->root) ||
                   name_means(state->id, MEANS_REST);
    if (!is_home || !is_returned_to(survey, state))
        return NOTHING;
    const char *name = state_name(survey, state);
    return (Suggestion){string_format("There is always a way back to %s.", name),
                        string_format("recoverable In(%s)", name)};
}

static Suggestion can_finish(Survey *survey, const State *state) {
    if (state->kind != STATE_FINAL || name_means(state->id, MEANS_FAILURE))
        return NOTHING;
    const char *name = state_name(survey, state);
    return (Suggestion){string_format("Some run ends in %s. The report shows one.", name),
                        string_format("reachable Entered(%s)", name)};
}

static Suggestion never_fails(Survey *survey, const State *state) {
    if (state->children.count || !name_means(state->id, MEANS_FAILURE))
        return NOTHING;
    const char *name = state_name(survey, state);
    return (Suggestion){string_format("Nothing leads to %s, even for a moment.", name),
                        string_format("never Entered(%s)", name)};
}

/* Those that run each time, which leaves out any inside an <if> or a <foreach>. */
static Block entry_actions(const State *state) {
    Block actions = {0};
    EACH (block, state->on_entry)
        EACH (action, block)
            PUSH(actions, action);
    return actions;
}

/* Whether the state takes the event whatever its guards say, and each time leaves for elsewhere. */
static bool is_left_on(const State *state, const char *event) {
    EACH (transition, state->transitions) {
        if (!transition_matches(transition, event))
            continue;
        if (!transition->targets.count || is_within(transition->targets.items[0], state))
            return false;
        if (!transition->condition)
            return true;
    }
    return false;
}

/* Whether a transition of its own enters it again, and so starts its timer anew. */
static bool restarts_itself(const State *state) {
    EACH (transition, state->transitions)
        EACH (target, transition->targets)
            if (target == state)
                return true;
    return false;
}

static Suggestion times_out(Survey *survey, const State *state) {
    Block actions = entry_actions(state);
    EACH (action, actions) {
        const char *event = node_string(action->send.event);
        const char *delay = node_string(action->send.delay);
        double milliseconds;
        if (!event || !delay || action->send.target || !duration_parse(delay, &milliseconds) ||
            milliseconds <= 0 || !is_left_on(state, event) || restarts_itself(state))
            continue;
        const char *name = state_name(survey, state);
        return (Suggestion){
            string_format("%s is left in time, as its timer %s intends.", name,
                          setting_quote(event)),
            string_format("leads-to In(%s) ~> !In(%s) within %s", name, name, delay)};
    }
    return NOTHING;
}

static Suggestion abort_is_heard(Survey *survey, const State *state) {
    EACH (transition, state->transitions)
        EACH (event, transition->events) {
            const State *target = transition->targets.count ? transition->targets.items[0] : NULL;
            if (!target || !can_rest_in(target) || !name_means(event, MEANS_ABORT) ||
                !is_input(survey, event))
                continue;
            const char *name = state_name(survey, target), *quoted = setting_quote(event);
            return (Suggestion){
                string_format("%s is never ignored, except in %s, where it leads.", quoted, name),
                string_format("never Dropped(%s) && !In(%s)", quoted, name)};
        }
    return NOTHING;
}

/* Adds to a list of Names each function of a <script> whose call is a statement by itself. */
static void calls_gather(Action *action, void *calls) {
    if (action->kind != ACTION_SCRIPT || action->value->kind != NODE_BLOCK)
        return;
    EACH (statement, action->value->items)
        if (statement->kind == NODE_CALL && callee_name(statement->a) &&
            is_plain(statement->a->text))
            PUSH(*(Names *)calls, statement->a->text);
}

/* The first call in the chart that seems to use what `opening` opens, or NULL. */
static const char *use_find(const Chart *chart, const char *opening) {
    Names calls = {0};
    EACH (state, chart->states)
        state_walk(state, calls_gather, &calls);
    EACH (call, calls)
        if (names_share_subject(call, opening) && !name_means(call, MEANS_OPENING) &&
            !name_means(call, MEANS_CLOSING))
            return call;
    return NULL;
}

static Suggestion opens_before_use(Survey *survey, const State *state) {
    Names calls = {0};
    state_walk(state, calls_gather, &calls);
    EACH (opening, calls) {
        const char *use =
            name_means(opening, MEANS_OPENING) ? use_find(survey->instance->chart, opening) : NULL;
        if (use)
            return (Suggestion){
                string_format("%s() is not called before %s().", use, opening),
                string_format("never Called('%s') until Called('%s')", use, opening)};
    }
    return NOTHING;
}

/* What entering the state asks of the host, as `reply` spells it: an event, or a call `name()`. */
static Names requests_of(const Survey *survey, const State *state) {
    Names requests = {0}, calls = {0};
    Block actions = entry_actions(state);
    EACH (action, actions) {
        const char *event = node_string(action->send.event);
        if (event && is_plain(event) && !action->send.delay &&
            !map_get(&survey->sent_to_charts, event))
            PUSH(requests, event);
        calls_gather(action, &calls);
    }
    EACH (call, calls)
        PUSH(requests, string_format("%s()", call));
    return requests;
}

/* `reply` keeps an answer from arriving unasked, which would strand a state that does not ask. */
static bool is_always_asked_for(const Survey *survey, const char *answer, const char *request) {
    EACH (transition, survey->instance->chart->transitions)
        if (names_contain(transition->events, answer) &&
            !names_contain(requests_of(survey, transition->source), request))
            return false;
    return true;
}

/* Most calls expect no answer, so one counts as a request only if an input has its subject.
 * `alone` says that the state awaits no other input. */
static bool reads_like_answer(const char *event, const char *request, bool alone) {
    if (string_equal(event, request) || name_means(event, MEANS_ABORT))
        return false;
    bool is_call = strchr(request, '(') != NULL;
    bool is_outcome = name_means(event, MEANS_COMPLETION) || name_means(event, MEANS_FAILURE);
    return names_share_subject(event, request) || (!is_call && (alone || is_outcome));
}

/* None unless every input that reads like an answer can be one. */
static Names answers_to(const Survey *survey, const State *state, const char *request) {
    Names awaited = inputs_awaited(survey, state), answers = {0};
    EACH (event, awaited) {
        if (!reads_like_answer(event, request, awaited.count == 1))
            continue;
        if (map_get(&survey->replied, event) || !is_always_asked_for(survey, event, request))
            return (Names){0};
        PUSH(answers, event);
    }
    return answers;
}

/* If not, the chart could ask again and again, and the answers that are owed would have no bound.
 */
static bool is_left_only_on(const State *state, Names answers) {
    for (; state; state = state->parent)
        EACH (transition, state->transitions) {
            bool on_answer = transition->events.count > 0;
            EACH (event, transition->events)
                on_answer &= names_contain(answers, event);
            if (transition->targets.count && !on_answer)
                return false;
        }
    return true;
}

static Suggestion host_replies(Survey *survey, const State *state) {
    Names requests = pass.settings->closed ? (Names){0} : requests_of(survey, state);
    EACH (request, requests) {
        Names answers = answers_to(survey, state, request);
        if (!answers.count || !is_left_only_on(state, answers) ||
            !map_add(&survey->replied, request))
            continue;
        EACH (answer, answers)
            map_add(&survey->replied, answer);
        return (Suggestion){
            string_format("Assume that the host answers each %s once, and never unasked.", request),
            string_format("reply %s -> %s", request, names_join(answers, " | "))};
    }
    return NOTHING;
}

static Suggestion completion_comes(Survey *survey, const State *state) {
    Names awaited = inputs_awaited(survey, state);
    EACH (event, awaited)
        if (name_means(event, MEANS_COMPLETION) && !map_get(&survey->replied, event))
            return (Suggestion){
                string_format("Assume that '%s' does come, if the chart waits for it.", event),
                string_format("fair %s", event)};
    return NOTHING;
}

static Survey survey_begin(const Model *model) {
    Survey survey = {.model = model};
    Events events = events_all();
    EACH (event, events) {
        if (event->sender)
            map_add(&survey.sent_to_charts, event->name);
        if (event->input && !event->input->services.count)
            map_add(&survey.inputs, input_key(event->recipient, event->name));
    }
    return survey;
}

/* An invoked chart is left out, since its states are active only for a while. */
static void pattern_try(Survey *survey, Pattern *pattern, int most, Suggestions *suggestions) {
    Names lines = {0};
    for (int i = 0; i < charts.top_count; i++) {
        survey->instance = charts.instances.items[i];
        EACH (state, survey->instance->chart->states) {
            if (lines.count == most)
                return;
            Suggestion found = state_is_history(state) ? NOTHING : pattern(survey, state);
            if (found.line && names_add(&lines, found.line))
                PUSH(*suggestions, found);
        }
    }
}

Suggestions suggestions_make(const Model *model) {
    static const struct {
        Pattern *pattern;
        int most;
    } shares[] = {{way_home, 2},     {can_finish, 1},      {never_fails, 1},
                  {times_out, 2},    {abort_is_heard, 1},  {opens_before_use, 1},
                  {host_replies, 2}, {completion_comes, 2}};
    Survey survey = survey_begin(model);
    Suggestions suggestions = {0};
    for (int i = 0; i < COUNT_OF(shares); i++)
        pattern_try(&survey, shares[i].pattern, shares[i].most, &suggestions);
    return suggestions;
}
