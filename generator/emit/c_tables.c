#include "emit/c_tables.h"

#include "emit/c_expr.h"
#include "emit/m4.h"

/* Short lists share one array, since each object of its own costs the compiler time. */
typedef struct {
    Text rows;
    int count;
} Pool;

/* Returns the place where the list starts. */
static int numbers_pool(Pool *pool, Numbers numbers) {
    Text items = {0};
    EACH (number, numbers)
        text_print(&items, "%d, ", number);
    m4_call(&pool->rows, "put_numbers", "c", text_string(&items));
    int start = pool->count;
    pool->count += numbers.count + 1;
    return start;
}

/* Likewise. */
static int rivals_pool(Pool *pool, const ModelTransition *transition) {
    if (pool->count && !transition->rivals.count)
        return pool->count - 1; /* the end of the last list is an empty one */
    Text items = {0};
    EACH (rival, transition->rivals)
        m4_call(&items, "put_rival", "dbb", rival.transition, rival.preempts, rival.certain);
    m4_call(&pool->rows, "put_rivals", "c", text_string(&items));
    int start = pool->count;
    pool->count += transition->rivals.count + 1;
    return start;
}

static int variable_place(const Variable *variable, const int *places) {
    return variable ? places[variable->number] : NONE;
}

static void strings_define(Text *input, const char *name, Names strings) {
    Text rows = {0};
    EACH (string, strings)
        m4_call(&rows, "put_string", "c", c_string(string));
    m4_define_table(input, name, &rows, strings.count);
}

static void remarks_define(Text *input, const char *name, Remarks remarks) {
    Text rows = {0};
    EACH (remark, remarks)
        m4_call(&rows, "put_remark", "cc", c_place(remark.at), c_string(remark.text));
    m4_define_table(input, name, &rows, remarks.count);
}

static void moves_define(Text *input, const Model *model) {
    static const char *const kinds[] = {
        [LURCH_MOVE_INPUT] = "INPUT", [LURCH_MOVE_TIMER] = "TIMER",
        [LURCH_MOVE_WAIT] = "WAIT",   [LURCH_MOVE_PASS] = "PASS",
        [LURCH_MOVE_TAKE] = "TAKE",   [LURCH_MOVE_TRANSITION] = "TRANSITION"};
    Text rows = {0};
    Names machines = {0};
    EACH (move, model->moves)
        m4_call(&rows, "put_move_row", "cbbddcc", kinds[move.kind], move.outside, move.replay_only,
                move.machine, move.event, c_string(move.line), c_string(move.payload_end));
    m4_define_table(input, "moves", &rows, model->moves.count);
    EACH (machine, model->machines)
        PUSH(machines, machine.name);
    strings_define(input, "machines", machines);
}

static void choices_define(Text *input, const Model *model) {
    static const char *const kinds[] = {[LURCH_CHOICE_FIELD] = "FIELD",
                                        [LURCH_CHOICE_GUESS] = "GUESS",
                                        [LURCH_CHOICE_DETAIL] = "DETAIL",
                                        [LURCH_CHOICE_TIME] = "TIME"};
    Text rows = {0};
    EACH (choice, model->choices) {
        Text labels = {0};
        EACH (label, choice.labels)
            text_print(&labels, "%s, ", c_string(label));
        m4_call(&rows, "put_choice", "cbccccld", kinds[choice.kind], choice.guessed,
                c_string(choice.name), c_string(choice.text), c_place(choice.at),
                text_string(&labels), choice.offset, choice.usual);
    }
    m4_define_table(input, "choices", &rows, model->choices.count);
}

static const char *rule_constant(LurchRule rule) {
    static const char *const names[] = {LURCH_RULE_NAMES, "cut"};
    Text constant = {0};
    for (const char *letter = names[rule]; *letter; letter++)
        text_print(&constant, "%c", *letter == '-' ? '_' : *letter - 'a' + 'A');
    return constant.bytes;
}

static void faults_define(Text *input, const Model *model) {
    bool *evident = NEW_ARRAY(bool, model->faults.count);
    Text rows = {0};
    EACH (fault, model->evident)
        evident[fault] = true;
    EACH (fault, model->faults)
        m4_call(&rows, "put_fault_row", "ccccdcb", rule_constant(fault.rule), c_place(fault.at),
                c_string(fault.message), c_string(fault.hint), fault.state, c_string(fault.event),
                evident[fault_at]);
    m4_define_table(input, "faults", &rows, model->faults.count);
}

