#include "lanes/sweep.h"

#include "emit/m4.h"
#include "lanes/pick.h"
#include "model/layout.h"
#include "model/liveness.h"

enum {
    PART_CELLS = 1500,      /* after which a part of a sweep ends with its group */
    MOST_PART_CELLS = 4000, /* after which it ends even within a group */
    STEP_PLANES = 64,       /* enough for any depth */
    INLINE_CLAIM = 80       /* operations; a longer claim has a C function of its own */
};

/* For each control variable, the innermost region of a <parallel> that it is in, or NONE. */
static int *regions_find(const Model *model) {
    int *of_state = NEW_ARRAY(int, model->states.count);
    int *of_variable = NEW_ARRAY(int, model->variables.count);
    EACH (variable, model->variables)
        of_variable[variable->number] = NONE;
    EACH (state, model->states) {
        bool is_region = state.parent != NONE && model->states.items[state.parent].parallel;
        of_state[state_at] = is_region              ? state_at
                             : state.parent == NONE ? NONE
                                                    : of_state[state.parent];
        if (state.active && !is_region)
            of_variable[state.active->number] = of_state[state_at];
    }
    return of_variable;
}

/* Moves of one group have the same key: the region that the guard reads first, or else a number
 * after those of the states, for the machine. */
static int group_key(const Model *model, const int *regions, const Move *move) {
    Accesses reads = expr_reads(move->guard);
    EACH (read, reads)
        if (!model->lockstep && regions[read.variable->number] != NONE)
            return regions[read.variable->number];
    return model->states.count + (model->lockstep ? 0 : move->machine + 1);
}

/* It leaves out the moves that no search takes. */
static MoveGroups groups_find(const Model *model) {
    MoveGroups groups = {0};
    const int *regions = regions_find(model);
    int *places = NEW_ARRAY(int, model->states.count + model->machines.count + 1);
    EACH (move, model->moves) {
        if (move.replay_only)
            continue;
        int *place = &places[group_key(model, regions, &move)];
        if (!*place) {
            PUSH(groups, (Numbers){0});
            *place = groups.count;
        }
        REQUIRE(groups.items);
        PUSH(groups.items[*place - 1], move_at);
    }
    return groups;
}

static bool claim_is_tested(const ModelClaim *claim) {
    switch (claim->kind) {
    case LURCH_CLAIM_INVARIANT:
    case LURCH_CLAIM_REACHABLE: return true;
    case LURCH_CLAIM_PROGRESS:
    case LURCH_CLAIM_LEADS_TO:
    case LURCH_CLAIM_NEVER:
    case LURCH_CLAIM_RECOVERABLE:
    case LURCH_CLAIM_LTL:
    case LURCH_CLAIM_RANGE:
    case LURCH_CLAIM_END:
    case LURCH_CLAIM_ASSUME: break;
    }
    return false;
}

static void claim_test(Masker *masker, int number) {
    const Model *model = masker->blaster->model;
    const ModelClaim *claim = &model->claims.items[number];
    masker->blaster->at = claim->at.line ? claim->at : model->at;
    Wire holds = blast_condition(masker->blaster, claim->condition);
    masked_hand_over(masker);
    if (claim->kind == LURCH_CLAIM_INVARIANT)
        masked_fault(masker, wire_and(masker->circuit, masker->mask, wire_not(holds)),
                     claim->fault);
    else
        masked_cover(masker, wire_and(masker->circuit, masker->mask, holds),
                     model->states.count + model->transitions.count + number);
}

/* The name of its C function, or NULL if it has none. */
static const char *claim_function(Blaster *blaster, int number) {
    const ModelClaim *claim = &blaster->model->claims.items[number];
    bool is_large =
        claim_is_tested(claim) && expr_operations(blaster, claim->condition) >= INLINE_CLAIM;
    return is_large ? string_format("lanes_claim_%d", number) : NULL;
}

static void claims_define(Sweep *sweep) {
    Masker *masker = sweep->masker;
    const Model *model = masker->blaster->model;
    sweep->claim_reads = NEW_ARRAY(Accesses, model->claims.count);
    EACH (claim, model->claims) {
        const char *name = claim_function(masker->blaster, claim_at);
        sweep->claim_reads[claim_at] = expr_reads(claim.condition);
        if (!name)
            continue;
        masked_function_begin(masker);
        claim_test(masker, claim_at);
        function_end(masker->circuit, name, comment_make(claim.at, claim.text));
    }
}

