#include "lanes/circuit.h"

#include <string.h>

enum { FIRST_TABLE = 1 << 10, IMPLICATION_DEPTH = 4 };

static Wire cell_add(Circuit *circuit, Cell cell) {
    cell.depth = circuit->scopes.count;
    cell.scope = circuit->scopes.items[cell.depth - 1];
    PUSH(circuit->cells, cell);
    return 2 * (circuit->cells.count - 1);
}

static Cell cell_of(const Circuit *circuit, Wire wire) {
    return circuit->cells.items[wire / 2];
}

static int *table_slot(const Circuit *circuit, CellKind kind, Wire a, Wire b) {
    uint64_t hash =
        ((uint64_t)a << 32 | (uint64_t)b << 1 | (kind == CELL_AND)) * 0x9e3779b97f4a7c15;
    for (hash >>= 36;; hash++) {
        int *slot = &circuit->table[hash & (uint64_t)(circuit->table_size - 1)];
        const Cell *cell = &circuit->cells.items[*slot];
        if (!*slot || (cell->kind == kind && cell->a == a && cell->b == b))
            return slot;
    }
}

static void table_grow(Circuit *circuit) {
    while (circuit->table_size < 4 * circuit->cells.count)
        circuit->table_size = circuit->table_size ? 2 * circuit->table_size : FIRST_TABLE;
    circuit->table = NEW_ARRAY(int, circuit->table_size);
    EACH (cell, circuit->cells)
        if (cell.kind == CELL_AND || cell.kind == CELL_XOR)
            *table_slot(circuit, cell.kind, cell.a, cell.b) = cell_at;
}

static Wire gate(Circuit *circuit, CellKind kind, Wire a, Wire b) {
    if (a > b)
        return gate(circuit, kind, b, a);
    if (circuit->table_size < 2 * circuit->cells.count)
        table_grow(circuit);
    int *slot = table_slot(circuit, kind, a, b);
    if (!*slot || !circuit->scope_is_open.items[circuit->cells.items[*slot].scope])
        *slot = cell_add(circuit, (Cell){.kind = kind, .a = a, .b = b}) / 2;
    return 2 * *slot;
}

/* Whether it is plain that each lane of `a` is in `b`. */
static bool implies(const Circuit *circuit, Wire a, Wire b, int depth) {
    if (a == b || a == NO_LANES || b == ALL_LANES)
        return true;
    const Cell *left = &circuit->cells.items[a / 2], *right = &circuit->cells.items[b / 2];
    if (depth-- == 0)
        return false;
    if (right->kind == CELL_AND && b % 2 == 0 && implies(circuit, a, right->a, depth) &&
        implies(circuit, a, right->b, depth))
        return true;
    return left->kind == CELL_AND && a % 2 == 0 &&
           (implies(circuit, left->a, b, depth) || implies(circuit, left->b, b, depth));
}

Wire wire_and(Circuit *circuit, Wire a, Wire b) {
    if (implies(circuit, a, b, IMPLICATION_DEPTH))
        return a;
    if (implies(circuit, b, a, IMPLICATION_DEPTH))
        return b;
    if (implies(circuit, a, wire_not(b), IMPLICATION_DEPTH) ||
        implies(circuit, b, wire_not(a), IMPLICATION_DEPTH))
        return NO_LANES;
    return gate(circuit, CELL_AND, a, b);
}

Wire wire_or(Circuit *circuit, Wire a, Wire b) {
    return wire_not(wire_and(circuit, wire_not(a), wire_not(b)));
}

Wire wire_xor(Circuit *circuit, Wire a, Wire b) {
    int negated = (a ^ b) & 1;
    Wire early = (a < b ? a : b) & ~1, late = (a < b ? b : a) & ~1;
    Cell last = cell_of(circuit, late);
    if (early == NO_LANES || early == late)
        return (early ^ late) | negated;
    if (last.kind == CELL_XOR && (last.a == early || last.b == early))
        return (last.a ^ last.b ^ early) | negated;
    return gate(circuit, CELL_XOR, early, late) | negated;
}

Wire wire_select(Circuit *circuit, Wire condition, Wire yes, Wire no) {
    if (yes <= ALL_LANES || no <= ALL_LANES) {
        Wire fixed = yes <= ALL_LANES ? yes : no, other = yes <= ALL_LANES ? no : yes;
        Wire takes_fixed = yes <= ALL_LANES ? condition : wire_not(condition);
        return fixed ? wire_or(circuit, takes_fixed, other)
                     : wire_and(circuit, wire_not(takes_fixed), other);
    }
    if (condition <= ALL_LANES)
        return condition ? yes : no;
    return wire_xor(circuit, no, wire_and(circuit, condition, wire_xor(circuit, yes, no)));
}

Wire wire_coin(Circuit *circuit) {
    return cell_add(circuit, (Cell){.kind = CELL_COIN});
}

Wire wire_add(Circuit *circuit, Wire a, Wire b, Wire *carry) {
    Wire differ = wire_xor(circuit, a, b), sum = wire_xor(circuit, differ, *carry);
    Wire both = wire_and(circuit, a, b);
    if (a <= ALL_LANES || b <= ALL_LANES)
        *carry = wire_select(circuit, differ, *carry, a <= ALL_LANES ? a : b);
    else
        *carry = wire_or(circuit, both, wire_and(circuit, differ, *carry));
    return sum;
}

int planes_add(Circuit *circuit, int count, const char *name, bool scratch) {
    int first = circuit->planes.count;
    for (int at = 0; at < count; at++) {
        const char *label = !name        ? string_format("%d", first + at)
                            : count == 1 ? name
                                         : string_format("%s + %d", name, at);
        PUSH(circuit->planes, (Plane){.label = label, .scratch = scratch});
    }
    return first;
}

