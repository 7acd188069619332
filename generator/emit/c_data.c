#include "emit/c_data.h"

#include "emit/m4.h"
#include "model/footprint.h"
#include "model/liveness.h"

#include "lurch_host_model.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const Model *model;
    CExpressions *expressions;
    Layout layout;
    Liveness liveness;
    Exprs conditions; /* that the runtime can ask for; the first are those of the claims */
    bool standalone;
    int *rows;   /* for each variable: its row in the runtime's table of them, or NONE */
    Text tables; /* the fields of the LurchModel that hold tables */

    /* Short lists share one array, since each object of its own costs the compiler time. */
    Names state_lists, competitor_lists;
} Describer;

static const char *field_name(const Describer *describer, const Variable *variable) {
    return describer->expressions->names.variables[variable->number];
}

/* ---- The State, and the constants. */

static const char *range_spell(const Variable *variable) {
    if (variable->real || variable->holds_events)
        return variable->real ? "" : "event_...";
    return string_format("%" PRId64 "..%" PRId64, variable->low, variable->high);
}

static const char *initial_spell(const Describer *describer, const Variable *variable) {
    const char *name = field_name(describer, variable);
    if (!variable->length)
        return string_format(".%s = %" PRId64, name, variable->initial);
    return string_format(".%s = {[0 ... %d] = %" PRId64 "}", name, variable->length - 1,
                         variable->initial);
}

/* A local needs no field. But its section must start where the layout says, so the first field of a
 * section is aligned as its first variable is. */
static void fields_define(Text *input, const Describer *describer, const Locals *locals) {
    static const char *const headings[SECTION_COUNT] = {[SECTION_HIDDEN] = "put_hidden",
                                                        [SECTION_VISIBLE] = "put_visible",
                                                        [SECTION_UNOBSERVED] = "put_unobserved",
                                                        [SECTION_STEP] = "put_step",
                                                        [SECTION_SCRATCH] = "put_scratch"};
    Text fields = {0};
    Names initial = {0};
    int alignment = 0; /* of a section that has no field yet */
    PUSH(initial, ".head = {0}");
    EACH (placement, describer->layout.placements) {
        const Variable *variable = placement.variable;
        int size = storage_size(placement.storage);
        if (placement.offset == describer->layout.starts[placement.section])
            alignment = size;
        if (locals_hold(locals, variable))
            continue;
        if (alignment)
            m4_call(&fields, headings[placement.section], "");
        m4_call(&fields, "put_field", "dccdc", alignment > size ? alignment : 0,
                c_type(placement.storage), field_name(describer, variable), variable->length,
                range_spell(variable));
        alignment = 0;
        if (!variable->real && variable->initial)
            PUSH(initial, initial_spell(describer, variable));
    }
    m4_define_calls(input, "fields", &fields);
    m4_define_code(input, "initial_values", c_list(initial, 0, 40));
}

/* The size is that of a State in which every variable has a field. The runtime's budgets depend on
 * it, and so do not depend on which variables are locals. */
static void layout_define(Text *input, const Describer *describer, const CGuards *guards) {
    const Layout *layout = &describer->layout;
    int words = guards->group_words + guards->move_words * (guards->gating ? 2 : 1);
    words += describer->model->host ? sizeof(LurchHostNotes) / sizeof(uint64_t) : 0;
    m4_define_number(input, "first_hidden", layout->starts[SECTION_HIDDEN]);
    m4_define_number(input, "first_visible", layout->starts[SECTION_VISIBLE]);
    m4_define_number(input, "first_unobserved", layout->starts[SECTION_UNOBSERVED]);
    m4_define_number(input, "first_step", layout->starts[SECTION_STEP]);
    m4_define_number(input, "first_scratch", layout->starts[SECTION_SCRATCH]);
    m4_define_number(input, "size", layout->size + words * (int64_t)sizeof(uint64_t));
}

static void enum_add(Text *enums, Names constants) {
    if (constants.count)
        m4_call(enums, "put_enum", "c", c_declarators(constants));
}

