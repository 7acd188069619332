#include "lanes/sweep.h"

#include "emit/m4.h"
#include "lanes/estimate.h"
#include "lanes/pick.h"
#include "lanes/print.h"
#include "model/liveness.h"

enum { PART_CELLS = 1200, INLINE_CLAIM = 80 };

static bool claim_is_tested(const ModelClaim *claim) {
    return claim->kind == LURCH_CLAIM_INVARIANT || claim->kind == LURCH_CLAIM_REACHABLE;
}

static void claim_test(Masker *masker, int number) {
    const Model *model = masker->slicer->model;
    const ModelClaim *claim = &model->claims.items[number];
    masker->slicer->at = claim->at.line ? claim->at : model->at;
    Wire holds = slice_condition(masker->slicer, claim->condition);
    if (claim->kind == LURCH_CLAIM_INVARIANT)
        masked_fault(masker, wire_and(masker->circuit, masker->mask, wire_not(holds)),
                     claim->fault);
    else
        masked_cover(masker, wire_and(masker->circuit, masker->mask, holds),
                     model->states.count + model->transitions.count + number);
}

static const char *claim_function(const Model *model, int number) {
    const ModelClaim *claim = &model->claims.items[number];
    bool is_large = claim_is_tested(claim) && expr_operations(claim->condition) >= INLINE_CLAIM;
    return is_large ? string_format("lanes_claim_%d", number) : NULL;
}

static void claims_define(Sweep *sweep) {
    Masker *masker = sweep->masker;
    const Model *model = masker->slicer->model;
    sweep->claim_reads = NEW_ARRAY(Accesses, model->claims.count);
    EACH (claim, model->claims) {
        const char *name = claim_function(model, claim_at);
        sweep->claim_reads[claim_at] = expr_reads(claim.condition);
        if (!name)
            continue;
        masked_function_begin(masker);
        claim_test(masker, claim_at);
        function_end(masker->circuit, name, comment_make(claim.at, claim.text));
    }
}

static Wire lanes_unstable(Masker *masker, Wire lanes) {
    Wire stable = slice_condition(masker->slicer, masker->slicer->model->stable);
    return wire_and(masker->circuit, lanes, wire_not(stable));
}

/* One microstep. It leaves in the mask's plane the lanes that need another. */
static void microstep_define(Masker *masker) {
    masked_function_begin(masker);
    circuit_drop_scratch(masker->circuit);
    masked_run(masker, masker->slicer->model->microstep);
    circuit_drop_scratch(masker->circuit);
    plane_set(masker->circuit, LURCH_PLANE_MASK, lanes_unstable(masker, masker->mask));
    function_end(masker->circuit, "lanes_microstep", "one microstep");
}

/* Settles the lanes that have just moved, and tests the claims that are `due` in them. */
static void step_finish(Masker *masker, Wire moved, const bool *due) {
    Circuit *circuit = masker->circuit;
    const Model *model = masker->slicer->model;
    circuit_drop_scratch(circuit);
    masker->mask =
        lanes_unstable(masker, wire_and(circuit, moved, plane_get(circuit, LURCH_PLANE_LIVE)));
    masked_call(masker, "lurch_lanes_settle");
    masker->mask = wire_and(circuit, moved, plane_get(circuit, LURCH_PLANE_LIVE));
    EACH (claim, model->claims) {
        if (!claim_is_tested(&claim) || (due && !due[claim_at]))
            continue;
        const char *name = claim_function(model, claim_at);
        if (name)
            masked_call(masker, name);
        else
            claim_test(masker, claim_at);
    }
}

