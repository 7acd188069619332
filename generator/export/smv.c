/* Writes the relation of export/relation.h as one SMV module, through templates/smv.m4. The input
 * `move` selects the branch, and the `next` of each cell is a `case` over the branches that change
 * it. A fault is a value of the variable `fault`, after which nothing moves. */
#include "export/smv.h"

#include "emit/m4.h"
#include "export/relation.h"
#include "export/smv_expr.h"

#include <inttypes.h>
#include <string.h>

static const Logic NUSMV_LOGIC = {"G", "F", "&", "|", "X", .most_operators = 20};

typedef struct {
    Model *model;
    Task *task;
    Relation relation;
    SmvWriter writer;
    Names moves;  /* the values of the input `move` */
    int unrolled; /* the fault of a loop that outlasts its unrolling */
    Text input, specs;
} Module;

static void timers_and_systems_refuse(const Model *model) {
    EACH (move, model->moves)
        if (move.kind == LURCH_MOVE_TIMER && model->timer_at.line)
            fail_at(model->timer_at, "SMV cannot express a timer; use --to promela");
    EACH (state, model->states)
        if (state.chart && state.machine > 0)
            fail_at(state.at, "SMV cannot express a second chart, '%s'; use --to promela",
                    state.chart);
}

static void variable_measure(Module *module, Variable *variable) {
    if (variable->low < INT32_MIN || variable->high > UINT32_MAX)
        task_refuse_range(module->task, expr_variable(variable), variable->at,
                          string_format("'%s', which may pass 32 bits", variable->name));
    module->writer.needs_words |=
        !smv_range_fits(variable->low, variable->high, SMV_VARIABLE_VALUES);
}

static const char *condition_text(Module *module, Expr *condition) {
    Expr *value = symbolic_value(module->task->run, condition);
    smv_count_uses(&module->writer, value);
    return smv_condition(&module->writer, value);
}

static const char *atom_text(Module *module, Expr *condition) {
    Expr *value = symbolic_value(module->task->run, condition);
    smv_count_uses(&module->writer, value);
    return smv_atom(&module->writer, value);
}

static const char *type_text(const SmvWriter *writer, const Variable *variable) {
    if (smv_is_boolean(variable))
        return "boolean";
    return writer->in_words
               ? string_format("signed word[%d]", smv_width(variable->low, variable->high))
               : string_format("%" PRId64 "..%" PRId64, variable->low, variable->high);
}

/* Each element of an array is declared as a variable of its own, so that it can stand in the order
 * of Relation.cells. */
static const char *cell_name(Module *module, int cell) {
    const Symbolic *run = module->task->run;
    const Variable *variable = run->owners[cell];
    const char *name = module->writer.names.variables[variable->number];
    int element = cell - run->first_cell[variable->number];
    return variable->length ? string_format("%s[%d]", name, element) : name;
}

/* As expr_select, but never folded into logic, so that it stays an arm of a `case`. */
static Expr *expr_arm(Expr *condition, Expr *yes, Expr *no) {
    Expr *arm = NEW(Expr);
    *arm = (Expr){.kind = EXPR_SELECT, .size = INT32_MAX, .a = condition, .b = yes, .c = no};
    return arm;
}

/* Such a flag speaks of the last transition only. */
static bool is_pulse(const Task *task, const Variable *variable) {
    return variable == task->slice.acted ||
           (task->observer && variable == task->observer->advanced);
}

/* For each cell, its next value. */
static Expr **nexts_make(Module *module) {
    const Relation *relation = &module->relation;
    const Task *task = module->task;
    int count = 0;
    EACH (cell, relation->cells)
        count = cell < count ? count : cell + 1;
    Expr **nexts = NEW_ARRAY(Expr *, count);
    EACH (cell, relation->cells)
        nexts[cell] =
            is_pulse(task, task->run->owners[cell]) ? expr_integer(0) : relation->reads[cell];
    for (int at = relation->branches.count - 1; at >= 0; at--) {
        const Branch *branch = &relation->branches.items[at];
        Expr *taken = expr_variable(branch->taken);
        EACH (change, branch->changes)
            nexts[change.cell] = expr_arm(taken, change.value, nexts[change.cell]);
        smv_count_uses(&module->writer, branch->fires);
        EACH (reached, branch->faults)
            smv_count_uses(&module->writer, reached.when);
    }
    EACH (cell, relation->cells)
        smv_count_uses(&module->writer, nexts[cell]);
    return nexts;
}

