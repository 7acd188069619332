/* Bit-sliced code under construction. Many random paths run at once, each in one bit of a vector,
 * which is its *lane*. A *wire* is such a vector as a value, and a *plane* is one in memory. Either
 * can be read as a set of lanes: those whose bit is 1.
 *
 * The code is built one C function at a time, as a graph of AND and XOR gates with negated edges.
 * Lines of C that have effects, such as stores and branches, stand among the gates in order. As in
 * a netlist, each gate, load or line is a *cell*. */
#ifndef LANES_CIRCUIT_H
#define LANES_CIRCUIT_H

#include "base/text.h"

#include <stdint.h>

/* Twice the number of a cell, plus 1 if it is negated. It is valid until the C block in which it
 * was made is closed. */
typedef int Wire;
enum { NO_LANES, ALL_LANES };

typedef enum {
    CELL_CONSTANT, /* no lanes; it is the first cell */
    CELL_AND,      /* a & b */
    CELL_XOR,      /* a ^ b */
    CELL_LOAD,     /* what `plane` holds */
    CELL_COIN,     /* a random bit for each lane */
    CELL_LINE      /* a line of C, which `macro` writes from `a` and `arguments` */
} CellKind;

typedef struct {
    CellKind kind;
    Wire a, b;
    int plane;
    int scope, depth; /* the C block that holds it, and how deeply that is nested */
    const char *macro, *arguments;
    bool branches;    /* the line starts or ends a straight run of code */
    int witnesses[2]; /* a plane that records the wire, and one for its negation, or 0 */
    int uses;         /* by other cells that are written out */
    bool is_flipped;  /* its C variable holds its negation */
    int nesting;      /* of the gates that are written within its own expression */
} Cell;

/* What a plane holds in the lanes that run the code in hand, and perhaps in no others. It is often
 * a constant, or a wire from which gates have been made already. */
typedef struct {
    int plane;
    int epoch; /* `value` is valid while this equals Circuit.epoch */
    Wire value;
} View;

/* A plane's value is kept in a wire, and is written back only when memory must be up to date. */
typedef struct {
    const char *label; /* its number, as C */
    bool scratch;      /* it holds a scratch variable */
    int store;         /* while it is dirty, the line that is to store `value` */
    bool dirty;        /* memory does not hold `value` yet */
    int epoch, scope;  /* `value` is valid in this Circuit.epoch, while this C block is open */
    Wire value;
    View view;
} Plane;

/* One binary digit of a count in each lane. */
typedef struct {
    Wire sum, waiting;
} Column;
enum { COLUMNS = 30 };

typedef struct {
    LIST(Cell) cells;         /* of the function in hand */
    int *table, table_size;   /* a hash table of its gates */
    LIST(int) scopes;         /* the open C blocks, from the outermost */
    LIST(bool) scope_is_open; /* for each block that it has had */

    LIST(Plane) planes;
    LIST(int) dirty;     /* the planes that may need writing back */
    LIST(int) used;      /* those that have been read or set since the last spill */
    LIST(View) replaced; /* each view that has been, from the earliest */
    int epoch;           /* goes up whenever the planes' values are forgotten */
    int blank_epoch;     /* in this epoch, a scratch plane that is not yet set reads as no lanes */

    LIST(Wire) firings; /* each is the lanes that fired one transition, and is yet to be counted */
    int flushes;        /* how often that list has been emptied */
    Column columns[COLUMNS]; /* of those that are being counted */

    Text functions; /* the finished ones, as calls of the macros in templates/lanes.m4 */
    int64_t size;   /* the operations in those */
} Circuit;

static inline Wire wire_not(Wire a) {
    return a ^ 1;
}

Wire wire_and(Circuit *circuit, Wire a, Wire b);
Wire wire_or(Circuit *circuit, Wire a, Wire b);
Wire wire_xor(Circuit *circuit, Wire a, Wire b);
Wire wire_select(Circuit *circuit, Wire condition, Wire yes, Wire no);
Wire wire_coin(Circuit *circuit);
/* A full adder. Returns the low bit of a + b + carry, and leaves the high one in `carry`. */
Wire wire_add(Circuit *circuit, Wire a, Wire b, Wire *carry);

/* Returns the first of `count` new planes. A name, if any, is a C constant for that number. */
int planes_add(Circuit *circuit, int count, const char *name, bool scratch);
Wire plane_get(Circuit *circuit, int plane);
void plane_set(Circuit *circuit, int plane, Wire value);
/* Adds the lanes to those in the plane. */
void plane_include(Circuit *circuit, int plane, Wire lanes);
/* Writes the plane to memory now. */
void plane_store(Circuit *circuit, int plane);
/* Forgets its value without storing it, because it is dead or a call has replaced it. */
void plane_drop(Circuit *circuit, int plane);

/* The plane's view, or else its value. */
Wire plane_view(Circuit *circuit, int plane);
/* Says what the plane holds in the lanes that run the code in hand. */
void plane_assume(Circuit *circuit, int plane, Wire value);
/* Sets it in those of the `running` lanes that are `chosen`. */
void plane_assign(Circuit *circuit, int plane, Wire running, Wire chosen, Wire value);
/* A mark is a count of Circuit.replaced. The first of these turns to lanes that have run none of
 * the code since the mark, and the second to lanes of which only some have. */
void views_restore(Circuit *circuit, int mark);
void views_forget(Circuit *circuit, int mark);

/* Calls the template's `macro` with the indentation, the wire, and the `arguments`. */
void circuit_line(Circuit *circuit, const char *macro, Wire wire, const char *arguments);
/* The same, for a line that may leave the block, or run code that uses any plane. */
void circuit_jump(Circuit *circuit, const char *macro, Wire wire, const char *arguments);
/* Puts the planes back in memory, which frees registers and keeps the compiler's work linear. If
 * few were in use they stay in wires too, since the next code would wait for each that it read
 * back. */
void circuit_spill(Circuit *circuit);
/* These open a C block, which runs if any lane is in the wire, or else again and again. */
void circuit_open_if(Circuit *circuit, Wire lanes);
void circuit_open_loop(Circuit *circuit);
void circuit_close(Circuit *circuit);
/* Says that no lane will read what the scratch planes now hold, which saves loads and stores. */
void circuit_drop_scratch(Circuit *circuit);

/* Adds 1 to a count of COLUMNS columns, in the lanes. */
void columns_add(Circuit *circuit, Column *columns, Wire lanes);
/* Empties a count of up to 2^width into the number in `width` planes from `first`. Returns the
 * lanes in which that overflows. */
Wire columns_store(Circuit *circuit, Column *columns, int first, int width);

/* A place in Circuit.firings. */
typedef struct {
    int flushes, count;
} FiringMark;

FiringMark firings_mark(const Circuit *circuit);
/* Says that the firings from `first` to `second` have no lane in common with those after them, as
 * with the two branches of an `if`. They are then joined in pairs, which leaves fewer to add up. */
void firings_overlay(Circuit *circuit, FiringMark first, FiringMark second);

void function_begin(Circuit *circuit);
/* Appends it to Circuit.functions, and adds to Circuit.size. `comment` is the user's text. */
void function_end(Circuit *circuit, const char *name, const char *comment);

#endif