static void constants_define(Text *input, const Model *model, const CExpressions *expressions) {
    Text enums = {0}, declarations = {0}, tables = {0};
    Names values = {0};
    EACH (state, model->states)
        PUSH(values, string_format("%s = %d", expressions->names.states[state_at], state.value));
    enum_add(&enums, values);
    enum_add(&enums, expressions->states);
    enum_add(&enums, expressions->events);
    enum_add(&enums, expressions->transitions);
    EACH (variable, model->variables) {
        if (!variable->table)
            continue;
        const char *type = c_type(variable_storage(variable));
        const char *name = expressions->names.variables[variable_at];
        Names items = {0};
        for (int at = 0; at < variable->length; at++)
            PUSH(items, variable->real ? c_real(variable->table[at])
                                       : string_format("%" PRId64, (int64_t)variable->table[at]));
        m4_call(&declarations, "put_array_declaration", "ccd", type, name, variable->length);
        m4_call(&tables, "put_array", "ccc", type, name, c_list(items, 0, 50));
    }
    m4_define_calls(input, "enums", &enums);
    m4_define_calls(input, "lookup_declarations", &declarations);
    m4_define_calls(input, "lookups", &tables);
}

/* ---- The hash. */

/* The nth output of SplitMix64, made odd so that a change of one value always changes the hash. */
static const char *key_make(int number) {
    uint64_t key = (uint64_t)(number + 1) * 0x9e3779b97f4a7c15;
    key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9;
    key = (key ^ key >> 27) * 0x94d049bb133111eb;
    return string_format("0x%016" PRIx64, (key ^ key >> 31) | 1);
}

/* The hashed variables come first in the layout. One loop hashes each run of them that has one
 * type. */
static void hash_define(Text *input, const Describer *describer) {
    const Layout *layout = &describer->layout;
    Text key_names = {0}, runs = {0};
    Names keys = {0};
    const Placement *first = layout->placements.items; /* of the run in hand */
    int first_key = 0;
    EACH (placement, layout->placements) {
        const Variable *variable = placement.variable;
        if (!variable_is_hashed(variable))
            break;
        if (variable->length)
            m4_call(&key_names, "put_array_keys", "cd", field_name(describer, variable),
                    keys.count);
        else
            m4_call(&key_names, "put_scalar_key", "cc", field_name(describer, variable),
                    key_make(keys.count));
        for (int element = 0; element < variable_elements(variable); element++) {
            const char *key = key_make(keys.count);
            PUSH(keys, key);
        }
        const Placement *next = &layout->placements.items[placement_at + 1];
        if (placement_at + 1 < layout->placements.count && variable_is_hashed(next->variable) &&
            next->storage == first->storage)
            continue;
        m4_call(&runs, "put_hash_run", "ccdd", c_type(first->storage),
                field_name(describer, first->variable), keys.count - first_key, first_key);
        first = next;
        first_key = keys.count;
    }
    m4_define_calls(input, "key_names", &key_names);
    m4_define_calls(input, "hash_runs", &runs);
    m4_define_code(input, "keys", c_list(keys, 0, 40));
    m4_define_number(input, "key_count", keys.count);
}

/* ---- The tables of runtime/lurch.h. */

static const char *place(const Describer *describer, Location at) {
    bool in_chart = at.source && at.source == describer->model->at.source;
    return in_chart ? string_format("{chart_file, %d}", at.line) : c_place(at);
}

/* A standalone checker prints a finding's message as a comment in a trace, which is one line. */
static const char *message_spell(const Describer *describer, const char *message) {
    return c_string(describer->standalone ? string_squeeze(message) : message);
}

static const char *state_name(const Describer *describer, int state) {
    return c_number(describer->expressions->states, state);
}

static int variable_row(const Describer *describer, const Variable *variable) {
    return variable ? describer->rows[variable->number] : NONE;
}

static void table_add(Describer *describer, const char *name, const char *type, const Text *rows,
                      int count) {
    if (count)
        m4_call(&describer->tables, "put_table", "cccd", name, type, rows->bytes, count);
}

static void strings_add(Describer *describer, const char *name, Names strings) {
    Names items = {0};
    EACH (string, strings)
        PUSH(items, c_string(string));
    if (items.count)
        m4_call(&describer->tables, "put_strings", "ccd", name,
                c_list(items, 1, 36 + (int)strlen(name)), items.count);
}

static void remarks_add(Describer *describer, const char *name, Remarks remarks) {
    Text rows = {0};
    EACH (remark, remarks)
        m4_call(&rows, "put_remark", "cc", place(describer, remark.at), c_string(remark.text));
    table_add(describer, name, "LurchRemark", &rows, remarks.count);
}

