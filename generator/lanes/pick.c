/* A random draw among many options is slow, so the options are first packed into *slots*, and the
 * draw is among those. Options that never hold in the same lane, such as transitions from sibling
 * states, can share a slot. Most machines then have one slot, which needs no draw, or two, which
 * need a single coin. */
#include "lanes/pick.h"

#include "lanes/bounds.h"

static bool slot_admits(Numbers slot, const Bounds *bounds, int option) {
    EACH (other, slot)
        if (!bounds_conflict(bounds[option], bounds[other]))
            return false;
    return true;
}

/* Gives each condition the first slot that admits it, and returns the count of slots. */
static int slots_assign(Expr *const *conditions, int count, int *slot_of) {
    Bounds *bounds = NEW_ARRAY(Bounds, count);
    Numbers *slots = NEW_ARRAY(Numbers, count);
    int slot_count = 0;
    for (int at = 0; at < count; at++) {
        bounds[at] = condition_bounds(conditions[at]);
        int slot = 0;
        while (!slot_admits(slots[slot], bounds, at))
            slot++;
        slot_count += slot == slot_count;
        slot_of[at] = slot;
        PUSH(slots[slot], at);
    }
    return slot_count;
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

/* Among three or four slots, as two pairs. One coin picks the pair, and another a slot within it. A
 * slot that is alone in its pair, against two in the other, passes on tails to even the odds. */
static void pairs_draw(Circuit *circuit, Wire lanes, Wire *slots, int count) {
    Wire four[] = {slots[0], slots[1], slots[2], count == 4 ? slots[3] : NO_LANES};
    Wire any[2], both[2], heads = wire_coin(circuit);
    for (int pair = 0; pair < 2; pair++) {
        any[pair] = wire_or(circuit, four[2 * pair], four[2 * pair + 1]);
        both[pair] = wire_and(circuit, four[2 * pair], four[2 * pair + 1]);
    }
    Wire first = wire_and(circuit, any[0], wire_or(circuit, wire_coin(circuit), wire_not(any[1])));
    Wire takes_first = wire_or(circuit, heads, wire_not(wire_or(circuit, both[0], both[1])));
    for (int at = 0; at < count; at++) {
        Wire side = wire_and(circuit, lanes, at < 2 ? first : wire_not(first));
        Wire wins = at % 2 ? wire_xor(circuit, takes_first, four[at - 1]) : takes_first;
        slots[at] = wire_and(circuit, four[at], wire_and(circuit, side, wins));
    }
}

/* On entry, slots[i] is the lanes that have an option in slot i. On return, those of them that are
 * still in slots[i] have drawn it. With one or two slots, it may then hold other lanes too. */
static void slots_draw(Circuit *circuit, Wire lanes, Wire *slots, int count, bool may_pass) {
    if (count == 1) {
        slots[0] = lanes;
    } else if (count == 2) {
        Wire heads = wire_or(circuit, wire_coin(circuit), wire_not(slots[1]));
        Wire first = wire_and(circuit, slots[0], heads);
        slots[0] = wire_and(circuit, lanes, first);
        slots[1] = wire_and(circuit, lanes, wire_not(first));
    } else if (may_pass && (count == 3 || count == 4)) {
        pairs_draw(circuit, lanes, slots, count);
    } else if (count > 2) {
        for (int at = 0; at < count; at++)
            slots[at] = wire_and(circuit, lanes, slots[at]);
        runtime_call(circuit, may_pass ? "put_lanes_pick_or_pass" : "put_lanes_pick", slots, count);
    }
}

Wire pick_option(Blaster *blaster, Wire *lanes, Wire *options, Expr *const *conditions, int count,
                 bool may_pass) {
    Circuit *circuit = &blaster->circuit;
    if (blaster_is_stopped(blaster))
        return NO_LANES;
    int *slot_of = NEW_ARRAY(int, count), slot_count = slots_assign(conditions, count, slot_of);
    Wire *slots = NEW_ARRAY(Wire, slot_count), any = NO_LANES;
    for (int at = 0; at < count; at++)
        slots[slot_of[at]] = wire_or(circuit, slots[slot_of[at]], options[at]);
    for (int slot = 0; slot < slot_count; slot++)
        any = wire_or(circuit, any, slots[slot]);
    slots_draw(circuit, *lanes, slots, slot_count, may_pass);
    Wire drawn = NO_LANES;
    for (int slot = 0; slot < slot_count; slot++)
        drawn = wire_or(circuit, drawn, slots[slot]);
    *lanes = slot_count > 2 ? drawn : wire_and(circuit, *lanes, any);
    for (int at = 0; at < count; at++)
        options[at] = wire_and(circuit, options[at], slots[slot_of[at]]);
    return any;
}

Word pick_below(Blaster *blaster, Wire lanes, Expr *count) {
    Circuit *circuit = &blaster->circuit;
    Word result = {.shape = shape_of_range(0, count->high - 1)};
    bool takes_coins = count->kind == EXPR_INTEGER && (count->low & (count->low - 1)) == 0;
    Word most = blast_value(blaster, expr_plus(count, -1));
    for (int place = 0; place < result.shape.width; place++)
        result.bits[place] =
            takes_coins ? wire_coin(circuit) : wire_and(circuit, lanes, word_bit(&most, place));
    if (!takes_coins && result.shape.width)
        runtime_call(circuit, "put_lanes_draw", result.bits, result.shape.width);
    return result;
}
