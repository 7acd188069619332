/* Gates are simplified as they are made, and a hash table finds one that exists already, so that it
 * is computed only once. When a function ends, its lines are traced back to the gates that they
 * need, and only those are written out. */
#include "lanes/circuit.h"

#include "emit/m4.h"

#include <string.h>

enum {
    FIRST_TABLE = 1 << 10,
    IMPLICATION_DEPTH = 4, /* how many gates back `implies` looks */
    KEPT_PLANES = 16,      /* through a spill */
    DEEPEST_NESTING = 3    /* of the gates that are written as one C expression */
};

static Wire cell_add(Circuit *circuit, Cell cell) {
    cell.depth = circuit->scopes.count;
    cell.scope = circuit->scopes.items[cell.depth - 1];
    PUSH(circuit->cells, cell);
    return 2 * (circuit->cells.count - 1);
}

static Cell cell_of(const Circuit *circuit, Wire wire) {
    return circuit->cells.items[wire / 2];
}

static bool is_gate(const Cell *cell) {
    return cell->kind == CELL_AND || cell->kind == CELL_XOR;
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
        if (is_gate(&cell))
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

/* Whether a look at the last few gates shows that each lane of `a` is in `b`. */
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

static bool plane_is_known(const Circuit *circuit, const Plane *plane) {
    return plane->epoch == circuit->epoch && circuit->scope_is_open.items[plane->scope];
}

static void plane_learn(Circuit *circuit, int plane, Wire value) {
    Plane *known = &circuit->planes.items[plane];
    known->epoch = circuit->epoch;
    known->scope = circuit->scopes.items[circuit->scopes.count - 1];
    known->value = value;
}

static void plane_use(Circuit *circuit, int plane) {
    EACH (other, circuit->used)
        if (other == plane)
            return;
    if (circuit->used.count <= KEPT_PLANES)
        PUSH(circuit->used, plane);
}

Wire plane_get(Circuit *circuit, int plane) {
    const Plane *known = &circuit->planes.items[plane];
    plane_use(circuit, plane);
    if (known->scratch && circuit->blank_epoch == circuit->epoch && known->epoch != circuit->epoch)
        return NO_LANES;
    if (!plane_is_known(circuit, known))
        plane_learn(circuit, plane, cell_add(circuit, (Cell){.kind = CELL_LOAD, .plane = plane}));
    return known->value;
}

static void store_cancel(Circuit *circuit, const Plane *plane) {
    circuit->cells.items[plane->store] = (Cell){.kind = CELL_CONSTANT};
}

/* The store stands right after its value, so that the value need not wait in a register. It is
 * cancelled if the plane is set again or dropped before memory must be up to date. */
void plane_set(Circuit *circuit, int plane, Wire value) {
    Plane *known = &circuit->planes.items[plane];
    if (plane_is_known(circuit, known) && known->value == value)
        return;
    if (known->dirty)
        store_cancel(circuit, known);
    else
        PUSH(circuit->dirty, plane);
    known->dirty = true;
    known->store = circuit->cells.count;
    circuit_line(circuit, "put_lanes_store", value, known->label);
    plane_learn(circuit, plane, value);
}

Wire plane_view(Circuit *circuit, int plane) {
    View view = circuit->planes.items[plane].view;
    bool is_valid = view.epoch == circuit->epoch &&
                    circuit->scope_is_open.items[cell_of(circuit, view.value).scope];
    return is_valid ? view.value : plane_get(circuit, plane);
}

void plane_assume(Circuit *circuit, int plane, Wire value) {
    View old = {plane, circuit->epoch, plane_view(circuit, plane)};
    PUSH(circuit->replaced, old);
    circuit->planes.items[plane].view = (View){plane, circuit->epoch, value};
}

/* It flips the lanes in which the value differs from the view, which often takes one gate or none.
 * A scratch plane's view need not be what it holds, as those values may have been dropped. */
void plane_assign(Circuit *circuit, int plane, Wire running, Wire chosen, Wire value) {
    Wire lanes = wire_and(circuit, running, chosen);
    Wire old = plane_view(circuit, plane), whole = plane_get(circuit, plane);
    if (circuit->planes.items[plane].scratch || (value <= ALL_LANES && old > ALL_LANES))
        whole = wire_select(circuit, lanes, value, whole);
    else
        whole = wire_xor(circuit, whole, wire_and(circuit, lanes, wire_xor(circuit, value, old)));
    plane_assume(circuit, plane, chosen == ALL_LANES || value == old ? value : whole);
    plane_set(circuit, plane, whole);
}

void views_restore(Circuit *circuit, int mark) {
    for (int at = circuit->replaced.count - 1; at >= mark; at--)
        circuit->planes.items[circuit->replaced.items[at].plane].view = circuit->replaced.items[at];
}

void views_forget(Circuit *circuit, int mark) {
    for (int at = mark; at < circuit->replaced.count; at++)
        circuit->planes.items[circuit->replaced.items[at].plane].view.epoch = 0;
}

void plane_include(Circuit *circuit, int plane, Wire lanes) {
    plane_set(circuit, plane, wire_or(circuit, plane_get(circuit, plane), lanes));
}

void plane_store(Circuit *circuit, int plane) {
    circuit->planes.items[plane].dirty = false;
}

void plane_drop(Circuit *circuit, int plane) {
    if (circuit->planes.items[plane].dirty)
        store_cancel(circuit, &circuit->planes.items[plane]);
    circuit->planes.items[plane].dirty = false;
    circuit->planes.items[plane].epoch = 0;
    for (int at = 0; at < circuit->used.count; at++)
        if (circuit->used.items[at] == plane)
            circuit->used.items[at] = circuit->used.items[--circuit->used.count];
}

void circuit_line(Circuit *circuit, const char *macro, Wire wire, const char *arguments) {
    cell_add(circuit, (Cell){.kind = CELL_LINE, .a = wire, .macro = macro, .arguments = arguments});
}

/* Counting the bits of a vector is slow, so firings are first added up within each lane, by a
 * carry-save adder. A column holds up to two wires. When a third comes, one full adder leaves their
 * sum there and carries to the next column. */
void columns_add(Circuit *circuit, Column *columns, Wire lanes) {
    for (Column *column = columns; lanes != NO_LANES; column++) {
        if (column->sum == NO_LANES || column->waiting == NO_LANES) {
            *(column->sum == NO_LANES ? &column->sum : &column->waiting) = lanes;
            return;
        }
        *column = (Column){wire_add(circuit, column->sum, column->waiting, &lanes), NO_LANES};
    }
}

/* Empties the column, and returns its digit. */
static Wire column_finish(Circuit *circuit, Column *column) {
    Wire carry = NO_LANES, sum = wire_add(circuit, column->sum, column->waiting, &carry);
    columns_add(circuit, column + 1, carry);
    *column = (Column){NO_LANES, NO_LANES};
    return sum;
}

Wire columns_store(Circuit *circuit, Column *columns, int first, int width) {
    for (int place = 0; place < width; place++) {
        columns_add(circuit, &columns[place], plane_get(circuit, first + place));
        plane_set(circuit, first + place, column_finish(circuit, &columns[place]));
    }
    Wire overflow = column_finish(circuit, &columns[width]);
    memset(columns, 0, sizeof *columns * COLUMNS);
    return overflow;
}

static void firings_add(Circuit *circuit) {
    EACH (firing, circuit->firings)
        columns_add(circuit, circuit->columns, firing);
    circuit->firings.count = 0;
    circuit->flushes++;
}

static void firings_count(Circuit *circuit) {
    firings_add(circuit);
    for (int place = 0; place < COLUMNS - 1; place++) {
        Wire sum = column_finish(circuit, &circuit->columns[place]);
        if (sum != NO_LANES)
            circuit_line(circuit, "put_lanes_count", sum, string_format("%d", 1 << place));
    }
}

static void planes_write_back(Circuit *circuit) {
    EACH (plane, circuit->dirty)
        plane_store(circuit, plane);
    circuit->dirty.count = 0;
}

void circuit_spill(Circuit *circuit) {
    planes_write_back(circuit);
    firings_add(circuit);
    circuit_line(circuit, "put_lanes_pause", NO_LANES, "");
    EACH (plane, circuit->used) {
        Plane *known = &circuit->planes.items[plane];
        known->epoch += circuit->used.count <= KEPT_PLANES && known->epoch == circuit->epoch;
    }
    circuit->used.count = 0;
    circuit->epoch++;
}

static void circuit_flush(Circuit *circuit) {
    planes_write_back(circuit);
    firings_count(circuit);
}

static void branch_add(Circuit *circuit, const char *macro, Wire wire, const char *arguments) {
    circuit_flush(circuit);
    circuit_line(circuit, macro, wire, arguments);
    circuit->cells.items[circuit->cells.count - 1].branches = true;
}

void circuit_jump(Circuit *circuit, const char *macro, Wire wire, const char *arguments) {
    branch_add(circuit, macro, wire, arguments);
    circuit->epoch++;
}

static void scope_open(Circuit *circuit) {
    PUSH(circuit->scopes, circuit->scope_is_open.count);
    PUSH(circuit->scope_is_open, true);
}

void circuit_open_if(Circuit *circuit, Wire lanes) {
    branch_add(circuit, "put_lanes_if", lanes, "");
    scope_open(circuit);
}

void circuit_open_loop(Circuit *circuit) {
    circuit_jump(circuit, "put_lanes_loop", NO_LANES, "");
    scope_open(circuit);
}

void circuit_close(Circuit *circuit) {
    branch_add(circuit, "put_lanes_end", NO_LANES, "");
    circuit->cells.items[circuit->cells.count - 1].depth--;
    circuit->scope_is_open.items[circuit->scopes.items[--circuit->scopes.count]] = false;
}

void circuit_drop_scratch(Circuit *circuit) {
    EACH (plane, circuit->dirty)
        if (circuit->planes.items[plane].scratch)
            plane_drop(circuit, plane);
    circuit->blank_epoch = circuit->epoch;
}

FiringMark firings_mark(const Circuit *circuit) {
    return (FiringMark){circuit->flushes, circuit->firings.count};
}

void firings_overlay(Circuit *circuit, FiringMark first, FiringMark second) {
    if (first.flushes != circuit->flushes)
        return;
    Wire *firings = circuit->firings.items;
    int end = second.count;
    for (int from = second.count, to = first.count; from < circuit->firings.count; from++, to++)
        if (to < second.count)
            firings[to] = wire_or(circuit, firings[to], firings[from]);
        else
            firings[end++] = firings[from];
    circuit->firings.count = end;
}

void function_begin(Circuit *circuit) {
    if (circuit->table_size > 8 * FIRST_TABLE)
        circuit->table_size = 0;
    if (circuit->table_size)
        memset(circuit->table, 0, sizeof(int) * (size_t)circuit->table_size);
    circuit->cells.count = circuit->scopes.count = circuit->scope_is_open.count = 0;
    circuit->used.count = 0;
    circuit->epoch++;
    scope_open(circuit);
    cell_add(circuit, (Cell){.kind = CELL_CONSTANT});
}

/* Whether the wire is the negation of its cell's C variable. */
static bool needs_not(const Cell *cells, Wire wire) {
    return wire % 2 != cells[wire / 2].is_flipped;
}

/* Processors have `a & ~b` as one instruction, but take another for any other negation. So the
 * variable for `~a & ~b` holds `a | b`, and that for `~a ^ b` holds `a ^ b`. */
static void flips_choose(Cell *cells, int count) {
    for (int at = 1; at < count; at++) {
        bool left = needs_not(cells, cells[at].a), right = needs_not(cells, cells[at].b);
        if (is_gate(&cells[at]))
            cells[at].is_flipped = cells[at].kind == CELL_AND ? left && right : left != right;
    }
}

static bool is_difference(const Cell *cells, const Cell *cell) {
    return cell->kind == CELL_AND && needs_not(cells, cell->a) != needs_not(cells, cell->b);
}

static bool is_inlined(const Cell *cell) {
    return is_gate(cell) && cell->uses == 1 && cell->nesting < DEEPEST_NESTING;
}

static int nesting_within(const Cell *cell) {
    return is_inlined(cell) ? cell->nesting + 1 : 0;
}

/* A cell with no uses is dead, unless it is a line. */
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
    bool left_not = needs_not(cells, cell->a), right_not = needs_not(cells, cell->b);
    Wire a = cell->a ^ left_not, b = cell->b ^ right_not;
    if (is_difference(cells, cell))
        return string_format("LURCH_BUT(%s, %s)", wire_text(cells, left_not ? b : a, true),
                             wire_text(cells, left_not ? a : b, true));
    const char *sign = cell->kind == CELL_XOR ? "^" : cell->is_flipped ? "|" : "&";
    return string_format("%s %s %s", wire_text(cells, a, false), sign, wire_text(cells, b, false));
}