/* Returns the place where the list starts. */
static int state_list_add(Describer *describer, Numbers states) {
    int start = describer->state_lists.count;
    EACH (state, states)
        PUSH(describer->state_lists, state_name(describer, state));
    PUSH(describer->state_lists, "-1");
    return start;
}

/* Likewise. */
static int competitor_list_add(Describer *describer, const ModelTransition *transition) {
    int start = describer->competitor_lists.count;
    if (start && !transition->competitors.count)
        return start - 1; /* the end of the last list is an empty one */
    EACH (competitor, transition->competitors)
        PUSH(describer->competitor_lists,
             string_format("{%s, %s, %s}",
                           c_number(describer->expressions->transitions, competitor.transition),
                           competitor.preempts ? "true" : "false",
                           competitor.certain ? "true" : "false"));
    PUSH(describer->competitor_lists, "{-1, false, false}");
    return start;
}

static void variables_add(Describer *describer) {
    static const char *const types[STORAGE_COUNT] = {
        [STORAGE_U8] = "U8",   [STORAGE_I8] = "I8",   [STORAGE_I16] = "I16",
        [STORAGE_I32] = "I32", [STORAGE_I64] = "I64", [STORAGE_REAL] = "REAL"};
    Text rows = {0};
    int count = 0;
    for (int number = 0; number < describer->model->variables.count; number++)
        describer->rows[number] = NONE;
    EACH (placement, describer->layout.placements) {
        const Variable *variable = placement.variable;
        if (!variable_is_stable(variable))
            break;
        describer->rows[variable->number] = count++;
        m4_call(&rows, "put_variable", "tcdc", variable->name, field_name(describer, variable),
                variable_elements(variable), types[placement.storage]);
    }
    table_add(describer, "variables", "LurchVariable", &rows, count);
}

static void moves_add(Describer *describer, const Model *model) {
    static const char *const kinds[] = {
        [LURCH_MOVE_INPUT] = "INPUT", [LURCH_MOVE_TIMER] = "TIMER",
        [LURCH_MOVE_WAIT] = "WAIT",   [LURCH_MOVE_PASS] = "PASS",
        [LURCH_MOVE_TAKE] = "TAKE",   [LURCH_MOVE_TRANSITION] = "TRANSITION"};
    Text rows = {0};
    EACH (move, model->moves)
        m4_call(&rows, "put_move_row", "cbbbddcc", kinds[move.kind], move.outside, move.replay_only,
                move.may_idle, move.machine, describer->liveness.actor_of_move[move_at],
                c_string(move.line), c_string(move.payload_end));
    table_add(describer, "moves", "LurchMove", &rows, model->moves.count);
}

static void choices_add(Describer *describer, const Model *model) {
    static const char *const kinds[] = {[LURCH_CHOICE_FIELD] = "FIELD",
                                        [LURCH_CHOICE_GUESS] = "GUESS",
                                        [LURCH_CHOICE_DETAIL] = "DETAIL",
                                        [LURCH_CHOICE_RACE] = "RACE",
                                        [LURCH_CHOICE_TIME] = "TIME"};
    Text rows = {0};
    EACH (choice, model->choices) {
        Text labels = {0};
        EACH (label, choice.labels)
            text_print(&labels, "%s, ", c_string(label));
        m4_call(&rows, "put_choice", "cbbcccld", kinds[choice.kind], choice.guessed, choice.chance,
                c_string(choice.name), c_string(choice.text), text_string(&labels), choice.offset,
                choice.usual);
    }
    table_add(describer, "choices", "LurchChoice", &rows, model->choices.count);
}

static const char *rule_name_constant(const char *name) {
    Text constant = {0};
    for (const char *letter = name; *letter; letter++)
        text_print(&constant, "%c", *letter == '-' ? '_' : *letter - 'a' + 'A');
    return constant.bytes;
}

static const char *rule_constant(LurchRule rule) {
    return rule == LURCH_CUT ? "CUT" : rule_name_constant(lurch_rule_name(rule));
}

/* A flag for each number below `count`: whether it is in the list. */
static const bool *flags_of(Numbers numbers, int count) {
    bool *flags = NEW_ARRAY(bool, count);
    EACH (number, numbers)
        flags[number] = true;
    return flags;
}

