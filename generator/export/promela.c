#include "export/promela.h"

#include "emit/m4.h"
#include "export/heading.h"
#include "export/promela_code.h"
#include "export/promela_program.h"

#include <inttypes.h>

enum { STEP_DEPTH = 2, VECTOR_MARGIN = 64 };

static int variable_bytes(const Variable *variable) {
    if (variable->low >= 0 && variable->high <= UINT8_MAX)
        return 1;
    if (variable->low < 0 && variable->length && variable->observed)
        return 4; /* see element_text */
    return variable->low >= INT16_MIN && variable->high <= INT16_MAX ? 2 : 4;
}

static const char *variable_type(const Variable *variable) {
    static const char *const types[] = {[1] = "byte", [2] = "short", [4] = "int"};
    bool is_bit = variable->low >= 0 && variable->high <= 1 && !variable->length;
    return is_bit ? "bit" : types[variable_bytes(variable)];
}

/* SPIN takes no minus sign in a list, but wraps a number round to 32 bits. */
static const char *element_text(int64_t value) {
    return value < 0 ? string_format("%" PRIu32 " /* %" PRId64 " */", (uint32_t)value, value)
                     : string_format("%" PRId64, value);
}

static const char *initial_value(const Program *program, const PromelaWriter *writer,
                                 const Variable *variable) {
    if (variable->number >=
        program->first_own_variable) /* until a start of its own, no path runs */
        return variable == program->flattener->ended && !program->subject->started ? "1" : "0";
    const Subject *subject = program->subject;
    const int64_t *values = subject->initial + subject->run->first_cell[variable->number];
    Names elements = {0};
    bool uniform = true;
    for (int at = 0; at < variable->length; at++) {
        PUSH(elements, element_text(values[at]));
        uniform &= values[at] == values[0];
    }
    return uniform ? value_spell(&writer->names, variable, values[0])
                   : string_format("{ %s }", names_join(elements, ", "));
}

static void variables_define(const Program *program, const PromelaWriter *writer, Text *input) {
    Text states = {0}, variables = {0}, probe_variables = {0};
    EACH (state, program->model->states)
        if (state.active)
            m4_call(&states, "put_state", "cd", writer->names.states[state_at], state.value);
    int64_t bytes = VECTOR_MARGIN;
    EACH (variable, program->model->variables) {
        bool stored = variable->observed && !variable->table;
        m4_call(variable_at < program->first_probe_variable ? &variables : &probe_variables,
                "put_variable", "bccdc", stored, variable_type(variable),
                writer->names.variables[variable_at], variable->length,
                initial_value(program, writer, variable));
        if (stored)
            bytes += (int64_t)variable_bytes(variable) * variable_elements(variable);
    }
    m4_define_calls(input, "states", &states);
    m4_define_calls(input, "variables", &variables);
    m4_define_calls(input, "probe_variables", &probe_variables);
    m4_define_number(input, "vector_size", (bytes / 1024 + 1) * 1024);
}

static const char *settled_text(const Program *program, const PromelaWriter *writer, Expr *expr) {
    return promela_expression(writer,
                              flatten_expr(program->flattener, expr_and(program->settled, expr)));
}

static void claims_define(const Program *program, const PromelaWriter *writer, Text *input) {
    const Model *model = program->model;
    Expr *is_whole = expr_or(expr_not(expr_variable(program->flattener->ended)),
                             expr_variable(program->judging));
    Text claims = {0}, listed = {0};
    EACH (obligation, program->subject->checks.obligations) {
        m4_call(&listed, "put_listed_obligation", "ct", obligation.name, obligation.comment);
        m4_call(&claims, "put_obligation", "ctccccc", obligation.name, obligation.comment,
                settled_text(program, writer, obligation.asked),
                settled_text(program, writer, obligation.met),
                settled_text(program, writer, expr_and(obligation.stops, obligation.counts)),
                settled_text(program, writer, obligation.counts),
                writer->names.variables[program->lapped->number]);
    }
    EACH (claim, model->claims)
        if (claim.kind == LURCH_CLAIM_REACHABLE) {
            const char *name = claim_name(model, claim_at);
            const char *comment = comment_make(claim.at, claim.text);
            m4_call(&listed, "put_listed_goal", "ct", name, comment);
            m4_call(&claims, "put_goal", "ctc", name, comment,
                    settled_text(program, writer, expr_and(is_whole, claim.condition)));
        }
    m4_define_calls(input, "claims", &claims);
    m4_define_calls(input, "claim_list", &listed);
    m4_define_flag(input, "claiming", claims.length);
}

static void moves_define(const Program *program, PromelaWriter *writer, Text *input) {
    const Model *model = program->model;
    Text moves = {0};
    EACH (move, model->moves) {
        bool grouped = model->moves.count > PROMELA_MOST_OPTIONS;
        if (grouped && move_at % PROMELA_MOST_OPTIONS == 0)
            m4_call(&moves, "put_group", "c", indentation(STEP_DEPTH));
        program->flattener->at = move.at;
        Expr *guard =
            flatten_expr(program->flattener, expr_and(program_is_running(program), move.guard));
        text_print(&moves, "%s",
                   promela_option(writer, comment_make(move.at, move.line), guard,
                                  program->moves[move_at], STEP_DEPTH));
        if (grouped &&
            ((move_at + 1) % PROMELA_MOST_OPTIONS == 0 || move_at + 1 == model->moves.count))
            m4_call(&moves, "put_fi", "c", indentation(STEP_DEPTH));
    }
    m4_define_calls(input, "moves", &moves);
}

static void steps_define(const Program *program, PromelaWriter *writer, Text *input) {
    m4_define(input, "ending", promela_sequence(writer, program->ending, STEP_DEPTH));
    m4_define(input, "clearing", promela_sequence(writer, program->clearing, STEP_DEPTH));
    m4_define(input, "monitor", promela_sequence(writer, program->monitor, STEP_DEPTH));
    m4_define(input, "start", promela_sequence(writer, program->start, STEP_DEPTH + 1));
    m4_define(input, "stuck", promela_sequence(writer, program->stuck, STEP_DEPTH + 1));
    m4_define(input, "probe",
              program->probe_guard
                  ? promela_option(writer, "whether every move from here is idle",
                                   program->probe_guard, program->probe, STEP_DEPTH)
                  : "");
    m4_define_flag(input, "probing", program->probe_guard);
    m4_define_flag(input, "monitoring", program->mover);
    m4_define_flag(input, "started", program->subject->started);
    m4_define_flag(input, "unmerged", writer->overflowed);
    m4_define(input, "ended", writer->names.variables[program->flattener->ended->number]);
}

Text promela_emit(Model *model, const char *templates) {
    Program program = program_make(model);
    PromelaWriter writer = {.model = model, .names = identifiers_make(model)};
    Text input = {0};
    heading_define(&input, model);
    variables_define(&program, &writer, &input);
    moves_define(&program, &writer, &input);
    steps_define(&program, &writer, &input);
    claims_define(&program, &writer, &input);
    return m4_run(&input, templates, string_words("promela"), comment_byte_spell);
}