static const char *wire_text(const Cell *cells, Wire wire, bool bare) {
    const Cell *cell = &cells[wire / 2];
    const char *sign = needs_not(cells, wire) ? "~" : "";
    if (cell->kind == CELL_CONSTANT)
        return string_format("%sLURCH_NO_LANES", sign);
    if (!is_inlined(cell))
        return string_format("%sw%d", sign, wire / 2);
    const char *text = gate_text(cells, cell);
    if (is_difference(cells, cell))
        return string_format("%s%s", sign, text);
    return bare && !*sign ? text : string_format("%s(%s)", sign, text);
}

static void cell_print(const Circuit *circuit, Text *calls, int number) {
    const Cell *cells = circuit->cells.items, *cell = &cells[number];
    const char *indent = indentation(cell->depth);
    switch (cell->kind) {
    case CELL_CONSTANT: break;
    case CELL_AND:
    case CELL_XOR:
        if (!is_inlined(cell))
            m4_call(calls, "put_lanes_wire", "cdc", indent, number, gate_text(cells, cell));
        break;
    case CELL_LOAD:
        m4_call(calls, "put_lanes_load", "cdc", indent, number,
                circuit->planes.items[cell->plane].label);
        break;
    case CELL_COIN: m4_call(calls, "put_lanes_coin", "cd", indent, number); break;
    case CELL_LINE:
        m4_call(calls, cell->macro, "ccc", indent, wire_text(cells, cell->a, true),
                cell->arguments);
        break;
    }
}

/* Each straight run of code adds its operations to the effort that the runtime budgets. */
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
    flips_choose(circuit->cells.items, circuit->cells.count);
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