static void variables_define(Module *module) {
    SmvWriter *writer = &module->writer;
    Text states = {0}, inputs = {0}, bounds = {0}, variables = {0}, assignments = {0};
    EACH (state, module->model->states)
        if (state.active && !smv_is_boolean(state.active))
            m4_call(&states, "put_define", "cc", writer->names.states[state_at],
                    smv_number(writer, state.active, state.value));
    EACH (input, module->relation.inputs) {
        variable_measure(module, input);
        const char *name = writer->names.variables[input->number];
        m4_call(&inputs, "put_variable", "cc", name, type_text(writer, input));
        if (writer->in_words && !smv_is_boolean(input))
            m4_call(&bounds, "put_bounds", "ccc", smv_number(writer, input, input->low), name,
                    smv_number(writer, input, input->high));
    }
    EACH (cell, module->relation.cells)
        variable_measure(module, module->task->run->owners[cell]);
    Expr **nexts = nexts_make(module);
    EACH (cell, module->relation.cells) {
        const Variable *variable = module->task->run->owners[cell];
        const char *name = cell_name(module, cell);
        m4_call(&variables, "put_variable", "cc", name, type_text(writer, variable));
        m4_call(&assignments, "put_assignment", "ccc", name,
                smv_constant(writer, variable, module->task->initial[cell]),
                smv_arms(writer, variable, nexts[cell], name));
    }
    m4_define_calls(&module->input, "states", &states);
    m4_define_calls(&module->input, "inputs", &inputs);
    m4_define_calls(&module->input, "input_bounds", &bounds);
    m4_define_calls(&module->input, "variables", &variables);
    m4_define_calls(&module->input, "assignments", &assignments);
}

/* A branch is named after its move, and is read as the test that the move is taken. */
static void moves_name(Module *module) {
    const char **names = module->writer.names.variables;
    const Relation *relation = &module->relation;
    EACH (branch, relation->branches) {
        const char **name = &names[branch.taken->number];
        if (branch_at >= module->model->moves.count) {
            *name = branch_at == relation->start   ? "starting"
                    : branch_at == relation->sight ? "observing"
                                                   : "settling";
            continue;
        }
        const char *move = identifier_add(&module->writer.names, "take",
                                          module->model->moves.items[branch_at].line);
        PUSH(module->moves, move);
        *name = string_format("(move = %s)", move);
    }
}

static void moves_define(Module *module) {
    Text values = {0}, guards = {0};
    EACH (move, module->model->moves) {
        m4_call(&values, "put_value", "ct", module->moves.items[move_at], "");
        m4_call(&guards, "put_guard", "cct", module->moves.items[move_at],
                condition_text(module, move.guard), comment_make(move.at, move.line));
    }
    m4_define_calls(&module->input, "moves", &values);
    m4_define_calls(&module->input, "guards", &guards);
}

static const char *reached_text(Module *module, const Branch *branch, GuardedFault reached) {
    return smv_condition(&module->writer, expr_and(expr_variable(branch->taken), reached.when));
}

static const Fault *fault_of(const Module *module, GuardedFault reached) {
    return &module->model->faults.items[reached.fault == NONE ? module->unrolled : reached.fault];
}

/* A fault that lets the path go on has a flag, which says that the last transition met it before
 * any that ends the path. Returns the arms for that flag, or NULL if no transition can meet it. */
static const char *flag_arms(Module *module, const char *identifier) {
    Text arms = {0};
    bool possible = false;
    EACH (branch, module->relation.branches)
        EACH (reached, branch.faults) {
            const Fault *fault = fault_of(module, reached);
            bool own = string_equal(fault_identifier(module->model, fault), identifier);
            possible |= own;
            if (own || lurch_rule_ends_path(fault->rule))
                m4_call(&arms, "put_arm", "cc", reached_text(module, &branch, reached),
                        own ? "TRUE" : "FALSE");
        }
    return possible ? arms.bytes : NULL;
}

static void flags_define(Module *module) {
    const Model *model = module->model;
    const char *unhandled = flag_arms(module, rule_identifier(LURCH_UNHANDLED_ERROR));
    Text flags = {0}, assignments = {0};
    m4_define(&module->input, "unhandled_arms", unhandled ? unhandled : "");
    m4_define_flag(&module->input, "unhandling", unhandled);
    EACH (claim, model->claims) {
        if (!claim_has_monitor(model, &claim))
            continue;
        const char *name = fault_identifier(model, &model->faults.items[claim.fault]);
        const char *flag = string_format("found_%s", name), *arms = flag_arms(module, name);
        m4_call(&flags, "put_variable", "cc", flag, "boolean");
        m4_call(&assignments, "put_flag_assignment", "cc", flag, arms ? arms : "");
        m4_call(&module->specs, "put_monitor", "ctc", name, claim_comment(&claim), flag);
    }
    m4_define_calls(&module->input, "flags", &flags);
    m4_define_calls(&module->input, "flag_assignments", &assignments);
}