static Wire lanes_unstable(Masker *masker, Wire lanes) {
    Wire stable = blast_condition(masker->blaster, masker->blaster->model->stable);
    masker->mask = lanes;
    masked_hand_over(masker);
    return wire_and(masker->circuit, masker->mask, wire_not(stable));
}

/* One microstep. It leaves in the mask's plane the lanes that need another. */
static void microstep_define(Masker *masker) {
    masked_function_begin(masker);
    circuit_drop_scratch(masker->circuit);
    masked_run(masker, masker->blaster->model->microstep);
    circuit_drop_scratch(masker->circuit);
    plane_set(masker->circuit, LURCH_PLANE_MASK, lanes_unstable(masker, masker->mask));
    function_end(masker->circuit, "lanes_microstep", "one microstep");
}

/* Runs microsteps in the lanes that have just moved, until they are stable. Then tests the claims
 * that are `due`, or all of them for NULL. */
static void step_finish(Masker *masker, Wire moved, const bool *due) {
    Circuit *circuit = masker->circuit;
    const Model *model = masker->blaster->model;
    circuit_drop_scratch(circuit);
    masker->mask =
        lanes_unstable(masker, wire_and(circuit, moved, plane_get(circuit, LURCH_PLANE_LIVE)));
    masked_call(masker, "lurch_lanes_settle");
    masker->mask = wire_and(circuit, moved, plane_get(circuit, LURCH_PLANE_LIVE));
    EACH (claim, model->claims) {
        if (!claim_is_tested(&claim) || (due && !due[claim_at]))
            continue;
        const char *name = claim_function(masker->blaster, claim_at);
        if (name)
            masked_call(masker, name);
        else
            claim_test(masker, claim_at);
    }
}

/* For each claim, whether a step by one of these moves may change it. */
static const bool *claims_due(const Sweep *sweep, Numbers group) {
    const Model *model = sweep->masker->blaster->model;
    bool *due = NEW_ARRAY(bool, model->claims.count + 1);
    EACH (move, group) {
        Effects effects =
            code_effects(model, sweep->masker->effects, model->moves.items[move].body);
        for (int claim = 0; claim < model->claims.count; claim++)
            due[claim] = due[claim] ||
                         access_set_overlaps(&effects.writes, sweep->claim_reads[claim]) ||
                         access_set_overlaps(&sweep->settling.writes, sweep->claim_reads[claim]);
    }
    return due;
}

static void part_end(Sweep *sweep) {
    Circuit *circuit = sweep->masker->circuit;
    int width = shape_of_range(0, sweep->groups.count ? sweep->groups.count - 1 : 0).width;
    plane_include(circuit, LURCH_PLANE_ABLE, sweep->able);
    sweep->able = NO_LANES;
    if (sweep->steps[0].sum != NO_LANES)
        plane_include(circuit, LURCH_PLANE_CARRY,
                      columns_store(circuit, sweep->steps, sweep->first_step, width));
    function_end(circuit, string_format("lanes_sweep_%d", sweep->parts++), "part of a sweep");
}

/* This may begin a new C function, so the caller must hold no wires: only planes survive. */
static void part_end_if_full(Sweep *sweep, int cells) {
    if (sweep->masker->circuit->cells.count < cells)
        return;
    part_end(sweep);
    function_begin(sweep->masker->circuit);
}

static void move_locate(Blaster *blaster, const Move *move) {
    blaster->at = move->at.line ? move->at : blaster->model->at;
}

/* Picks an enabled move in each lane of the plane `turn`. The lanes that picked each move are left
 * in the planes from `masks` on, and `turn` keeps the lanes that picked any. */