static void faults_add(Describer *describer, const Model *model) {
    const bool *evident = flags_of(model->evident, model->faults.count);
    Text rows = {0};
    EACH (fault, model->faults)
        m4_call(&rows, "put_fault_row", "ccccccdb", rule_constant(fault.rule),
                place(describer, fault.at), message_spell(describer, fault.message),
                c_string(fault.hint), c_string(fault.event), state_name(describer, fault.state),
                fault.breaks, evident[fault_at]);
    table_add(describer, "faults", "LurchFault", &rows, model->faults.count);
}

static void states_add(Describer *describer, const Model *model) {
    const bool *unproved = flags_of(model->unproved_states, model->states.count);
    Text rows = {0};
    EACH (state, model->states)
        m4_call(&rows, "put_state", "ccccddddbbbbbb", c_string(state.id), c_string(state.chart),
                place(describer, state.at), state_name(describer, state.parent), state.machine,
                variable_row(describer, state.active), state.value, state.copy_offset, state.atomic,
                state.final, state.parallel, state.initial,
                describer->liveness.has_way_out[state_at], unproved[state_at]);
    table_add(describer, "states", "LurchChartState", &rows, model->states.count);
}

static void transitions_add(Describer *describer, const Model *model) {
    const bool *unproved = flags_of(model->unproved_transitions, model->transitions.count);
    Text rows = {0};
    EACH (transition, model->transitions)
        m4_call(&rows, "put_transition", "ccddcccbbbd", place(describer, transition.at),
                state_name(describer, transition.source), transition.copy_offset,
                state_list_add(describer, transition.targets), c_string(transition.target),
                c_string(transition.event), c_string(transition.condition),
                transition.handles_errors, transition.catches_all, unproved[transition_at],
                competitor_list_add(describer, &transition));
    table_add(describer, "transitions", "LurchTransition", &rows, model->transitions.count);
}

/* One that never holds is -1. */
static int condition_number(Describer *describer, Expr *condition) {
    if (expr_always(condition, 0))
        return NONE;
    EACH (known, describer->conditions)
        if (known == condition)
            return known_at;
    PUSH(describer->conditions, condition);
    return describer->conditions.count - 1;
}

static void obligation_write(Text *rows, Describer *describer, const Obligation *obligation) {
    const Automaton *automaton = &obligation->automaton;
    Names stops = {0}, edges = {0};
    for (int state = 0; state < automaton->states.count; state++) {
        Expr *breaks = obligation_breaks_on_stop(&describer->liveness, obligation, state);
        PUSH(stops, string_format("%d", condition_number(describer, breaks)));
    }
    EACH (edge, automaton->edges)
        PUSH(edges, string_format("{%d, %d, %#x, %#x, %#x}", edge.from, edge.to, edge.mask,
                                  edge.value, edge.marks));
    if (!edges.count)
        PUSH(edges, "{0}");
    int letter = condition_number(describer, letter_of(obligation->atoms));
    m4_call(rows, "put_obligation", "ddddllbccd", obligation->fault, letter,
            automaton->states.count, automaton->sink, (int64_t)automaton->marks,
            (int64_t)obligation->unwatched, obligation->may_wait, c_list(stops, 2, 50),
            c_list(edges, 2, 30), automaton->edges.count);
}

static void liveness_add(Text *input, Describer *describer, const Model *model) {
    static const char *const fairness[] = {
        [LURCH_WEAK] = "WEAK", [LURCH_STRONG] = "STRONG", [LURCH_UNFAIR] = "UNFAIR"};
    const Liveness *liveness = &describer->liveness;
    Names actors = {0};
    Text rows = {0};
    EACH (claim, model->claims)
        PUSH(describer->conditions, claim.condition);
    m4_define_number(input, "finished", condition_number(describer, model->finished));
    m4_define_number(input, "may_rest", condition_number(describer, liveness->may_rest));
    EACH (actor, liveness->actors)
        PUSH(actors, string_format("{%d, LURCH_%s}", condition_number(describer, actor.pending),
                                   fairness[actor.fairness]));
    m4_call(&describer->tables, "put_actors", "cd", c_list(actors, 1, 36), actors.count);
    EACH (obligation, model->obligations)
        obligation_write(&rows, describer, &obligation);
    table_add(describer, "obligations", "LurchObligation", &rows,
              model->obligations.count - model->premises);
    m4_define_number(input, "premises", model->premises);
}

