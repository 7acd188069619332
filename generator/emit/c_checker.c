/* Gathers the parts of a checker for templates/c_checker.m4, which puts them in order. The size of
 * the code decides two things here. A few light moves are compiled into the LURCH loop itself, and
 * others into functions that it calls. And only a large model shares the bodies of its cases. */
#include "emit/c_checker.h"

#include "emit/c_data.h"
#include "emit/c_host.h"
#include "emit/c_statements.h"
#include "emit/m4.h"
#include "model/passes.h"

enum {
    MOVES_IN_A_FUNCTION = 64,
    MOVES_IN_THE_LOOP = 128,
    LOOP_WEIGHT = 6000,  /* of the moves that are compiled into the loop */
    LARGE_WEIGHT = 5000, /* of a model whose cases are worth sharing */
    INLINE_PROCEDURE_WEIGHT = 100
};

typedef struct {
    const Model *model;
    const RefreshPlan *plan;
    CWriter writer;
    bool in_loop; /* the moves are compiled into the loop */
    int64_t weight;
} Emitter;

static Effects effects_of(const Emitter *emitter, Code code) {
    return code_effects(emitter->model, emitter->writer.effects, code);
}

/* Weighs the code, and so decides whether the moves fit in the loop. Returns a step's mean cost. */
static int64_t code_weigh(Emitter *emitter) {
    const Model *model = emitter->model;
    Effects microstep = effects_of(emitter, model->microstep);
    int64_t cost = 0, weight = 0;
    int direct = 0, searched = 0;
    EACH (move, model->moves) {
        const MovePlan *plan = &emitter->plan->moves[move_at];
        Effects effects = effects_of(emitter, move.body);
        weight += effects.weight;
        cost += effects.cost;
        cost += plan->direct ? 0 : microstep.cost + emitter->plan->groups.count / 8 + 8;
        EACH (group, plan->groups)
            cost += emitter->plan->groups.items[group].weight / 4;
        direct += plan->direct && !move.replay_only;
        searched += !move.replay_only;
    }
    emitter->in_loop =
        2 * direct >= searched && model->moves.count <= MOVES_IN_THE_LOOP && weight <= LOOP_WEIGHT;
    emitter->weight = (emitter->in_loop ? 2 * weight : weight) + microstep.weight +
                      effects_of(emitter, model->start).weight;
    for (int at = 0; at < model->procedures.count; at++)
        emitter->weight += emitter->writer.effects[at].weight;
    return 1 + cost / (model->moves.count ? model->moves.count : 1);
}

/* A procedure whose only call is the whole of a move is named after that move. Returns, for each
 * procedure, whether it is such a one. */
static const bool *outlined_moves_name(const Model *model, Identifiers *names) {
    bool *moves = NEW_ARRAY(bool, model->procedures.count);
    const int *calls = procedures_count_calls(model);
    EACH (move, model->moves) {
        const Stmt *call = move.body.first;
        if (!call || call->next || call->kind != STMT_CALL || calls[call->procedure->number] > 1)
            continue;
        moves[call->procedure->number] = true;
        names->procedures[call->procedure->number] =
            identifier_add(names, "move", move_title(&move));
    }
    return moves;
}

static const char *body_write(Emitter *emitter, CBody body, bool *declares) {
    body.sets_dirty &= emitter->writer.guards->tracking;
    return c_body_write(&emitter->writer, body, declares);
}

static void procedure_write(Emitter *emitter, Text *calls, const Procedure *procedure) {
    const Effects *effects = &emitter->writer.effects[procedure->number];
    CBody body = {procedure->body, 1, procedure->at.line,
                  effects->ends_path ? "return true" : "return",
                  .sets_dirty = emitter->plan->procedures[procedure->number]};
    m4_call(calls, "put_procedure", "ctbbc",
            emitter->writer.expressions->names.procedures[procedure->number],
            comment_make(procedure->at, ""), effects->ends_path,
            effects->weight <= INLINE_PROCEDURE_WEIGHT, body_write(emitter, body, NULL));
}

/* The moves come first. A procedure that has no place in the chart is plumbing, and comes last. */
static void procedures_define(Emitter *emitter, Text *input, const bool *outlined) {
    const Model *model = emitter->model;
    Text moves = {0}, placed = {0}, plumbing = {0};
    EACH (procedure, model->procedures)
        procedure_write(emitter,
                        outlined[procedure_at] ? &moves
                        : procedure->at.line   ? &placed
                                               : &plumbing,
                        procedure);
    m4_define_calls(input, "outlined_moves", &moves);
    m4_define_calls(input, "procedures", &placed);
    m4_define_calls(input, "plumbing", &plumbing);
    CBody start = {model->start, 1, .from_initial_state = true};
    CBody microstep = {model->microstep, 1, .leaving = "return true", .sets_dirty = true};
    m4_define(input, "start", body_write(emitter, start, NULL));
    m4_define(input, "microstep", body_write(emitter, microstep, NULL));
    m4_define_flag(input, "settling", model->microstep.first || !expr_always(model->stable, 1));
}

