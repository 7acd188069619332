/* A LurchModel that interprets a table of rules, for testing the runtime without the generator.
 * It has two machines, a and b, whose states are a0..a7 and b0..b7. */
#ifndef TESTS_TOY_H
#define TESTS_TOY_H

#include "lurch_library.h"

#include <string.h>

enum { MODEL_WORDS = 1, MODEL_LOOPS = 0, TOY_STATES = 8, TOY_RULES = 32, TOY_LIMIT = 1000000000 };
enum { FAULT_INVARIANT, FAULT_UNHANDLED, FAULT_CUT, FAULT_PROGRESS, FAULT_LEADS_TO };

typedef enum {
    NOTHING,
    COUNT,     /* adds 1 to n */
    RESET,     /* sets n to 0 */
    LOG,       /* adds 1 to unobserved data */
    LOG_FIVE,  /* sets that to 5 */
    SEND_SELF, /* a TAKE rule with this or the next empties and refills a queue */
    SEND_OTHER,
    SPIN,  /* starts microsteps that never end */
    GUESS, /* stays where it is, unless a guess says otherwise */
    UNHANDLED,
    CUT
} Effect;

typedef struct {
    const char *line;
    int machine, from, to; /* a `to` of -1 is no target */
    Effect effect;
    LurchMoveKind kind; /* INPUT unless given */
    int needs_b;        /* 1 more than the state that b must be in, or 0 */
    int below;          /* n must be less than this, or 0 */
} Rule;

typedef struct {
    LurchState head;
    uint8_t queued[8];
    int32_t at[2], n, padding;
    int64_t logged;
    int64_t spinning; /* 1 more than the rule */
    uint64_t enabled[MODEL_WORDS];
} State;

typedef struct {
    Rule rules[TOY_RULES]; /* up to one with no line */
    int most;              /* if set, the invariant n <= most */
    bool has_claim;
    LurchClaimKind claim; /* of a being in `goal`; for leads-to, from `trigger` */
    int goal, trigger;
    const char *ignore; /* a rule, in a1 */
} Toy;

static const Toy *toy;

/* In the letter, bit 0 is the goal and bit 1 the trigger. */
enum { HOLDS_GOAL, HOLDS_FINISHED, HOLDS_LETTER, HOLDS_SHORT_OF_GOAL, HOLDS_UNFINISHED_SHORT };

static int toy_holds(const LurchState *head, int condition) {
    int at = ((const State *)head)->at[0];
    bool goal = at == toy->goal, finished = at == TOY_STATES - 1;
    int answers[] = {goal, finished, goal + 2 * (at == toy->trigger), !goal, !goal && !finished};
    return condition >= 0 ? answers[condition] : 0;
}

static bool toy_allows(const State *state, const Rule *rule) {
    bool quiet = !state->queued[0] && !state->queued[1];
    return state->at[rule->machine] == rule->from &&
           (rule->kind == LURCH_MOVE_TAKE ? state->queued[rule->machine] : quiet) &&
           (!rule->needs_b || state->at[1] == rule->needs_b - 1) &&
           (!rule->below || state->n < rule->below);
}

static void toy_restore(LurchState *head, bool hash) {
    (void)hash;
    State *state = (State *)head;
    state->spinning = 0;
    head->hash = (uint64_t)state->n << 16 | state->queued[0] << 9 | state->queued[1] << 8 |
                 state->at[0] << 4 | state->at[1];
    state->enabled[0] = 0;
    for (int i = 0; toy->rules[i].line; i++)
        state->enabled[0] |= (uint64_t)toy_allows(state, &toy->rules[i]) << i;
}

static bool toy_finish(LurchRun *run, State *state) {
    if (state->spinning && !lurch_settle(run, &state->head))
        return false;
    toy_restore(&state->head, true);
    if (toy->has_claim)
        run->reached[0] |= toy_holds(&state->head, HOLDS_GOAL);
    if (!toy->most || state->n <= toy->most)
        return true;
    lurch_fault(run, FAULT_INVARIANT);
    return false;
}

