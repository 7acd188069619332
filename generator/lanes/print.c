#include "lanes/print.h"

#include "emit/m4.h"

enum { DEEPEST_NESTING = 3 };

static bool is_gate(const Cell *cell) {
    return cell->kind == CELL_AND || cell->kind == CELL_XOR;
}

/* Such a gate is written as an OR, and so gives its own negation. */
static bool is_flipped(const Cell *cell) {
    return cell->kind == CELL_AND && cell->a % 2 && cell->b % 2;
}

static bool is_inlined(const Cell *cell) {
    return is_gate(cell) && cell->uses == 1 && cell->nesting < DEEPEST_NESTING;
}

static int nesting_within(const Cell *cell) {
    return is_inlined(cell) ? cell->nesting + 1 : 0;
}

static void uses_count(Cell *cells, int count) {
    for (int at = count - 1; at > 0; at--)
        if (cells[at].uses || cells[at].kind == CELL_LINE) {
            cells[cells[at].a / 2].uses++;
            cells[cells[at].b / 2].uses++;
        }
    for (int at = 1; at < count; at++) {
        int left = nesting_within(&cells[cells[at].a / 2]);
        int right = nesting_within(&cells[cells[at].b / 2]);
        cells[at].nesting = left > right ? left : right;
    }
}

static const char *wire_text(const Cell *cells, Wire wire, bool bare);

static const char *gate_text(const Cell *cells, const Cell *cell) {
    int flip = is_flipped(cell);
    const char *sign = flip ? "|" : cell->kind == CELL_AND ? "&" : "^";
    return string_format("%s %s %s", wire_text(cells, cell->a ^ flip, false), sign,
                         wire_text(cells, cell->b ^ flip, false));
}

static const char *wire_text(const Cell *cells, Wire wire, bool bare) {
    const Cell *cell = &cells[wire / 2];
    const char *sign = wire % 2 != is_flipped(cell) ? "~" : "";
    if (cell->kind == CELL_CONSTANT)
        return string_format("%sLURCH_NO_LANES", sign);
    if (!is_inlined(cell))
        return string_format("%sw%d", sign, wire / 2);
    const char *text = gate_text(cells, cell);
    return bare && !*sign ? text : string_format("%s(%s)", sign, text);
}

static void cell_print(const Circuit *circuit, Text *calls, int number) {
    const Cell *cells = circuit->cells.items, *cell = &cells[number];
    const char *indent = indentation(cell->depth);
    if (cell->kind == CELL_LINE)
        m4_call(calls, cell->macro, "ccc", indent, wire_text(cells, cell->a, true),
                cell->arguments);
    else if (cell->kind == CELL_LOAD)
        m4_call(calls, "put_lanes_load", "cdc", indent, number,
                circuit->planes.items[cell->plane].label);
    else if (cell->kind == CELL_COIN)
        m4_call(calls, "put_lanes_coin", "cd", indent, number);
    else if (!is_inlined(cell))
        m4_call(calls, "put_lanes_wire", "cdc", indent, number, gate_text(cells, cell));
}

static void work_print(Circuit *circuit, Text *calls, int depth, int *work) {
    if (*work)
        m4_call(calls, "put_lanes_work", "cd", indentation(depth), *work);
    circuit->size += *work;
    *work = 0;
}

void function_end(Circuit *circuit, const char *name, const char *comment) {
    Text calls = {0};
    int work = 0, depth = 1;
    circuit_flush(circuit);
    uses_count(circuit->cells.items, circuit->cells.count);
    EACH (cell, circuit->cells) {
        if (cell.kind == CELL_CONSTANT || (!cell.uses && cell.kind != CELL_LINE))
            continue;
        if (cell.branches)
            work_print(circuit, &calls, depth > cell.depth ? depth : cell.depth, &work);
        cell_print(circuit, &calls, cell_at);
        depth = cell.depth;
        work++;
    }
    work_print(circuit, &calls, 1, &work);
    m4_call(&circuit->functions, "put_lanes_function", "ctc", name, comment, text_string(&calls));
    circuit->cells.count = 0;
}