static const char *cases_write(Emitter *emitter, int first, int end) {
    Text calls = {0};
    for (int number = first; number < end; number++) {
        const Move *move = &emitter->model->moves.items[number];
        const MovePlan *plan = &emitter->plan->moves[number];
        bool declares;
        const char *body = body_write(
            emitter, (CBody){move->body, 2, move->at.line, .sets_dirty = !plan->direct}, &declares);
        m4_call(
            &calls, "put_move", "dtbcc", number, comment_make(move->at, move->line), declares, body,
            plan->direct ? c_direct_end_write(emitter->writer.guards, plan) : "put_indirect_end()");
    }
    return text_string(&calls);
}

static void moves_define(Emitter *emitter, Text *input) {
    int count = emitter->model->moves.count;
    Text calls = {0};
    Names functions = {0};
    if (emitter->in_loop || count <= MOVES_IN_A_FUNCTION) {
        m4_call(&calls, "put_moves", "bcc", emitter->in_loop, "model_step",
                cases_write(emitter, 0, count));
    } else {
        for (int first = 0; first < count; first += MOVES_IN_A_FUNCTION) {
            int end = first + MOVES_IN_A_FUNCTION < count ? first + MOVES_IN_A_FUNCTION : count;
            const char *name = string_format("moves_%d_to_%d", first, end - 1);
            m4_call(&calls, "put_moves", "bcc", false, name, cases_write(emitter, first, end));
            PUSH(functions, name);
        }
        m4_call(&calls, "put_dispatch", "cd", c_list(functions, 1, 70), MOVES_IN_A_FUNCTION);
    }
    m4_define_calls(input, "moves", &calls);
}

static void query_define(Text *input, const char *name, CExpressions *expressions, Expr *expr) {
    Text calls = {0};
    m4_call(&calls, "put_query", "bc", expr_is_constant(expr), c_expression(expressions, expr));
    m4_define_calls(input, name, &calls);
}

static void conditions_define(Text *input, const Model *model, CExpressions *expressions,
                              Exprs conditions) {
    Text cases = {0};
    EACH (condition, conditions)
        m4_call(&cases, "put_holds", "dc", condition_at, c_expression(expressions, condition));
    m4_define_calls(input, "holds", &cases);
    query_define(input, "stable", expressions, model->stable);
    query_define(input, "deadline", expressions, model->deadline);
}

static void prototypes_add(Text *calls, const char *type, Names functions) {
    if (functions.count)
        m4_call(calls, "put_prototypes", "cc", type, c_declarators(functions));
}

static void prototypes_define(const Emitter *emitter, Text *input) {
    const CWriter *writer = &emitter->writer;
    Names actions = {0}, fallibles = {0};
    Text calls = {0};
    PUSH(fallibles, "step_finish");
    for (int at = 0; at < emitter->model->procedures.count; at++)
        PUSH(*(writer->effects[at].ends_path ? &fallibles : &actions),
             writer->expressions->names.procedures[at]);
    EACH (check, writer->guards->checks)
        PUSH(fallibles, check);
    prototypes_add(&calls, "Action", actions);
    prototypes_add(&calls, "Fallible", fallibles);
    prototypes_add(&calls, "Refresh", writer->guards->refreshes);
    m4_define_calls(input, "prototypes", &calls);
}

CSource c_model_emit(const Model *model, CForm form, Text input, const char *templates) {
    const Effects *effects = procedures_effects(model);
    CExpressions *expressions = c_expressions_new(model);
    Emitter emitter = {model, refresh_plan(model, effects),
                       .writer = {.model = model, .effects = effects, .expressions = expressions}};
    CWriter *writer = &emitter.writer;
    m4_define_flag(&input, "slice", form == FORM_SLICE);
    m4_define_flag(&input, "with_slices", form == FORM_WITH_SLICES);
    m4_define_number(&input, "step_cost", code_weigh(&emitter));
    writer->shares_cases = emitter.weight > LARGE_WEIGHT;
    writer->guards = c_guards_new(model, emitter.plan, expressions, emitter.in_loop);
    writer->locals = locals_choose(model, expressions);

    const bool *outlined = outlined_moves_name(model, &expressions->names);
    moves_define(&emitter, &input);
    procedures_define(&emitter, &input, outlined);
    emitter.weight += c_guards_define(writer->guards, &input);
    Exprs conditions = c_data_define(&input, model, expressions, writer->locals, writer->guards,
                                     form == FORM_STANDALONE);
    conditions_define(&input, model, expressions, conditions);
    c_host_define(&input, model, expressions, conditions);
    prototypes_define(&emitter, &input);
    m4_define_calls(&input, "shared", &expressions->definitions);
    bool reals = expressions->has_reals;
    EACH (variable, model->variables)
        reals |= variable->real;
    m4_define_flag(&input, "reals", reals);
    m4_define_flag(&input, "math", expressions->needs_math);
    Names parts = string_words("c_code c_data c_checker");
    return (CSource){m4_run(&input, templates, parts, c_byte_spell), emitter.weight, false,
                     model->host ? model->host->image.sanitizers : (Names){0}};
}

CSource c_checker_emit(const Model *model, CForm form, const char *templates) {
    return c_model_emit(model, form, (Text){0}, templates);
}
