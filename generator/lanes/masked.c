/* Control flow becomes masks, as in a compiler for SIMD. An `if` runs both of its branches, each
 * under the lanes that take it. A lane that leaves a block drops out of the mask and waits in the
 * block's plane, and joins again at the block's end. A loop goes round while any lane is still in
 * it. Long code is skipped by a real branch when its mask is empty. */
#include "lanes/masked.h"

#include "emit/m4.h"
#include "lanes/pick.h"
#include "model/passes.h"

enum {
    /* Shorter code runs even for an empty mask, since a branch is hard to predict and makes the
     * planes go back to memory. */
    SKIP_OPERATIONS = 160,
    INLINE_OPERATIONS = 160,      /* a shorter procedure is inlined */
    INLINE_ONCE_OPERATIONS = 800, /* or one that has a single call */
    SPILL_CELLS = 60,             /* between two spills in a procedure */
    NO_ESCAPE = INT32_MAX
};

/* The end of a block or loop around the code in hand. */
typedef struct Exit {
    const Stmt *stmt;
    int depth; /* from 1 */
    int plane; /* the lanes that have left */
    struct Exit *outer;
} Exit;

static void escape_note(Masker *masker, int depth) {
    masker->escape = depth < masker->escape ? depth : masker->escape;
}

/* A place where the lanes part, and later join again. The mask after it is the union of the masks
 * at the ends of its branches. But if no lane can escape from a branch to somewhere further out,
 * that union is just the mask from before, which costs no gates. */
typedef struct {
    Wire before, after;
    int escape;
    FiringMark firings;
    int views;
} Fork;

static Fork fork_begin(Masker *masker) {
    Fork fork = {masker->mask, NO_LANES, masker->escape, firings_mark(masker->circuit),
                 masker->circuit->replaced.count};
    masker->escape = NO_ESCAPE;
    return fork;
}

/* Otherwise it is inlined. The start cannot use a function that takes variables to be fixed. */
static bool is_called(const Masker *masker, const Procedure *procedure) {
    const Blaster *blaster = masker->blaster;
    return masker->defined[procedure->number] &&
           !(blaster->has_fixed && blaster->narrower == &blaster->starting &&
             masker->runs_later[procedure->number]);
}

static void branch_run(Masker *masker, Code code, bool ends_scratch);

static void fork_take(Masker *masker, Fork *fork, Wire condition, Code code) {
    FiringMark firings = firings_mark(masker->circuit);
    masker->mask = wire_and(masker->circuit, fork->before, condition);
    int views = masker->circuit->replaced.count;
    branch_run(masker, code, false);
    views_restore(masker->circuit, views);
    firings_overlay(masker->circuit, fork->firings, firings);
    fork->after = wire_or(masker->circuit, fork->after, masker->mask);
}

static void fork_end(Masker *masker, const Fork *fork) {
    int depth = masker->exit ? masker->exit->depth : 0;
    masker->mask = masker->escape > depth ? fork->before : fork->after;
    escape_note(masker, fork->escape);
    views_forget(masker->circuit, fork->views);
}

/* With `ends_scratch`, nothing after the code reads what it leaves in scratch variables. */
static void branch_run(Masker *masker, Code code, bool ends_scratch) {
    Circuit *circuit = masker->circuit;
    bool only_calls = code.first && !code.first->next && code.first->kind == STMT_CALL &&
                      is_called(masker, code.first->procedure);
    if (masker->mask == NO_LANES || masker->mask == masker->tested || only_calls ||
        code_operations(masker->blaster, code, masker->operations) < SKIP_OPERATIONS) {
        masked_run(masker, code);
        return;
    }
    Fork fork = fork_begin(masker);
    int survivors = planes_add(circuit, 1, NULL, false);
    plane_set(circuit, survivors, masker->mask);
    Wire outer = masker->tested;
    circuit_open_if(circuit, masker->tested = masker->mask);
    masked_run(masker, code);
    masker->tested = outer;
    if (ends_scratch)
        circuit_drop_scratch(circuit);
    if (masker->mask != fork.before)
        plane_set(circuit, survivors, masker->mask);
    circuit_close(circuit);
    fork.after = plane_get(circuit, survivors);
    fork_end(masker, &fork);
}

void masked_move(Masker *masker, Code body) {
    branch_run(masker, body, true);
    circuit_drop_scratch(masker->circuit);
}

static void paths_end(Circuit *circuit, Wire lanes) {
    plane_set(circuit, LURCH_PLANE_LIVE,
              wire_and(circuit, plane_get(circuit, LURCH_PLANE_LIVE), wire_not(lanes)));
}