static void group_pick(Sweep *sweep, Numbers group, int turn, int masks) {
    Blaster *blaster = sweep->masker->blaster;
    Circuit *circuit = &blaster->circuit;
    const Model *model = blaster->model;
    Expr **guards = NEW_ARRAY(Expr *, group.count);
    Wire *options = NEW_ARRAY(Wire, group.count);
    EACH (number, group) {
        const Move *move = &model->moves.items[number];
        move_locate(blaster, move);
        guards[number_at] =
            move_needs_admission(move) ? expr_and(move->guard, model->admits) : move->guard;
        plane_set(circuit, masks + number_at, blast_condition(blaster, guards[number_at]));
        sweep->masker->mask = plane_get(circuit, LURCH_PLANE_LIVE);
        masked_hand_over(sweep->masker);
        part_end_if_full(sweep, MOST_PART_CELLS);
    }
    for (int at = 0; at < group.count; at++)
        options[at] = plane_get(circuit, masks + at);
    Wire lanes = wire_and(circuit, plane_get(circuit, turn), plane_get(circuit, LURCH_PLANE_LIVE));
    Wire able = pick_option(blaster, &lanes, options, guards, group.count, sweep->groups.count > 1);
    sweep->able = wire_or(circuit, sweep->able, able);
    plane_set(circuit, turn, lanes);
    columns_add(circuit, sweep->steps, plane_get(circuit, turn));
    for (int at = 0; at < group.count; at++)
        plane_set(circuit, masks + at, options[at]);
}

/* The runtime stops watching a group when it has seen each of its moves taken. */
static void group_watch(Sweep *sweep, int number, int masks) {
    Circuit *circuit = sweep->masker->circuit;
    Numbers group = sweep->groups.items[number];
    circuit_line(circuit, "put_lanes_watch", NO_LANES, string_format("%d", number));
    for (int at = 0; at < group.count; at++)
        circuit_line(circuit, "put_lanes_taken", plane_get(circuit, masks + at),
                     string_format("%d", sweep->moves.count + at));
    circuit_line(circuit, "put_lanes_end", NO_LANES, "");
}

/* If all the moves end with a call of one procedure, as under `sync`, that call need run only once,
 * for all their lanes together. Returns it, or NULL. */
static Stmt *common_ending(const Model *model, Numbers group) {
    Stmt *ending = model->moves.items[group.items[0]].body.last;
    EACH (move, group) {
        const Stmt *last = model->moves.items[move].body.last;
        if (!last || last->kind != STMT_CALL || last->procedure != ending->procedure)
            return NULL;
    }
    return ending;
}

static void group_move(Sweep *sweep, Numbers group, int turn, int masks) {
    Masker *masker = sweep->masker;
    Circuit *circuit = masker->circuit;
    const Model *model = masker->blaster->model;
    Stmt *ending = common_ending(model, group);
    FiringMark first = firings_mark(circuit);
    int all_views = circuit->replaced.count;
    circuit_drop_scratch(circuit);
    EACH (number, group) {
        const Move *move = &model->moves.items[number];
        FiringMark own = firings_mark(circuit);
        move_locate(masker->blaster, move);
        circuit_line(circuit, "put_lanes_comment", NO_LANES,
                     m4_encode(comment_make(move->at, move->line)));
        masker->mask = plane_get(circuit, masks + number_at);
        plane_drop(circuit, masks + number_at);
        masked_witness(masker, masker->mask, sweep->first_taken + sweep->moves.count);
        PUSH(sweep->moves, number);
        int views = circuit->replaced.count;
        blast_assume(masker->blaster, move->guard);
        if (ending)
            masked_run_before(masker, move->body, move->body.last);
        else
            masked_move(masker, move->body);
        views_restore(circuit, views);
        firings_overlay(circuit, first, own);
        if (number_at + 1 < group.count)
            part_end_if_full(sweep, MOST_PART_CELLS);
    }
    views_forget(circuit, all_views);
    masker->mask =
        wire_and(circuit, plane_get(circuit, turn), plane_get(circuit, LURCH_PLANE_LIVE));
    masked_run(masker, (Code){ending, ending});
    step_finish(masker, plane_get(circuit, turn), claims_due(sweep, group));
}

static void groups_define(Sweep *sweep) {
    Circuit *circuit = sweep->masker->circuit;
    function_begin(circuit);
    EACH (group, sweep->groups) {
        if (blaster_is_stopped(sweep->masker->blaster))
            break;
        part_end_if_full(sweep, PART_CELLS);
        int masks = planes_add(circuit, group.count, NULL, false);
        group_pick(sweep, group, sweep->first_turn + group_at, masks);
        group_watch(sweep, group_at, masks);
        group_move(sweep, group, sweep->first_turn + group_at, masks);
        plane_drop(circuit, sweep->first_turn + group_at);
        circuit_spill(circuit);
    }
    part_end(sweep);
}

