#include "lanes/masked.h"

#include "emit/m4.h"
#include "lanes/estimate.h"
#include "lanes/pick.h"
#include "lanes/print.h"
#include "model/walk.h"

enum {
    SKIP_WEIGHT = 160, /* a test for an empty mask is hard to predict, and parts the registers */
    INLINE_WEIGHT = 160,
    PAUSE_CELLS = 40,
    NO_ESCAPE = INT32_MAX
};

typedef struct Exit {
    const Stmt *stmt;
    int depth; /* from 1 */
    int plane; /* the lanes that have left */
    struct Exit *outer;
} Exit;

static void escape_note(Masker *masker, int depth) {
    masker->escape = depth < masker->escape ? depth : masker->escape;
}

/* Where control divides. If every lane comes out where it joins, the mask is simply as before. */
typedef struct {
    Wire before, after;
    int escape;
    ShotMark shots;
} Fork;

static Fork fork_begin(Masker *masker) {
    Fork fork = {masker->mask, NO_LANES, masker->escape, shots_mark(masker->circuit)};
    masker->escape = NO_ESCAPE;
    return fork;
}

static void fork_take(Masker *masker, Fork *fork, Wire condition, Code code) {
    ShotMark shots = shots_mark(masker->circuit);
    masker->mask = wire_and(masker->circuit, fork->before, condition);
    masked_branch(masker, code);
    shots_overlay(masker->circuit, fork->shots, shots);
    fork->after = wire_or(masker->circuit, fork->after, masker->mask);
}

static void fork_end(Masker *masker, const Fork *fork) {
    int depth = masker->exit ? masker->exit->depth : 0;
    masker->mask = masker->escape > depth ? fork->before : fork->after;
    escape_note(masker, fork->escape);
}

void masked_branch(Masker *masker, Code code) {
    Circuit *circuit = masker->circuit;
    bool only_calls = code.first && !code.first->next && code.first->kind == STMT_CALL;
    if (masker->mask == NO_LANES || only_calls ||
        code_operations(code, masker->weights) < SKIP_WEIGHT) {
        masked_run(masker, code);
        return;
    }
    Fork fork = fork_begin(masker);
    int survivors = planes_add(circuit, 1, NULL, false);
    plane_set(circuit, survivors, masker->mask);
    circuit_open(circuit, "put_lanes_if", masker->mask);
    masked_run(masker, code);
    if (masker->mask != fork.before)
        plane_set(circuit, survivors, masker->mask);
    circuit_close(circuit);
    fork.after = plane_get(circuit, survivors);
    fork_end(masker, &fork);
}

static void if_run(Masker *masker, const Stmt *stmt) {
    Wire condition = slice_condition(masker->slicer, stmt->value);
    Fork fork = fork_begin(masker);
    fork_take(masker, &fork, condition, stmt->body);
    fork_take(masker, &fork, wire_not(condition), stmt->otherwise);
    fork_end(masker, &fork);
}

static void switch_run(Masker *masker, const Stmt *stmt) {
    Word value = slice_value(masker->slicer, stmt->value);
    Fork fork = fork_begin(masker);
    Wire matched = NO_LANES;
    for (const Case *each = stmt->cases; each; each = each->next) {
        Wire matches = word_is(masker->circuit, &value, each->value);
        matched = wire_or(masker->circuit, matched, matches);
        fork_take(masker, &fork, matches, each->body);
    }
    fork_take(masker, &fork, wire_not(matched), stmt->otherwise);
    fork_end(masker, &fork);
}

static void stmt_run(Masker *masker, const Stmt *stmt);

/* It goes round while any lane is still in it. */
static void loop_run(Masker *masker, Code body) {
    Circuit *circuit = masker->circuit;
    int looping = planes_add(circuit, 1, NULL, false);
    plane_set(circuit, looping, masker->mask);
    circuit_open(circuit, "put_lanes_loop", NO_LANES);
    masker->mask = plane_get(circuit, looping);
    for (const Stmt *stmt = body.first; stmt; stmt = stmt->next) {
        Wire before = masker->mask;
        stmt_run(masker, stmt);
        if (masker->mask != before || !stmt->next)
            circuit_jump(circuit, "put_lanes_break", masker->mask, "");
    }
    plane_set(circuit, looping, masker->mask);
    circuit_close(circuit);
    masker->mask = NO_LANES;
}