Wire plane_get(Circuit *circuit, int plane) {
    Plane *known = &circuit->planes.items[plane];
    if (known->era == circuit->era)
        return known->value;
    if (known->scratch && circuit->blank_era == circuit->era)
        return NO_LANES;
    known->era = circuit->era;
    return known->value = cell_add(circuit, (Cell){.kind = CELL_LOAD, .plane = plane});
}

void plane_set(Circuit *circuit, int plane, Wire value) {
    Plane *known = &circuit->planes.items[plane];
    if (known->era == circuit->era && known->value == value)
        return;
    if (!known->dirty)
        PUSH(circuit->dirty, plane);
    known->dirty = true;
    known->era = circuit->era;
    known->value = value;
}

void plane_include(Circuit *circuit, int plane, Wire lanes) {
    plane_set(circuit, plane, wire_or(circuit, plane_get(circuit, plane), lanes));
}

void plane_store(Circuit *circuit, int plane) {
    Plane *known = &circuit->planes.items[plane];
    if (known->dirty)
        circuit_line(circuit, "put_lanes_store", known->value, known->label);
    known->dirty = false;
}

void plane_drop(Circuit *circuit, int plane) {
    circuit->planes.items[plane].dirty = false;
    circuit->planes.items[plane].era = 0;
}

void circuit_line(Circuit *circuit, const char *macro, Wire wire, const char *arguments) {
    cell_add(circuit, (Cell){.kind = CELL_LINE, .a = wire, .macro = macro, .arguments = arguments});
}

/* Shots are added up within each lane first, as counting across lanes is slow. A column waits for
 * two more wires, which one full adder then takes. */
static void column_add(Circuit *circuit, int place, Wire wire) {
    for (Column *column = &circuit->columns[place]; wire != NO_LANES; column++) {
        if (column->sum == NO_LANES || column->waiting == NO_LANES) {
            *(column->sum == NO_LANES ? &column->sum : &column->waiting) = wire;
            return;
        }
        *column = (Column){wire_add(circuit, column->sum, column->waiting, &wire), NO_LANES};
    }
}

static void shots_add(Circuit *circuit) {
    EACH (shot, circuit->shots)
        column_add(circuit, 0, shot);
    circuit->shots.count = 0;
    circuit->flushes++;
}

static void shots_count(Circuit *circuit) {
    shots_add(circuit);
    for (int place = 0; place < COLUMNS - 1; place++) {
        Column *column = &circuit->columns[place];
        Wire carry = NO_LANES, sum = wire_add(circuit, column->sum, column->waiting, &carry);
        column_add(circuit, place + 1, carry);
        *column = (Column){NO_LANES, NO_LANES};
        if (sum != NO_LANES)
            circuit_line(circuit, "put_lanes_count", sum, string_format("%d", 1 << place));
    }
}

static void planes_release(Circuit *circuit) {
    EACH (plane, circuit->dirty)
        plane_store(circuit, plane);
    circuit->dirty.count = 0;
    circuit->era++;
}

void circuit_pause(Circuit *circuit) {
    planes_release(circuit);
    shots_add(circuit);
    circuit_line(circuit, "put_lanes_pause", NO_LANES, "");
}

void circuit_flush(Circuit *circuit) {
    planes_release(circuit);
    shots_count(circuit);
}

void circuit_jump(Circuit *circuit, const char *macro, Wire wire, const char *arguments) {
    circuit_flush(circuit);
    circuit_line(circuit, macro, wire, arguments);
    circuit->cells.items[circuit->cells.count - 1].branches = true;
}

static void scope_open(Circuit *circuit) {
    PUSH(circuit->scopes, circuit->scope_is_open.count);
    PUSH(circuit->scope_is_open, true);
}

void circuit_open(Circuit *circuit, const char *macro, Wire wire) {
    circuit_jump(circuit, macro, wire, "");
    scope_open(circuit);
}

void circuit_close(Circuit *circuit) {
    circuit_jump(circuit, "put_lanes_end", NO_LANES, "");
    circuit->cells.items[circuit->cells.count - 1].depth--;
    circuit->scope_is_open.items[circuit->scopes.items[--circuit->scopes.count]] = false;
}

void circuit_drop_scratch(Circuit *circuit) {
    EACH (plane, circuit->dirty)
        if (circuit->planes.items[plane].scratch)
            plane_drop(circuit, plane);
    circuit->blank_era = circuit->era;
}

ShotMark shots_mark(const Circuit *circuit) {
    return (ShotMark){circuit->flushes, circuit->shots.count};
}

void shots_overlay(Circuit *circuit, ShotMark first, ShotMark second) {
    if (first.flushes != circuit->flushes)
        return;
    Wire *shots = circuit->shots.items;
    int end = second.count;
    for (int from = second.count, to = first.count; from < circuit->shots.count; from++, to++)
        if (to < second.count)
            shots[to] = wire_or(circuit, shots[to], shots[from]);
        else
            shots[end++] = shots[from];
    circuit->shots.count = end;
}

void function_begin(Circuit *circuit) {
    if (circuit->table_size > 8 * FIRST_TABLE)
        circuit->table_size = 0;
    if (circuit->table_size)
        memset(circuit->table, 0, sizeof(int) * (size_t)circuit->table_size);
    circuit->cells.count = circuit->scopes.count = circuit->scope_is_open.count = 0;
    circuit->era++;
    scope_open(circuit);
    cell_add(circuit, (Cell){.kind = CELL_CONSTANT});
}