static void start_define(Masker *masker) {
    masked_function_begin(masker);
    circuit_drop_scratch(masker->circuit);
    masker->blaster->narrower = &masker->blaster->starting;
    masked_run(masker, masker->blaster->model->start);
    masker->blaster->narrower = &masker->blaster->later;
    blast_check_fixed(masker->blaster);
    masked_hand_over(masker);
    step_finish(masker, masker->mask, NULL);
    function_end(masker->circuit, "lanes_start", "the first step");
}

static void rest_define(Blaster *blaster) {
    Circuit *circuit = &blaster->circuit;
    function_begin(circuit);
    Wire rests = blast_condition(blaster, model_liveness(blaster->model).may_rest);
    plane_set(circuit, LURCH_PLANE_MASK, wire_and(circuit, rests, wire_not(blaster->outgrown)));
    function_end(circuit, "lanes_may_rest", "where stopping is no deadlock");
}

Sweep sweep_build(Blaster *blaster) {
    const Model *model = blaster->model;
    Circuit *circuit = &blaster->circuit;
    Sweep sweep = {.groups = groups_find(model)};
    sweep.first_turn = planes_add(circuit, sweep.groups.count, "TURNS", false);
    sweep.first_watched = planes_add(circuit, sweep.groups.count, "WATCHED", false);
    sweep.first_step = planes_add(circuit, STEP_PLANES, "STEPS", false);
    sweep.first_taken = planes_add(circuit, model->moves.count, "TAKEN", false);
    EACH (variable, model->variables)
        if (variable_is_stable(variable))
            variable_plane(blaster, variable);
    sweep.masker = masker_new(blaster);
    sweep.settling = code_effects(model, sweep.masker->effects, model->microstep);
    claims_define(&sweep);
    microstep_define(sweep.masker);
    start_define(sweep.masker);
    groups_define(&sweep);
    rest_define(blaster);
    blaster_is_stopped(blaster);
    return sweep;
}

static void variables_define(Text *input, const Sweep *sweep) {
    const Blaster *blaster = sweep->masker->blaster;
    Text constants = {0}, rows = {0};
    int count = 0;
    m4_call(&constants, "put_lanes_constant", "cd", "TURNS", sweep->first_turn);
    m4_call(&constants, "put_lanes_constant", "cd", "WATCHED", sweep->first_watched);
    m4_call(&constants, "put_lanes_constant", "cd", "STEPS", sweep->first_step);
    m4_call(&constants, "put_lanes_constant", "cd", "TAKEN", sweep->first_taken);
    m4_call(&constants, "put_lanes_constant", "cd", "FAULTS", sweep->masker->first_fault);
    EACH (variable, blaster->model->variables) {
        const char *name = blaster->names.variables[variable_at];
        Shape shape = variable_shape(blaster, variable);
        if (!blaster->first_planes[variable_at])
            continue;
        m4_call(&constants, "put_lanes_constant", "cd", string_format("AT_%s", name),
                blaster->first_planes[variable_at]);
        if (variable->role == ROLE_SCRATCH)
            continue;
        m4_call(&rows, "put_lanes_variable", "cdddblbbb", name, shape.width,
                variable_elements(variable_narrowed(blaster, variable)),
                variable_elements(variable), shape.is_signed,
                variable_narrowed(blaster, variable)->initial, variable->real,
                variable_is_stable(variable), variable->length > 0);
        count++;
    }
    m4_define_calls(input, "constants", &constants);
    m4_define_table(input, "variables", &rows, count);
}

void sweep_define(Text *input, const Sweep *sweep) {
    const Masker *masker = sweep->masker;
    Text parts = {0}, moves = {0}, witnesses = {0};
    for (int part = 0; part < sweep->parts; part++)
        m4_call(&parts, "put_lanes_part", "d", part);
    EACH (group, sweep->groups)
        EACH (move, group)
            m4_call(&moves, "put_lanes_move", "dd", move, group_at);
    EACH (witness, masker->witnesses)
        m4_call(&witnesses, "put_lanes_witness", "dd", witness.plane, witness.place);
    m4_define_calls(input, "functions", &masker->circuit->functions);
    m4_define_table(input, "parts", &parts, sweep->parts);
    m4_define_table(input, "moves", &moves, sweep->moves.count);
    m4_define_table(input, "witnesses", &witnesses, masker->witnesses.count);
    m4_define_number(input, "planes", masker->circuit->planes.count);
    m4_define_number(input, "groups", sweep->groups.count);
    m4_define_flag(input, "sure_firing", masker->sure_firings.count > 0);
    variables_define(input, sweep);
}