/* Those that end the path are values of `fault`. A transition records the first that it meets. */
static void faults_define(Module *module) {
    const Model *model = module->model;
    bool *listed = NEW_ARRAY(bool, model->faults.count);
    Names by_rule[RULE_EXPORT_BOUND + 1] = {0};
    Text values = {0}, arms = {0};
    EACH (branch, module->relation.branches)
        EACH (reached, branch.faults) {
            const Fault *fault = fault_of(module, reached);
            int number = (int)(fault - model->faults.items);
            const char *name = string_format("fault_%s_%d", rule_identifier(fault->rule), number);
            if (!lurch_rule_ends_path(fault->rule))
                continue;
            m4_call(&arms, "put_arm", "cc", reached_text(module, &branch, reached), name);
            if (!listed[number]) {
                m4_call(&values, "put_value", "ct", name, comment_make(fault->at, fault->message));
                PUSH(by_rule[fault->rule], name);
            }
            listed[number] = true;
        }
    for (int rule = 0; rule < COUNT_OF(by_rule); rule++)
        if (by_rule[rule].count && rule != LURCH_CUT)
            m4_call(&module->specs, "put_fault_spec", "cc", rule_identifier((LurchRule)rule),
                    names_join(by_rule[rule], ", "));
    m4_define_calls(&module->input, "faults", &values);
    m4_define_calls(&module->input, "fault_arms", &arms);
    m4_define_flag(&module->input, "faulting", values.length);
}

static void recovery_define(Module *module, int number) {
    const Model *model = module->model;
    const ModelClaim *claim = &model->claims.items[number];
    Expr *excused = expr_or(module->task->checks.may_rest,
                            fault_is_ignored(model, &model->faults.items[claim->fault]));
    const char *excuse = atom_text(module, excused);
    m4_call(&module->specs, "put_recoverable", "ctcc", claim_name(model, number),
            claim_comment(claim), excuse, atom_text(module, claim->condition));
}

static void claims_define(Module *module) {
    const Model *model = module->model;
    Exprs invariants = {0};
    EACH (claim, model->claims) {
        const char *comment = claim_comment(&claim);
        if (claim.kind == LURCH_CLAIM_REACHABLE)
            m4_call(&module->specs, "put_reachable", "ctc", claim_name(model, claim_at), comment,
                    atom_text(module, claim.condition));
        if (claim.kind == LURCH_CLAIM_RECOVERABLE)
            recovery_define(module, claim_at);
        if (claim.kind != LURCH_CLAIM_INVARIANT)
            continue;
        PUSH(invariants, claim.condition);
        Expr *ignored = fault_is_ignored(model, &model->faults.items[claim.fault]);
        m4_call(&module->specs, "put_invariant", "ctc", claim_name(model, claim_at), comment,
                condition_text(module, expr_or(claim.condition, ignored)));
    }
    m4_define(&module->input, "invariants",
              condition_text(module, expr_join(EXPR_AND, invariants.items, invariants.count)));
}

static void obligations_define(Module *module) {
    const Checks *checks = &module->task->checks;
    Text fairness = {0};
    EACH (actor, checks->actors) {
        Names moves = {0};
        EACH (move, actor.moves)
            PUSH(moves, module->moves.items[move]);
        if (checks->obligations.count)
            m4_call(&fairness, "put_actor", "cct", atom_text(module, actor.able),
                    names_join(moves, ", "), comment_make((Location){0}, actor.actor.name));
    }
    Exprs firings = {0};
    EACH (branch, module->relation.branches)
        PUSH(firings, expr_and(expr_variable(branch.taken), branch.fires));
    Expr *fires = module->task->slice.cycles_matter ? expr_any(firings) : expr_integer(1);
    m4_define(&module->input, "fires", smv_atom(&module->writer, fires));
    m4_define_calls(&module->input, "fairness", &fairness);
    EACH (obligation, checks->obligations)
        m4_call(&module->specs, "put_obligation", "ctcccc", obligation.name, obligation.comment,
                atom_text(module, obligation.asked), atom_text(module, obligation.met),
                atom_text(module, obligation.stops), atom_text(module, obligation.not_ignored));
}

