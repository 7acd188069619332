#include "lanes/lanes_emit.h"

#include "emit/m4.h"

static void number_define(Text *input, const char *name, int number) {
    m4_define(input, name, string_format("%d", number));
}

static void table_define(Text *input, const char *name, const Text *rows, int count) {
    m4_define(input, name, text_string(rows));
    number_define(input, string_format("%s_count", name), count);
}

static void variables_define(Text *input, const Sweep *sweep) {
    const Slicer *slicer = sweep->masker->slicer;
    Text constants = {0}, rows = {0};
    int count = 0;
    m4_call(&constants, "put_lanes_constant", "cd", "TURNS", sweep->first_turn);
    m4_call(&constants, "put_lanes_constant", "cd", "TAKEN", sweep->first_taken);
    m4_call(&constants, "put_lanes_constant", "cd", "FAULTS", sweep->masker->first_fault);
    EACH (variable, slicer->model->variables) {
        const char *name = slicer->names.variables[variable_at];
        Shape shape = variable_shape(variable);
        if (!slicer->first_planes[variable_at])
            continue;
        m4_call(&constants, "put_lanes_constant", "cd", string_format("AT_%s", name),
                slicer->first_planes[variable_at]);
        if (variable->role == ROLE_SCRATCH)
            continue;
        m4_call(&rows, "put_lanes_variable", "cddblbb", name, shape.width,
                variable->length ? variable->length : 1, shape.is_signed, variable->initial,
                variable->role <= ROLE_HIDDEN, variable->length > 0);
        count++;
    }
    m4_define(input, "constants", text_string(&constants));
    table_define(input, "variables", &rows, count);
}

static void sweep_define(Text *input, const Sweep *sweep) {
    const Masker *masker = sweep->masker;
    Text parts = {0}, moves = {0}, witnesses = {0};
    for (int part = 0; part < sweep->parts; part++)
        m4_call(&parts, "put_lanes_part", "d", part);
    EACH (move, sweep->moves)
        m4_call(&moves, "put_lanes_move", "d", move);
    EACH (witness, masker->witnesses)
        m4_call(&witnesses, "put_lanes_witness", "dd", witness.plane, witness.place);
    m4_define(input, "functions", text_string(&masker->circuit->functions));
    m4_define(input, "parts", text_string(&parts));
    table_define(input, "moves", &moves, sweep->moves.count);
    table_define(input, "witnesses", &witnesses, masker->witnesses.count);
    number_define(input, "planes", masker->circuit->planes.count);
    number_define(input, "teams", sweep->teams.count);
    variables_define(input, sweep);
}

static const char *literal(const char *text) {
    return text ? string_format("\"%s\"", m4_encode(text)) : "NULL";
}

void lanes_emit(CSource *source, const Engine *engine, const char *templates) {
    Location at = engine->obstacle.at;
    Text input = {0};
    source->has_lanes = engine->sweep.masker != NULL;
    m4_define(&input, "presence", source->has_lanes ? "true" : "false");
    m4_define(&input, "obstacle", literal(engine->obstacle.cause));
    m4_define(&input, "place",
              string_format("{%s, %d}", literal(at.source ? at.source->path : NULL), at.line));
    number_define(&input, "head_start", engine->head_start_ms);
    if (source->has_lanes)
        sweep_define(&input, &engine->sweep);
    Text text = m4_run(&input, templates, string_words("lanes"), c_byte_spell);
    text_append(&source->text, text.bytes, text.length);
}
