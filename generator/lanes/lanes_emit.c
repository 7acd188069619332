#include "lanes/lanes_emit.h"

#include "emit/c_expr.h"
#include "emit/m4.h"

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
                variable_elements(variable), shape.is_signed, variable->initial,
                variable->role <= ROLE_HIDDEN, variable->length > 0);
        count++;
    }
    m4_define_calls(input, "constants", &constants);
    m4_define_table(input, "variables", &rows, count);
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
    m4_define_calls(input, "functions", &masker->circuit->functions);
    m4_define_calls(input, "parts", &parts);
    m4_define_table(input, "moves", &moves, sweep->moves.count);
    m4_define_table(input, "witnesses", &witnesses, masker->witnesses.count);
    m4_define_number(input, "planes", masker->circuit->planes.count);
    m4_define_number(input, "teams", sweep->teams.count);
    variables_define(input, sweep);
}

void lanes_emit(CSource *source, const Engine *engine, const char *templates) {
    Text input = {0};
    source->has_lanes = engine->sweep.masker != NULL;
    m4_define_flag(&input, "presence", source->has_lanes);
    m4_define(&input, "obstacle", c_string(engine->obstacle.cause));
    m4_define(&input, "place", c_place(engine->obstacle.at));
    m4_define_number(&input, "head_start", engine->head_start_ms);
    if (source->has_lanes)
        sweep_define(&input, &engine->sweep);
    Text text = m4_run(&input, templates, string_words("lanes"), c_byte_spell);
    text_append(&source->text, text.bytes, text.length);
}