static const bool *claims_due(const Sweep *sweep, Numbers team) {
    const Model *model = sweep->masker->slicer->model;
    bool *due = NEW_ARRAY(bool, model->claims.count + 1);
    EACH (move, team) {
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
    function_end(sweep->masker->circuit, string_format("lanes_sweep_%d", sweep->parts++),
                 "part of a sweep");
}

/* No wire outlives this. */
static void part_end_if_full(Sweep *sweep) {
    if (sweep->masker->circuit->cells.count < PART_CELLS)
        return;
    part_end(sweep);
    function_begin(sweep->masker->circuit);
}

static void move_locate(Slicer *slicer, const Move *move) {
    slicer->at = move->at.line ? move->at : slicer->model->at;
}

/* Leaves each move's lanes in its plane, from `masks` on, and all of them in the plane `turn`. */
static void team_pick(Sweep *sweep, Numbers team, int turn, int masks) {
    Slicer *slicer = sweep->masker->slicer;
    Circuit *circuit = &slicer->circuit;
    const Model *model = slicer->model;
    Expr **guards = NEW_ARRAY(Expr *, team.count);
    Wire *options = NEW_ARRAY(Wire, team.count);
    EACH (number, team) {
        const Move *move = &model->moves.items[number];
        move_locate(slicer, move);
        guards[number_at] =
            move_needs_quiet(move) ? expr_and(move->guard, model->quiet) : move->guard;
        plane_set(circuit, masks + number_at, slice_condition(slicer, guards[number_at]));
        part_end_if_full(sweep);
    }
    for (int at = 0; at < team.count; at++)
        options[at] = plane_get(circuit, masks + at);
    Wire lanes = wire_and(circuit, plane_get(circuit, turn), plane_get(circuit, LURCH_PLANE_LIVE));
    Wire able = pick_option(slicer, lanes, options, guards, team.count);
    plane_include(circuit, LURCH_PLANE_ABLE, able);
    plane_set(circuit, turn, wire_and(circuit, lanes, able));
    plane_store(circuit, turn);
    for (int at = 0; at < team.count; at++)
        plane_set(circuit, masks + at, options[at]);
}

/* The call that ends every move of the team, as under `sync`, and so need run only once; or NULL.
 */
static Stmt *common_ending(const Model *model, Numbers team) {
    Stmt *ending = model->moves.items[team.items[0]].body.last;
    EACH (move, team) {
        const Stmt *last = model->moves.items[move].body.last;
        if (!last || last->kind != STMT_CALL || last->procedure != ending->procedure)
            return NULL;
    }
    return ending;
}

static void team_move(Sweep *sweep, Numbers team, int turn, int masks) {
    Masker *masker = sweep->masker;
    Circuit *circuit = masker->circuit;
    const Model *model = masker->slicer->model;
    Stmt *ending = common_ending(model, team);
    ShotMark first = shots_mark(circuit);
    circuit_drop_scratch(circuit);
    EACH (number, team) {
        const Move *move = &model->moves.items[number];
        ShotMark own = shots_mark(circuit);
        move_locate(masker->slicer, move);
        circuit_line(circuit, "put_lanes_comment", NO_LANES,
                     m4_encode(comment_make(move->at, move->line)));
        masker->mask = plane_get(circuit, masks + number_at);
        plane_drop(circuit, masks + number_at);
        masked_witness(masker, masker->mask, sweep->first_taken + sweep->moves.count);
        PUSH(sweep->moves, number);
        if (ending)
            masked_run_before(masker, move->body, move->body.last);
        else
            masked_branch(masker, move->body);
        shots_overlay(circuit, first, own);
        if (number_at + 1 < team.count)
            part_end_if_full(sweep);
    }
    masker->mask =
        wire_and(circuit, plane_get(circuit, turn), plane_get(circuit, LURCH_PLANE_LIVE));
    masked_run(masker, (Code){ending, ending});
    step_finish(masker, plane_get(circuit, turn), claims_due(sweep, team));
}

static void teams_define(Sweep *sweep) {
    Circuit *circuit = sweep->masker->circuit;
    function_begin(circuit);
    EACH (team, sweep->teams) {
        if (slicer_is_stopped(sweep->masker->slicer))
            break;
        part_end_if_full(sweep);
        int masks = planes_add(circuit, team.count, NULL, false);
        team_pick(sweep, team, sweep->first_turn + team_at, masks);
        team_move(sweep, team, sweep->first_turn + team_at, masks);
        circuit_pause(circuit);
    }
    part_end(sweep);
}

static void start_define(Masker *masker) {
    masked_function_begin(masker);
    circuit_drop_scratch(masker->circuit);
    masked_run(masker, masker->slicer->model->start);
    step_finish(masker, masker->mask, NULL);
    function_end(masker->circuit, "lanes_start", "the first step");
}

static void rest_define(Slicer *slicer) {
    Circuit *circuit = &slicer->circuit;
    function_begin(circuit);
    Wire rests = slice_condition(slicer, model_liveness(slicer->model).may_rest);
    plane_set(circuit, LURCH_PLANE_MASK, rests);
    function_end(circuit, "lanes_may_rest", "where stopping is no deadlock");
}

Sweep sweep_build(Slicer *slicer) {
    const Model *model = slicer->model;
    Circuit *circuit = &slicer->circuit;
    Sweep sweep = {.teams = teams_find(model)};
    sweep.first_turn = planes_add(circuit, sweep.teams.count, "TURNS", false);
    sweep.first_taken = planes_add(circuit, model->moves.count, "TAKEN", false);
    EACH (variable, model->variables)
        if (variable->role <= ROLE_HIDDEN)
            variable_plane(slicer, variable);
    sweep.masker = masker_new(slicer);
    sweep.settling = code_effects(model, sweep.masker->effects, model->microstep);
    claims_define(&sweep);
    microstep_define(sweep.masker);
    start_define(sweep.masker);
    teams_define(&sweep);
    rest_define(slicer);
    slicer_is_stopped(slicer);
    return sweep;
}