static bool model_step(LurchRun *run, State *state, int move) {
    const Rule *rule = &toy->rules[move];
    if (!toy_allows(state, rule) || (rule->effect == GUESS && !lurch_choose(run, 0, 2)))
        return true;
    lurch_fired(run, move);
    if (rule->to >= 0)
        run->entered[TOY_STATES * rule->machine + (state->at[rule->machine] = rule->to)] = 1;
    state->queued[rule->machine] = rule->effect == SEND_SELF;
    state->queued[!rule->machine] |= rule->effect == SEND_OTHER;
    run->self_sent |= rule->effect == SEND_SELF;
    state->n =
        rule->effect == RESET ? 0 : state->n + (rule->effect == COUNT && state->n < TOY_LIMIT);
    state->logged = rule->effect == LOG_FIVE ? 5 : state->logged + (rule->effect == LOG);
    state->spinning = rule->effect == SPIN ? move + 1 : 0;
    if (rule->effect == UNHANDLED || rule->effect == CUT)
        lurch_fault(run, rule->effect == CUT ? FAULT_CUT : FAULT_UNHANDLED);
    return rule->effect != CUT && toy_finish(run, state);
}

#include "lurch_stride.h"

static bool toy_start(LurchRun *run, LurchState *head) {
    memset(head, 0, sizeof(State));
    run->entered[0] = run->entered[TOY_STATES] = 1;
    return toy_finish(run, (State *)head);
}

static bool toy_step(LurchRun *run, LurchState *head, int move) {
    return model_step(run, (State *)head, move);
}

static bool toy_microstep(LurchRun *run, LurchState *head) {
    lurch_fired(run, (int)((State *)head)->spinning - 1);
    ((State *)head)->logged++;
    return true;
}

static bool toy_stable(const LurchState *head) {
    return !((const State *)head)->spinning;
}

static int64_t toy_deadline(const LurchState *head) {
    return head ? -1 : 0;
}

static int toy_ignoring(LurchRule rule, int own, const LurchState *head, const char *event) {
    (void)event;
    bool in_a1 = own == 1 || (head && ((const State *)head)->at[0] == 1);
    return toy->ignore && strcmp(toy->ignore, lurch_rule_name(rule)) == 0 && in_a1 ? 0 : -1;
}

static LurchChartState toy_states[2 * TOY_STATES];

static void toy_add_states(LurchModel *model) {
    static char ids[2 * TOY_STATES][3];
    for (int i = 0; i < 2 * TOY_STATES; i++) {
        int machine = i / TOY_STATES, value = i % TOY_STATES;
        ids[i][0] = (char)('a' + machine);
        ids[i][1] = (char)('0' + value);
        toy_states[i] =
            (LurchChartState){ids[i], .at = {"toy", 100 + i}, -1, machine, .variable = machine,
                              value,  .atomic = true};
    }
    model->states.items = toy_states;
    model->states.count = 2 * TOY_STATES;
}

static void toy_add_rules(LurchModel *model) {
    static LurchMove moves[TOY_RULES];
    static LurchTransition transitions[TOY_RULES];
    static int targets[TOY_RULES][2];
    int i = 0;
    for (const Rule *rule = toy->rules; rule->line; rule++, i++) {
        int base = TOY_STATES * rule->machine;
        targets[i][0] = rule->to < 0 ? -1 : base + rule->to;
        targets[i][1] = -1;
        moves[i] = (LurchMove){rule->kind,    rule->kind == LURCH_MOVE_INPUT,
                               false,         false,
                               rule->machine, rule->machine,
                               rule->line,    ""};
        toy_states[base + rule->from].has_way_out |= rule->to >= 0;
        const char *target = rule->to < 0 ? "" : model->states.items[base + rule->to].id;
        transitions[i] = (LurchTransition){{"toy", i + 1}, base + rule->from, .targets = targets[i],
                                           target,         rule->line,        .condition = ""};
    }
    model->moves.items = moves;
    model->transitions.items = transitions;
    model->moves.count = model->transitions.count = i;
}