static void tellings_add(Describer *describer, const Model *model) {
    Text rows = {0};
    EACH (telling, model->tellings)
        m4_call(&rows, "put_telling", "cdb", c_string(telling.text), telling.claim,
                telling.observation && telling.observation->kind == OBSERVED_GUARD);
    table_add(describer, "tellings", "LurchTelling", &rows, model->tellings.count);
}

static void events_add(Describer *describer, const Model *model) {
    Text rows = {0};
    EACH (event, model->events)
        m4_call(&rows, "put_event", "cccd", c_string(event.name), place(describer, event.at),
                state_name(describer, event.state), event.watcher);
    table_add(describer, "events", "LurchEvent", &rows, model->events.count);
}

/* Only a watch can show an atom. */
static void watches_add(Describer *describer, const Model *model) {
    Text rows = {0};
    EACH (watch, model->watches)
        m4_call(&rows, "put_watch", "cddddc", c_string(watch.name), watch.length,
                variable_row(describer, watch.tag), watch.fixed_tag,
                variable_row(describer, watch.number), c_real(watch.fixed_number));
    table_add(describer, "watches", "LurchWatch", &rows, model->watches.count);
    if (model->watches.count || model->tellings_matter)
        strings_add(describer, "atoms", model->atoms);
}

static void claims_add(Describer *describer, const Model *model) {
    static const char *const kinds[] = {[LURCH_CLAIM_INVARIANT] = "INVARIANT",
                                        [LURCH_CLAIM_REACHABLE] = "REACHABLE",
                                        [LURCH_CLAIM_PROGRESS] = "PROGRESS",
                                        [LURCH_CLAIM_LEADS_TO] = "LEADS_TO",
                                        [LURCH_CLAIM_NEVER] = "NEVER",
                                        [LURCH_CLAIM_RECOVERABLE] = "RECOVERABLE",
                                        [LURCH_CLAIM_LTL] = "LTL",
                                        [LURCH_CLAIM_RANGE] = "RANGE",
                                        [LURCH_CLAIM_END] = "END",
                                        [LURCH_CLAIM_ASSUME] = "ASSUME"};
    Text rows = {0};
    EACH (claim, model->claims)
        m4_call(&rows, "put_claim", "ccccccd", kinds[claim.kind], place(describer, claim.at),
                c_string(claim.label), c_string(claim.keyword), c_string(claim.text),
                c_string(claim.doubt), claim.fault);
    table_add(describer, "claims", "LurchClaim", &rows, model->claims.count);
}

static void ignores_add(Describer *describer, const Model *model) {
    Text rows = {0};
    EACH (ignore, model->ignores)
        m4_call(&rows, "put_ignore", "cccc", place(describer, ignore.at), c_string(ignore.rule),
                c_string(ignore.state_name), c_string(ignore.event));
    table_add(describer, "ignores", "LurchIgnore", &rows, model->ignores.count);
}

/* The states within one follow it in document order, so they are a range of numbers. */
static void ignoring_define(Text *input, const Describer *describer, const Model *model) {
    Text tests = {0};
    EACH (ignore, model->ignores)
        EACH (state, ignore.states) {
            int last = state;
            while (last + 1 < model->states.count && model->states.items[last + 1].parent >= state)
                last++;
            m4_call(&tests, "put_ignoring", "dccccc", ignore_at, rule_name_constant(ignore.rule),
                    c_string(ignore.event), state_name(describer, state),
                    state_name(describer, last),
                    c_expression(describer->expressions, model_state_is_active(model, state)));
        }
    m4_define_table(input, "ignoring", &tests, model->ignores.count);
}

static void footprints_add(Describer *describer, const Model *model) {
    const LurchFootprint *footprints = footprints_find(model);
    int count = footprints ? model->moves.count : 0;
    Text rows = {0};
    for (int move = 0; move < count; move++)
        m4_call(&rows, "put_footprint", "cc", string_format("0x%" PRIx64, footprints[move].writes),
                string_format("0x%" PRIx64, footprints[move].touches));
    table_add(describer, "footprints", "LurchFootprint", &rows, count);
}

