/* Bit-sliced code under construction. A wire carries one bit for each lane, and a plane is a place
 * in memory for one. Gates are folded and shared as they are made, planes are loaded and stored
 * only at branches and calls, and a gate that nothing needs is never written out. */
#ifndef LANES_CIRCUIT_H
#define LANES_CIRCUIT_H

#include "base/text.h"

#include <stdint.h>

/* Twice the number of a cell, plus 1 if it is negated. It is valid until its scope closes. */
typedef int Wire;
enum { NO_LANES, ALL_LANES };

typedef enum { CELL_CONSTANT, CELL_AND, CELL_XOR, CELL_LOAD, CELL_COIN, CELL_LINE } CellKind;

typedef struct {
    CellKind kind;
    Wire a, b;
    int plane, scope, depth;
    const char *macro, *arguments; /* of a line, which may use `a` */
    bool branches;                 /* the line starts or ends a straight run of code */
    int marks[2];      /* for the user, for the wire and its negation; they start at 0 */
    int uses, nesting; /* for the printer */
} Cell;

typedef struct {
    const char *label;
    bool scratch; /* circuit_drop_scratch applies to it */
    bool dirty;
    int era; /* in which it holds `value` */
    Wire value;
} Plane;

/* One binary place of the count of fired transitions. */
typedef struct {
    Wire sum, waiting;
} Column;
enum { COLUMNS = 30 };

typedef struct {
    LIST(Cell) cells; /* of the function in hand */
    LIST(Plane) planes;
    LIST(int) dirty;
    LIST(bool) scope_is_open;
    LIST(int) scopes;
    LIST(Wire) shots; /* fired transitions that are yet to be counted */
    Column columns[COLUMNS];
    int *table, table_size;
    int era, flushes;
    int blank_era; /* in which no scratch plane has been stored */
    Text functions;
    int64_t size; /* operations in the finished functions */
} Circuit;

static inline Wire wire_not(Wire a) {
    return a ^ 1;
}

Wire wire_and(Circuit *circuit, Wire a, Wire b);
Wire wire_or(Circuit *circuit, Wire a, Wire b);
Wire wire_xor(Circuit *circuit, Wire a, Wire b);
Wire wire_select(Circuit *circuit, Wire condition, Wire yes, Wire no);
Wire wire_coin(Circuit *circuit);
/* Returns the low bit of the sum, and leaves the high one in `carry`. */
Wire wire_add(Circuit *circuit, Wire a, Wire b, Wire *carry);

/* Returns the first of `count` new planes. A name, if any, is a C constant for that number. */
int planes_add(Circuit *circuit, int count, const char *name, bool scratch);
Wire plane_get(Circuit *circuit, int plane);
void plane_set(Circuit *circuit, int plane, Wire value);
void plane_include(Circuit *circuit, int plane, Wire lanes);
/* Writes the plane to memory now. */
void plane_store(Circuit *circuit, int plane);
/* Its value is not needed any more, or a call has replaced it. */
void plane_drop(Circuit *circuit, int plane);

/* Calls the template's `macro` with the indentation, the wire, and the `arguments`. */
void circuit_line(Circuit *circuit, const char *macro, Wire wire, const char *arguments);
/* Puts the planes back in memory, and counts the shots. */
void circuit_flush(Circuit *circuit);
/* A line that may leave the scope, or run code that uses any plane. */
void circuit_jump(Circuit *circuit, const char *macro, Wire wire, const char *arguments);
/* Puts the planes back in memory, which frees registers and keeps the compiler's work linear. */
void circuit_pause(Circuit *circuit);
void circuit_open(Circuit *circuit, const char *macro, Wire wire);
void circuit_close(Circuit *circuit);
/* No lane will read what the scratch planes now hold. */
void circuit_drop_scratch(Circuit *circuit);

/* A place in Circuit.shots. */
typedef struct {
    int flushes, count;
} ShotMark;

ShotMark shots_mark(const Circuit *circuit);
/* No lane is in both a shot from `first` to `second` and a later one, so they can share wires. */
void shots_overlay(Circuit *circuit, ShotMark first, ShotMark second);

/* lanes/print.h ends it. */
void function_begin(Circuit *circuit);

#endif