static const LurchVariable toy_variables[] = {
    {"a", offsetof(State, at), 1, LURCH_I32},
    {"b", offsetof(State, at) + sizeof(int32_t), 1, LURCH_I32},
    {"n", offsetof(State, n), 1, LURCH_I32}};
static const LurchFault toy_faults[] = {
    {LURCH_INVARIANT, .message = "too many", .state = -1},
    {LURCH_UNHANDLED_ERROR, .message = "a \"quoted\" \xff error", .state = -1},
    {LURCH_CUT, .message = "a bound", .state = -1},
    {LURCH_NO_PROGRESS, .message = "the goal", .state = -1, .breaks = 1},
    {LURCH_LEADS_TO, .message = "the goal", .state = -1, .breaks = 1}};

/* It lasts until the next call. */
static LurchModel toy_model(const Toy *wanted) {
    static const LurchActor actors[] = {{-1, LURCH_WEAK}, {-1, LURCH_WEAK}};
    static const LurchEdge gives_up[] = {{0, 0, 0, 0, 0}, {0, 1, 1, 0, 0}, {1, 1, 1, 0, 1}};
    static const LurchEdge is_asked[] = {{0, 0, 0, 0, 0}, {0, 1, 3, 2, 0}, {1, 1, 1, 0, 1}};
    static const int halts_short[] = {-1, HOLDS_UNFINISHED_SHORT},
                     stops_short[] = {-1, HOLDS_SHORT_OF_GOAL};
    static const LurchObligation progress = {FAULT_PROGRESS, HOLDS_LETTER, 2, -1, 1, 0, true,
                                             halts_short,    {gives_up, 3}};
    static const LurchObligation response = {FAULT_LEADS_TO, HOLDS_LETTER, 2, -1, 1, 0, false,
                                             stops_short,    {is_asked, 3}};
    static const char *const labels[] = {"false", "true"};
    static const LurchChoice guess = {LURCH_CHOICE_GUESS, true, .name = "ok()", "ok()",
                                      .labels = labels};
    static const LurchWatch watch = {"n", 0, -1, LURCH_TAG_NUMBER, 2, 0};
    static LurchClaim claim;
    static LurchIgnore ignore;
    toy = wanted;
    claim = (LurchClaim){toy->claim, .keyword = "require", .text = "the goal", .fault = -1};
    ignore = (LurchIgnore){.rule = toy->ignore, "a1", NULL};
    LurchModel model = {"toy",
                        "interleave",
                        "0",
                        {"toy", 1},
                        {offsetof(State, queued), offsetof(State, at), offsetof(State, logged),
                         offsetof(State, spinning), offsetof(State, enabled),
                         offsetof(State, enabled), sizeof(State)},
                        .machines = 2,
                        .time_scale = 1,
                        .step_cost = 100,
                        .start = toy_start,
                        .step = toy_step,
                        .microstep = toy_microstep,
                        .stable = toy_stable,
                        .restore = toy_restore,
                        .deadline = toy_deadline,
                        .holds = toy_holds,
                        .finished = HOLDS_FINISHED,
                        .may_rest = HOLDS_FINISHED,
                        .actors = {actors, 2},
                        .obligations = {toy->claim == LURCH_CLAIM_PROGRESS ? &progress : &response,
                                        toy->has_claim && toy->claim != LURCH_CLAIM_REACHABLE},
                        .stride = model_stride,
                        .ignoring = toy_ignoring,
                        .variables = {toy_variables, 3},

                        .choices = {&guess, 1},
                        .faults = {toy_faults, 5},
                        .watches = {&watch, 1},
                        .claims = {&claim, toy->has_claim},
                        .ignores = {&ignore, toy->ignore != NULL}};
    toy_add_states(&model);
    toy_add_rules(&model);
    return model;
}

#endif