static void block_run(Masker *masker, const Stmt *stmt) {
    Circuit *circuit = masker->circuit;
    Exit exit = {stmt, masker->exit ? masker->exit->depth + 1 : 1,
                 planes_add(circuit, 1, NULL, false), masker->exit};
    Fork fork = fork_begin(masker);
    plane_set(circuit, exit.plane, NO_LANES);
    masker->exit = &exit;
    if (stmt->kind == STMT_LOOP)
        loop_run(masker, stmt->body);
    else
        masked_run(masker, stmt->body);
    masker->exit = exit.outer;
    fork.after = wire_or(circuit, masker->mask, plane_get(circuit, exit.plane));
    plane_drop(circuit, exit.plane);
    fork_end(masker, &fork);
}

static void leave_run(Masker *masker, const Stmt *target) {
    const Exit *exit = masker->exit;
    while (exit && exit->stmt != target)
        exit = exit->outer;
    REQUIRE(exit);
    plane_include(masker->circuit, exit->plane, masker->mask);
    masker->mask = NO_LANES;
    escape_note(masker, exit->depth);
}

void masked_function_begin(Masker *masker) {
    function_begin(masker->circuit);
    masker->mask = plane_get(masker->circuit, LURCH_PLANE_MASK);
}

void masked_call(Masker *masker, const char *name) {
    if (masker->mask == NO_LANES)
        return;
    plane_set(masker->circuit, LURCH_PLANE_MASK, masker->mask);
    circuit_jump(masker->circuit, "put_lanes_call", masker->mask, name);
}

static const char *function_name(const Masker *masker, const Procedure *procedure) {
    return string_format("lanes_%s", masker->slicer->names.procedures[procedure->number]);
}

static void call_run(Masker *masker, const Procedure *procedure) {
    Circuit *circuit = masker->circuit;
    if (procedure->at.line)
        masker->slicer->at = procedure->at;
    if (!masker->defined[procedure->number]) {
        masked_run(masker, procedure->body);
        return;
    }
    masked_call(masker, function_name(masker, procedure));
    if (masker->effects[procedure->number].ends_path) {
        masker->mask = wire_and(circuit, masker->mask, plane_get(circuit, LURCH_PLANE_LIVE));
        escape_note(masker, 0);
    }
}

/* The place of the option picked, or their count. Narrows `choosers` to the lanes that had one. */
static Word option_choose(Masker *masker, const Stmt *stmt, Wire *choosers) {
    Circuit *circuit = masker->circuit;
    int count = (int)stmt->value->low;
    Wire *options = NEW_ARRAY(Wire, count + 1);
    for (int at = 0; at < count; at++)
        options[at] = slice_condition(masker->slicer, stmt->options[at]);
    Wire any = pick_option(masker->slicer, *choosers, options, stmt->options, count);
    options[count] = wire_not(any);
    *choosers = wire_and(circuit, *choosers, any);
    Word value = {.shape = shape_of_range(0, count)};
    for (int at = 0; at <= count; at++)
        for (int place = 0; place < value.shape.width; place++)
            if (at >> place & 1)
                value.bits[place] = wire_or(circuit, value.bits[place], options[at]);
    return value;
}

static void choose_run(Masker *masker, const Stmt *stmt) {
    Slicer *slicer = masker->slicer;
    Wire choosers = masker->mask;
    Word value = stmt->options ? option_choose(masker, stmt, &choosers)
                               : pick_below(slicer, choosers, stmt->value);
    slice_assign(slicer, masker->mask, stmt->variable, NULL, &value);
    if (slicer_is_stopped(slicer))
        return;
    int first = variable_plane(slicer, stmt->variable),
        width = variable_shape(stmt->variable).width;
    for (int plane = first; plane < first + width; plane++)
        plane_store(masker->circuit, plane);
    circuit_line(masker->circuit, "put_lanes_note", choosers,
                 string_format("%d, %d, %d", stmt->number, first, width));
    if (slicer->model->choices.items[stmt->number].guessed)
        plane_include(masker->circuit, LURCH_PLANE_GUESSED, choosers);
}

void masked_fault(Masker *masker, Wire lanes, int fault) {
    Circuit *circuit = masker->circuit;
    plane_include(circuit, masker->first_fault + fault, lanes);
    plane_include(circuit, LURCH_PLANE_FAULTED, lanes);
    if (lurch_rule_ends_path(masker->slicer->model->faults.items[fault].rule))
        plane_set(circuit, LURCH_PLANE_LIVE,
                  wire_and(circuit, plane_get(circuit, LURCH_PLANE_LIVE), wire_not(lanes)));
}