static void states_define(Text *input, const Model *model, const int *places) {
    Text rows = {0};
    EACH (state, model->states)
        m4_call(&rows, "put_state", "cccddbbbbddd", c_string(state.id), c_string(state.chart),
                c_place(state.at), state.parent, state.machine, state.atomic, state.final,
                state.parallel, state.initial, variable_place(state.active, places), state.value,
                state.copy_offset);
    m4_define_table(input, "states", &rows, model->states.count);
}

static void transitions_define(Text *input, const Model *model, Pool *numbers) {
    Text rows = {0};
    Pool rivals = {0};
    EACH (transition, model->transitions)
        m4_call(&rows, "put_transition", "cddcccbbdd", c_place(transition.at), transition.source,
                numbers_pool(numbers, transition.targets), c_string(transition.target),
                c_string(transition.event), c_string(transition.condition),
                transition.handles_errors, transition.catches_all,
                rivals_pool(&rivals, &transition), transition.copy_offset);
    m4_define_table(input, "rivals", &rivals.rows, rivals.count);
    m4_define_table(input, "transitions", &rows, model->transitions.count);
}

static void events_define(Text *input, const Model *model) {
    Text rows = {0};
    EACH (event, model->events)
        m4_call(&rows, "put_event", "ccd", c_string(event.name), c_place(event.at), event.state);
    m4_define_table(input, "events", &rows, model->events.count);
}

static void watches_define(Text *input, const Model *model, const int *places) {
    Text rows = {0};
    EACH (watch, model->watches)
        m4_call(&rows, "put_watch", "cddddc", c_string(watch.name), watch.length,
                variable_place(watch.tag, places), watch.fixed_tag,
                variable_place(watch.number, places), c_real(watch.fixed_number));
    m4_define_table(input, "watches", &rows, model->watches.count);
}

static void claims_define(Text *input, const Model *model) {
    static const char *const kinds[] = {[LURCH_CLAIM_INVARIANT] = "INVARIANT",
                                        [LURCH_CLAIM_REACHABLE] = "REACHABLE",
                                        [LURCH_CLAIM_PROGRESS] = "PROGRESS",
                                        [LURCH_CLAIM_LEADS_TO] = "LEADS_TO",
                                        [LURCH_CLAIM_END] = "END"};
    Text rows = {0};
    EACH (claim, model->claims)
        m4_call(&rows, "put_claim", "ccc", kinds[claim.kind], c_place(claim.at),
                c_string(claim.text));
    m4_define_table(input, "claims", &rows, model->claims.count);
}

static void ignores_define(Text *input, const Model *model, Pool *numbers) {
    Text rows = {0};
    EACH (ignore, model->ignores)
        m4_call(&rows, "put_ignore", "cccdc", c_place(ignore.at), c_string(ignore.rule),
                c_string(ignore.state_name), numbers_pool(numbers, ignore.states),
                c_string(ignore.event));
    m4_define_table(input, "ignores", &rows, model->ignores.count);
}

void c_tables_define(Text *input, const Model *model, const int *places) {
    Pool numbers = {0};
    m4_define(input, "name", m4_encode(model->name));
    m4_define(input, "semantics", m4_encode(model->semantics));
    m4_define(input, "version", LURCH_VERSION);
    m4_define(input, "place", c_place(model->at));
    m4_define_number(input, "time_scale", model->time_scale);
    m4_define_flag(input, "doubtful", model->doubtful);
    m4_define_flag(input, "sampled", model->sampled);
    m4_define_flag(input, "fickle", model->fickle);
    moves_define(input, model);
    choices_define(input, model);
    faults_define(input, model);
    states_define(input, model, places);
    transitions_define(input, model, &numbers);
    events_define(input, model);
    watches_define(input, model, places);
    claims_define(input, model);
    ignores_define(input, model, &numbers);
    m4_define_table(input, "numbers", &numbers.rows, numbers.count);
    strings_define(input, "atoms", model->atoms);
    strings_define(input, "inputs", model->inputs);
    strings_define(input, "assumptions", model->assumptions);
    remarks_define(input, "guessed", model->guessed);
    remarks_define(input, "skipped", model->skipped);
}