void masked_hand_over(Masker *masker) {
    Circuit *circuit = masker->circuit;
    Wire outgrown = masker->blaster->outgrown, lanes = wire_and(circuit, masker->mask, outgrown);
    masker->blaster->outgrown = NO_LANES;
    if (lanes == NO_LANES)
        return;
    plane_include(circuit, LURCH_PLANE_OUTGROWN, lanes);
    paths_end(circuit, lanes);
    masker->mask = wire_and(circuit, masker->mask, wire_not(outgrown));
    masker->hand_overs++;
    escape_note(masker, 0);
}

static void if_run(Masker *masker, const Stmt *stmt) {
    Wire condition = blast_condition(masker->blaster, stmt->value);
    masked_hand_over(masker);
    Fork fork = fork_begin(masker);
    fork_take(masker, &fork, condition, stmt->body);
    fork_take(masker, &fork, wire_not(condition), stmt->otherwise);
    fork_end(masker, &fork);
}

static void switch_run(Masker *masker, const Stmt *stmt) {
    Word value = blast_value(masker->blaster, stmt->value);
    masked_hand_over(masker);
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

static void loop_run(Masker *masker, Code body) {
    Circuit *circuit = masker->circuit;
    int looping = planes_add(circuit, 1, NULL, false);
    plane_set(circuit, looping, masker->mask);
    circuit_open_loop(circuit);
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
    return string_format("lanes_%s", masker->blaster->names.procedures[procedure->number]);
}

static void call_run(Masker *masker, const Procedure *procedure) {
    Circuit *circuit = masker->circuit;
    if (procedure->at.line)
        masker->blaster->at = procedure->at;
    if (!is_called(masker, procedure)) {
        masked_run(masker, procedure->body);
        return;
    }
    masked_call(masker, function_name(masker, procedure));
    masker->hand_overs += masker->outgrows[procedure->number];
    if (masker->effects[procedure->number].ends_path || masker->outgrows[procedure->number]) {
        masker->mask = wire_and(circuit, masker->mask, plane_get(circuit, LURCH_PLANE_LIVE));
        escape_note(masker, 0);
    }
}

/* The index of the option that each lane picks, or the count of options if none holds. Narrows
 * `choosers` to the lanes that had an option. */
static Word option_choose(Masker *masker, const Stmt *stmt, Wire *choosers) {
    Circuit *circuit = masker->circuit;
    int count = (int)stmt->value->low;
    Wire *options = NEW_ARRAY(Wire, count + 1);
    for (int at = 0; at < count; at++)
        options[at] = blast_condition(masker->blaster, stmt->options[at]);
    Wire any = pick_option(masker->blaster, choosers, options, stmt->options, count, false);
    options[count] = wire_not(any);
    Word value = {.shape = shape_of_range(0, count)};
    for (int at = 0; at <= count; at++)
        for (int place = 0; place < value.shape.width; place++)
            if (at >> place & 1)
                value.bits[place] = wire_or(circuit, value.bits[place], options[at]);
    return value;
}

static void choose_run(Masker *masker, const Stmt *stmt) {
    Blaster *blaster = masker->blaster;
    Wire choosers = masker->mask;
    Word value = stmt->options ? option_choose(masker, stmt, &choosers)
                               : pick_below(blaster, choosers, stmt->value);
    masked_hand_over(masker);
    choosers = wire_and(masker->circuit, choosers, masker->mask);
    blast_store(blaster, masker->mask, stmt->variable, &value);
    if (blaster_is_stopped(blaster))
        return;
    int first = variable_plane(blaster, stmt->variable),
        width = variable_shape(blaster, stmt->variable).width;
    for (int plane = first; plane < first + width; plane++)
        plane_store(masker->circuit, plane);
    circuit_line(masker->circuit, "put_lanes_note", choosers,
                 string_format("%d, %d, %d", stmt->number, first, width));
    if (blaster->model->choices.items[stmt->number].guessed)
        plane_include(masker->circuit, LURCH_PLANE_GUESSED, choosers);
}

void masked_fault(Masker *masker, Wire lanes, int fault) {
    Circuit *circuit = masker->circuit;
    plane_include(circuit, masker->first_fault + fault, lanes);
    plane_include(circuit, LURCH_PLANE_FAULTED, lanes);
    if (lurch_rule_ends_path(masker->blaster->model->faults.items[fault].rule))
        paths_end(circuit, lanes);
}

static void fault_run(Masker *masker, int fault) {
    masked_fault(masker, masker->mask, fault);
    if (lurch_rule_ends_path(masker->blaster->model->faults.items[fault].rule)) {
        masker->mask = NO_LANES;
        escape_note(masker, 0);
    }
}

static int *witness_of(const Masker *masker, Wire lanes) {
    return &masker->circuit->cells.items[lanes / 2].witnesses[lanes % 2];
}

void masked_witness(Masker *masker, Wire lanes, int plane) {
    *witness_of(masker, lanes) = plane;
}

void masked_cover(Masker *masker, Wire lanes, int place) {
    if (!*witness_of(masker, lanes)) {
        int plane = planes_add(masker->circuit, 1, NULL, false);
        plane_include(masker->circuit, plane, lanes);
        plane_store(masker->circuit, plane);
        masked_witness(masker, lanes, plane);
    }
    PUSH(masker->witnesses, (Witness){*witness_of(masker, lanes), place});
}

static void mark_run(Masker *masker, const Stmt *stmt) {
    const Model *model = masker->blaster->model;
    switch (stmt->mark) {
    case MARK_ENTERED: masked_cover(masker, masker->mask, stmt->number); break;
    case MARK_FIRED:
        masked_cover(masker, masker->mask, model->states.count + stmt->number);
        if (!pointer_map_get(&masker->sure_firings, stmt))
            PUSH(masker->circuit->firings, masker->mask);
        break;
    case MARK_REACHED:
        masked_cover(masker, masker->mask,
                     model->states.count + model->transitions.count + stmt->number);
        break;
    /* Only the scalar engine needs these, and it takes again any path that shows something. */
    case MARK_HOST:
    case MARK_SELF_SEND:
    case MARK_TOOK:
    case MARK_DROPPED:
    case MARK_TOLD:
    case MARK_VALUE:
    case MARK_MOMENT:
    case MARK_SERVED:
    case MARK_COMPETED: break;
    }
}

static void assign_run(Masker *masker, const Stmt *stmt) {
    blast_assignment(masker->blaster, masker->mask, stmt);
    masked_hand_over(masker);
}

static void stmt_run(Masker *masker, const Stmt *stmt) {
    if (masker->mask == NO_LANES || blaster_is_stopped(masker->blaster))
        return;
    if (stmt->at.line)
        masker->blaster->at = stmt->at;
    switch (stmt->kind) {
    case STMT_HOST: UNEXPECTED_KIND();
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

/* The whole body of a C function. */
static void body_run(Masker *masker, Code body) {
    int spilled = 0;
    for (const Stmt *stmt = body.first; stmt; stmt = stmt->next) {
        stmt_run(masker, stmt);
        if (masker->circuit->cells.count > spilled + SPILL_CELLS) {
            circuit_spill(masker->circuit);
            spilled = masker->circuit->cells.count;
        }
    }
}

/* The mark of a transition that the code fires before it can branch, and that no other code runs.
 */
static const Stmt *sure_firing(Code code, const int *calls) {
    const Stmt *stmt = code.first;
    while (stmt && stmt->kind == STMT_MARK && stmt->mark != MARK_FIRED)
        stmt = stmt->next;
    if (!stmt || stmt->kind == STMT_MARK)
        return stmt;
    if (stmt->kind == STMT_CALL && calls[stmt->procedure->number] == 1)
        return sure_firing(stmt->procedure->body, calls);
    return stmt->kind == STMT_BLOCK ? sure_firing(stmt->body, calls) : NULL;
}

static PointerMap sure_firings_find(const Model *model, const int *calls) {
    PointerMap marks = {0};
    EACH (move, model->moves) {
        const Stmt *mark = sure_firing(move.body, calls);
        if (mark)
            *pointer_map_slot(&marks, mark) = true;
        else if (!move.replay_only)
            return (PointerMap){0};
    }
    return marks;
}

Masker *masker_new(Blaster *blaster) {
    const Model *model = blaster->model;
    const int *calls = procedures_count_calls(model);
    Masker *masker = NEW(Masker);
    *masker = (Masker){.blaster = blaster,
                       .circuit = &blaster->circuit,
                       .effects = procedures_effects(model),
                       .operations = NEW_ARRAY(int, model->procedures.count),
                       .runs_later = model_called(model, ENTRY_POINTS_AFTER_START),
                       .outgrows = NEW_ARRAY(bool, model->procedures.count),
                       .sure_firings = sure_firings_find(model, calls),
                       .defined = model_called(model, ENTRY_POINTS_SEARCHED),
                       .first_fault =
                           planes_add(&blaster->circuit, model->faults.count, "FAULTS", false)};
    EACH (procedure, model->procedures) {
        blaster->narrower = masker->runs_later[procedure_at] ? &blaster->later : &blaster->starting;
        masker->operations[procedure_at] =
            code_operations(blaster, procedure->body, masker->operations);
        masker->defined[procedure_at] &=
            masker->operations[procedure_at] >=
            (calls[procedure_at] == 1 ? INLINE_ONCE_OPERATIONS : INLINE_OPERATIONS);
        if (!masker->defined[procedure_at] || blaster_is_stopped(blaster))
            continue;
        blaster->at = procedure->at.line ? procedure->at : model->at;
        masked_function_begin(masker);
        int hand_overs = masker->hand_overs;
        body_run(masker, procedure->body);
        masker->outgrows[procedure_at] = masker->hand_overs > hand_overs;
        function_end(masker->circuit, function_name(masker, procedure),
                     comment_make(procedure->at, procedure->name));
    }
    blaster->narrower = &blaster->later;
    return masker;
}
