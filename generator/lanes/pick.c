#include "lanes/pick.h"

#include "base/pointer_map.h"

/* Options that need different values of one variable never hold together, and so can share a seat
 * in the draw. Most machines then need no draw, or a single coin. */
typedef struct {
    Numbers seats;
    int *used; /* for each value: how many of the seats its options have taken */
} Bench;

enum { WIDEST_BENCH = 1 << 16 };

/* A test that a control variable has one value, which the condition needs; or NULL. */
static const Expr *state_test(const Expr *condition) {
    if (condition->kind == EXPR_AND) {
        const Expr *test = state_test(condition->a);
        return test ? test : state_test(condition->b);
    }
    if (condition->kind != EXPR_EQUAL || condition->b->kind != EXPR_INTEGER)
        return NULL;
    const Variable *variable = condition->a->variable;
    bool fits = variable && variable->role == ROLE_CONTROL && !variable->length &&
                variable->high < WIDEST_BENCH && condition->b->low >= 0 &&
                condition->b->low <= variable->high;
    return fits ? condition : NULL;
}

/* Returns the count of seats. */
static int seats_assign(Expr *const *conditions, int count, int *seats) {
    PointerMap places = {0};
    Bench *benches = NEW_ARRAY(Bench, count);
    int seat_count = 0;
    for (int at = 0; at < count; at++) {
        const Expr *test = state_test(conditions[at]);
        if (!test) {
            seats[at] = seat_count++;
            continue;
        }
        int *place = pointer_map_slot(&places, test->a->variable);
        if (!*place) {
            *place = at + 1;
            benches[at].used = NEW_ARRAY(int, test->a->variable->high + 1);
        }
        Bench *bench = &benches[*place - 1];
        int rank = bench->used[test->b->low]++;
        if (rank == bench->seats.count)
            PUSH(bench->seats, seat_count++);
        seats[at] = bench->seats.items[rank];
    }
    return seat_count;
}

/* Hands wires to a function of the runtime, which leaves its results in their place. */
static void runtime_call(Circuit *circuit, const char *macro, Wire *wires, int count) {
    int first = planes_add(circuit, count, NULL, false);
    for (int at = 0; at < count; at++) {
        plane_set(circuit, first + at, wires[at]);
        plane_store(circuit, first + at);
        plane_drop(circuit, first + at);
    }
    circuit_line(circuit, macro, NO_LANES, string_format("%d, %d", first, count));
    for (int at = 0; at < count; at++)
        wires[at] = plane_get(circuit, first + at);
}

/* Replaces the lanes that want each seat with lanes in which it wins if it is wanted. */
static void seats_draw(Circuit *circuit, Wire lanes, Wire *seats, int count) {
    if (count == 1) {
        seats[0] = lanes;
    } else if (count == 2) {
        Wire heads = wire_or(circuit, wire_coin(circuit), wire_not(seats[1]));
        Wire first = wire_and(circuit, seats[0], heads);
        seats[0] = wire_and(circuit, lanes, first);
        seats[1] = wire_and(circuit, lanes, wire_not(first));
    } else if (count > 2) {
        for (int at = 0; at < count; at++)
            seats[at] = wire_and(circuit, lanes, seats[at]);
        runtime_call(circuit, "put_lanes_pick", seats, count);
    }
}

Wire pick_option(Slicer *slicer, Wire lanes, Wire *options, Expr *const *conditions, int count) {
    Circuit *circuit = &slicer->circuit;
    int *seat_of = NEW_ARRAY(int, count), seat_count = seats_assign(conditions, count, seat_of);
    Wire *seats = NEW_ARRAY(Wire, seat_count), any = NO_LANES;
    for (int at = 0; at < count; at++)
        seats[seat_of[at]] = wire_or(circuit, seats[seat_of[at]], options[at]);
    for (int seat = 0; seat < seat_count; seat++)
        any = wire_or(circuit, any, seats[seat]);
    seats_draw(circuit, lanes, seats, seat_count);
    for (int at = 0; at < count; at++)
        options[at] = wire_and(circuit, options[at], seats[seat_of[at]]);
    return any;
}

Word pick_below(Slicer *slicer, Wire lanes, Expr *count) {
    Circuit *circuit = &slicer->circuit;
    Word result = {.shape = shape_of_range(0, count->high - 1)};
    bool takes_coins = count->kind == EXPR_INTEGER && (count->low & (count->low - 1)) == 0;
    Word most = slice_value(slicer, expr_plus(count, -1));
    for (int place = 0; place < result.shape.width; place++)
        result.bits[place] =
            takes_coins ? wire_coin(circuit) : wire_and(circuit, lanes, word_bit(&most, place));
    if (!takes_coins && result.shape.width)
        runtime_call(circuit, "put_lanes_draw", result.bits, result.shape.width);
    return result;
}