static const char *proposition_text(void *module, Expr *condition) {
    return atom_text(module, condition);
}

static void observer_define(Module *module) {
    const Observer *observer = module->task->observer;
    Text duties = {0};
    EACH (duty, observer->duties) {
        const char *able = duty.if_able ? atom_text(module, duty.if_able) : "";
        m4_call(&duties, duty.if_able ? "put_compassion" : "put_justice", "tccd",
                comment_make((Location){0}, duty.name), atom_text(module, duty.done), able,
                duty_at);
    }
    EACH (watched, observer->obligations)
        m4_call(&module->specs, "put_formula", "ctbc", watched.name, watched.comment,
                !watched.formula,
                observer_formula(observer, &watched, &NUSMV_LOGIC, proposition_text, module));
    m4_define_calls(&module->input, "duties", &duties);
    m4_define(&module->input, "watches", atom_text(module, observer->watches));
    m4_define(&module->input, "halted", atom_text(module, observer->halted));
}

/* For a deadlock that has moves, CTL must say that some cell can come to differ from its present
 * value. It cannot remember a value, so it says that of each bit in turn. */
static void changes_define(Module *module) {
    const Task *task = module->task;
    Text changes = {0};
    EACH (cell, module->relation.cells) {
        const Variable *variable = task->run->owners[cell];
        const char *name = cell_name(module, cell);
        if (variable == task->slice.acted)
            m4_call(&changes, "put_may_act", "c", name);
        else if (variable->role <= ROLE_DATA && smv_is_boolean(variable))
            m4_call(&changes, "put_may_flip", "c", name);
        else if (variable->role <= ROLE_DATA && module->writer.in_words)
            for (int bit = 0; bit < smv_width(variable->low, variable->high); bit++)
                m4_call(&changes, "put_may_flip_word_bit", "cd", name, bit);
        else if (variable->role <= ROLE_DATA)
            for (int64_t bit = 1; bit <= variable->high - variable->low; bit *= 2)
                m4_call(&changes, "put_may_flip_bit", "cll", name, -variable->low, bit);
    }
    m4_define_calls(&module->input, "changes", &changes);
    m4_define_flag(&module->input, "may_idle", task->may_idle);
}

static void conditions_define(Module *module) {
    const Model *model = module->model;
    const Checks *checks = &module->task->checks;
    Text *input = &module->input;
    m4_define(input, "stable", condition_text(module, model->stable));
    bool may_stick = !expr_always(checks->must_move, 0);
    m4_define(input, "can_move", may_stick ? condition_text(module, checks->can_move) : "");
    m4_define(input, "must_move", condition_text(module, checks->must_move));
    m4_define_flag(input, "may_stick", may_stick);
    m4_define(input, "livelock_ignored", atom_text(module, rule_is_ignored(model, LURCH_LIVELOCK)));
    m4_define_flag(input, "started", module->task->started);
    m4_define_flag(input, "settles", module->relation.microstep != NONE);
}

/* Starts the text afresh. */
static void module_write(Module *module, bool in_words) {
    module->writer = (SmvWriter){.names = identifiers_make(module->model), .in_words = in_words};
    module->moves = (Names){0};
    module->input = module->specs = (Text){0};
    moves_name(module);
    variables_define(module);
    moves_define(module);
    claims_define(module);
    flags_define(module);
    faults_define(module);
    obligations_define(module);
    m4_define_flag(&module->input, "observed", module->task->observer);
    if (module->task->observer)
        observer_define(module);
    changes_define(module);
    conditions_define(module);
    m4_define_calls(&module->input, "specs", &module->specs);
    m4_define_calls(&module->input, "definitions", &module->writer.definitions);
}

Text smv_emit(Model *model, const char *templates) {
    timers_and_systems_refuse(model);
    Module module = {.model = model, .task = task_make(model, "SMV", &NUSMV_LOGIC)};
    EACH (move, model->moves)
        if (move.kind == LURCH_MOVE_TAKE)
            checks_add_self_send(&module.task->checks, model, move_at, expr_integer(0));
    module.relation = relation_make(module.task, module.task->may_idle);
    module.unrolled =
        model_add_fault(model, RULE_EXPORT_BOUND, (Location){0}, "a loop outlasts its unrolling");
    module_write(&module, false);
    if (module.writer.needs_words)
        module_write(&module, true);
    return task_write(module.task, &module.input, templates, "smv");
}