static void fault_run(Masker *masker, int fault) {
    masked_fault(masker, masker->mask, fault);
    if (lurch_rule_ends_path(masker->slicer->model->faults.items[fault].rule)) {
        masker->mask = NO_LANES;
        escape_note(masker, 0);
    }
}

static int *witness_of(const Masker *masker, Wire lanes) {
    return &masker->circuit->cells.items[lanes / 2].marks[lanes % 2];
}

void masked_witness(Masker *masker, Wire lanes, int plane) {
    *witness_of(masker, lanes) = plane;
    plane_include(masker->circuit, plane, lanes);
    plane_store(masker->circuit, plane);
}

void masked_cover(Masker *masker, Wire lanes, int place) {
    if (!*witness_of(masker, lanes))
        masked_witness(masker, lanes, planes_add(masker->circuit, 1, NULL, false));
    PUSH(masker->witnesses, (Witness){*witness_of(masker, lanes), place});
}

static void mark_run(Masker *masker, const Stmt *stmt) {
    if (stmt->mark == MARK_ENTERED)
        masked_cover(masker, masker->mask, stmt->number);
    if (stmt->mark == MARK_FIRED) {
        masked_cover(masker, masker->mask, masker->slicer->model->states.count + stmt->number);
        PUSH(masker->circuit->shots, masker->mask);
    }
}

static void assign_run(Masker *masker, const Stmt *stmt) {
    Word value = slice_value(masker->slicer, stmt->value);
    slice_assign(masker->slicer, masker->mask, stmt->variable, stmt->index, &value);
}

static void stmt_run(Masker *masker, const Stmt *stmt) {
    if (masker->mask == NO_LANES || slicer_is_stopped(masker->slicer))
        return;
    if (stmt->at.line)
        masker->slicer->at = stmt->at;
    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_FILL: assign_run(masker, stmt); break;
    case STMT_IF: if_run(masker, stmt); break;
    case STMT_SWITCH: switch_run(masker, stmt); break;
    case STMT_BLOCK:
    case STMT_LOOP: block_run(masker, stmt); break;
    case STMT_LEAVE: leave_run(masker, stmt->target); break;
    case STMT_CALL: call_run(masker, stmt->procedure); break;
    case STMT_CHOOSE: choose_run(masker, stmt); break;
    case STMT_FAULT: fault_run(masker, stmt->number); break;
    case STMT_MARK: mark_run(masker, stmt); break;
    }
}

void masked_run_before(Masker *masker, Code code, const Stmt *end) {
    for (const Stmt *stmt = code.first; stmt != end; stmt = stmt->next)
        stmt_run(masker, stmt);
}

void masked_run(Masker *masker, Code code) {
    masked_run_before(masker, code, NULL);
}

static void body_run(Masker *masker, Code body) {
    int paused = 0;
    for (const Stmt *stmt = body.first; stmt; stmt = stmt->next) {
        stmt_run(masker, stmt);
        if (masker->circuit->cells.count > paused + PAUSE_CELLS) {
            circuit_pause(masker->circuit);
            paused = masker->circuit->cells.count;
        }
    }
}

Masker *masker_new(Slicer *slicer) {
    const Model *model = slicer->model;
    Masker *masker = NEW(Masker);
    *masker =
        (Masker){.slicer = slicer,
                 .circuit = &slicer->circuit,
                 .effects = procedures_effects(model),
                 .weights = NEW_ARRAY(int, model->procedures.count),
                 .defined = model_called(model, ENTRY_POINTS_SEARCHED),
                 .first_fault = planes_add(&slicer->circuit, model->faults.count, "FAULTS", false)};
    EACH (procedure, model->procedures) {
        masker->weights[procedure_at] = code_operations(procedure->body, masker->weights);
        masker->defined[procedure_at] &= masker->weights[procedure_at] >= INLINE_WEIGHT;
        if (!masker->defined[procedure_at] || slicer_is_stopped(slicer))
            continue;
        slicer->at = procedure->at.line ? procedure->at : model->at;
        masked_function_begin(masker);
        body_run(masker, procedure->body);
        function_end(masker->circuit, function_name(masker, procedure),
                     comment_make(procedure->at, procedure->name));
    }
    return masker;
}