static void library_tables_add(Describer *describer, const Model *model) {
    variables_add(describer);
    if (model->clock.left)
        m4_call(&describer->tables, "put_clock", "dddllb",
                variable_row(describer, model->clock.left),
                variable_row(describer, model->clock.pending),
                variable_row(describer, model->clock.events), model->clock.divisor,
                model->clock.tick, model->clock.waits_fit);
    states_add(describer, model);
    transitions_add(describer, model);
    claims_add(describer, model);
    ignores_add(describer, model);
    events_add(describer, model);
    tellings_add(describer, model);
    footprints_add(describer, model);
    watches_add(describer, model);
    strings_add(describer, "inputs", model->inputs);
    strings_add(describer, "internal", model->internal);
    remarks_add(describer, "guessed", model->guessed);
    remarks_add(describer, "skipped", model->skipped);
    strings_add(describer, "assumptions", model->assumptions);
    strings_add(describer, "arguments", model->arguments);
}

/* What runtime/standalone/main.c needs in place of those tables. */
static void standalone_define(Text *input, Describer *describer, const Model *model) {
    Names sources = {0}, regions = {0};
    EACH (claim, model->claims)
        if (claim.kind == LURCH_CLAIM_RECOVERABLE)
            fail_at(claim.at, "a standalone checker only walks, and `recoverable` needs a proof");
    EACH (transition, model->transitions)
        PUSH(sources, state_name(describer, transition.source));
    PUSH(sources, "-1");
    PUSH(regions, "1");
    EACH (variable, model->variables)
        if (variable->role == ROLE_CONTROL)
            PUSH(regions, string_format("state->%s", field_name(describer, variable)));
    bool has_queues = false;
    EACH (move, model->moves)
        has_queues |= move.kind == LURCH_MOVE_TAKE;
    m4_define_flag(input, "queueing", has_queues);
    m4_define(input, "sources", c_list(sources, 0, 52));
    m4_define(input, "regions", c_list(regions, 1, 28));
    m4_define_number(input, "way_out",
                     condition_number(describer, describer->liveness.any_way_out));
    m4_call(&describer->tables, "put_counts", "ddd", model->states.count, model->transitions.count,
            model->claims.count);
}

static void tables_define(Text *input, Describer *describer, const Model *model) {
    moves_add(describer, model);
    choices_add(describer, model);
    faults_add(describer, model);
    liveness_add(input, describer, model);
    ignoring_define(input, describer, model);
    if (describer->standalone)
        standalone_define(input, describer, model);
    else
        library_tables_add(describer, model);
    m4_define_calls(input, "tables", &describer->tables);

    Text arrays = {0};
    if (model->at.source)
        m4_call(&arrays, "put_chart_file", "c", c_string(model->at.source->path));
    if (describer->state_lists.count)
        m4_call(&arrays, "put_array", "ccc", "int", "lists_of_states",
                c_list(describer->state_lists, 0, 40));
    if (describer->competitor_lists.count)
        m4_call(&arrays, "put_array", "ccc", "LurchCompetitor", "lists_of_competitors",
                c_list(describer->competitor_lists, 0, 47));
    m4_define_calls(input, "arrays", &arrays);
}

Exprs c_data_define(Text *input, const Model *model, CExpressions *expressions,
                    const Locals *locals, const CGuards *guards, bool standalone) {
    Describer describer = {model,
                           expressions,
                           model_layout(model),
                           model_liveness(model),
                           .standalone = standalone,
                           .rows = NEW_ARRAY(int, model->variables.count)};
    m4_define(input, "name", m4_encode(model->name));
    m4_define(input, "semantics", m4_encode(model->semantics));
    m4_define(input, "version", LURCH_VERSION);
    m4_define(input, "place", place(&describer, model->at));
    m4_define_flag(input, "standalone", standalone);
    m4_define_number(input, "looping", model->long_step_cut != NONE || model->host);
    m4_define(input, "most_payloads",
              model->most_payloads > 1 ? c_real(model->most_payloads) : "0");
    m4_define_number(input, "machines", model->machines.count);
    m4_define_number(input, "time_scale", model->time_scale);
    m4_define_flag(input, "doubtful", model->doubtful);
    m4_define_flag(input, "sampled", model->sampled);
    m4_define_flag(input, "unobserved_feeds_back", model->unobserved_feeds_back);
    fields_define(input, &describer, locals);
    layout_define(input, &describer, guards);
    constants_define(input, model, expressions);
    hash_define(input, &describer);
    tables_define(input, &describer, model);
    return describer.conditions;
}
