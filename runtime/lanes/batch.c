#include "lanes/batch.h"

enum {
    REFILL = LURCH_LANES / 8, /* free lanes that are worth a first step */
    SNAPSHOT_TICKS = 16,
    MOST_MICROSTEPS = 256,
    WIDEST_STEP_COUNT = 64,
    TICK_WORK = 300,
    GROUP_WORK = 30
};

/* None of them straddles two cache lines. */
static void *planes_new(size_t count) {
    char *bytes = NEW(char, sizeof(LurchPlane) * (count + 2));
    return bytes + -(uintptr_t)bytes % sizeof(LurchPlane);
}

void lurch_batch_init(Batch *batch, const LurchModel *model) {
    const LurchLanes *lanes = model->lanes->code;
    *batch = (Batch){.model = model};
    batch->core = planes_new(sizeof(LurchBatch) / sizeof(LurchPlane) + (size_t)lanes->planes);
    batch->step_count = planes_new(WIDEST_STEP_COUNT);
    batch->snapshot = planes_new((size_t)lanes->planes);
}

void lurch_batch_begin(Batch *batch, BatchPlan plan, struct LurchRecorder *recorder) {
    const LurchLanes *lanes = batch->model->lanes->code;
    LurchBatch *core = batch->core;
    *core = (LurchBatch){.lanes = lanes, .recorder = recorder};
    memset(core->planes, 0, sizeof(LurchPlane) * (size_t)lanes->planes);
    memset(batch->snapshot, 0, sizeof(LurchPlane) * (size_t)lanes->planes);
    batch->plan = plan;
    batch->step_count_width = 1 + lurch_width(MAX(plan.depth, (uint64_t)lanes->groups));
    batch->ticks = batch->paths = batch->steps = 0;
    for (int word = 0; word < 2 * LURCH_LANE_WORDS; word++)
        core->random[word % 2][word / 2] = lurch_random(&plan.seed);
}

/* The moves that a lane has taken in this sweep come before whatever it chooses next. */
static void note_moves(LurchBatch *core) {
    struct LurchRecorder *recorder = core->recorder;
    LurchPlane *taken = &core->planes[core->lanes->first_taken];
    for (int at = 0; at < core->lanes->moves.count; at++) {
        LurchPlane takers = taken[at] & recorder->lanes;
        if (!LURCH_ANY(takers))
            continue;
        EACH_LANE (lane, &takers)
            PUSH(recorder->paths[lane], (Pick){PICK_MOVE, core->lanes->moves.items[at]});
        taken[at] ^= takers;
    }
}

void lurch_lanes_note(LurchBatch *core, int choice, int first, int width) {
    LurchPlane choosers = core->planes[LURCH_PLANE_CHOOSERS] & core->recorder->lanes;
    if (!LURCH_ANY(choosers))
        return;
    note_moves(core);
    EACH_LANE (lane, &choosers)
        PUSH(core->recorder->paths[lane],
             (Pick){choice, (int64_t)lurch_lane_number(&core->planes[first], width, lane)});
}

LURCH_VECTORS void lurch_lanes_settle(LurchBatch *core) {
    LurchPlane *planes = core->planes;
    for (int count = 0; count < MOST_MICROSTEPS && LURCH_ANY(planes[LURCH_PLANE_MASK]); count++)
        core->lanes->microstep(core);
    planes[LURCH_PLANE_UNSETTLED] |= planes[LURCH_PLANE_MASK];
    planes[LURCH_PLANE_LIVE] &= ~planes[LURCH_PLANE_MASK];
}

LURCH_INLINE void refill(Batch *batch) {
    LurchBatch *core = batch->core;
    LurchPlane *planes = core->planes, fresh = ~planes[LURCH_PLANE_LIVE];
    for (uint64_t count = LURCH_COUNT(fresh), word = 0; count > batch->plan.paths - batch->paths;
         word += !fresh[word]) {
        count -= fresh[word] != 0;
        fresh[word] &= fresh[word] - 1;
    }
    batch->paths += LURCH_COUNT(fresh);
    EACH (variable, core->lanes->variables)
        for (int element = 0; element < variable->length; element++) {
            lurch_lanes_assign(&planes[variable->plane + element * variable->width],
                               variable->width, &fresh, (uint64_t)variable->initial);
            core->work += 10 + 5 * (uint64_t)variable->width;
        }
    lurch_lanes_assign(batch->step_count, batch->step_count_width, &fresh, -batch->plan.depth);
    if (core->recorder)
        EACH_LANE (lane, &fresh)
            core->recorder->paths[lane].count = 0;
    batch->still |= fresh;
    planes[LURCH_PLANE_GUESSED] &= ~fresh;
    planes[LURCH_PLANE_LIVE] |= planes[LURCH_PLANE_MASK] = fresh;
    batch->ended = planes[LURCH_PLANE_LIVE];
    core->lanes->start(core);
}

/* Counts turns from a random group on, and takes away those after the low bits of the step count
 * overflow. It is put in line for each usual width, so that they stay in registers. */
LURCH_INLINE void turns_cut(Batch *batch, LurchPlane *turns, const LurchPlane *near, int low_bits) {
    LurchPlane step_count[WIDEST_STEP_COUNT], full = {0}, counted = *near;
    int groups = batch->core->lanes->groups;
    int group = (int)lurch_below(lurch_mix(batch->plan.seed + batch->ticks), (uint32_t)groups);
#pragma GCC unroll 8
    for (int bit = 0; bit < low_bits; bit++)
        step_count[bit] = batch->step_count[bit];
    for (int count = 0; count < groups; count++, group = group + 1 < groups ? group + 1 : 0) {
        LurchPlane overflow = turns[group] & counted;
        turns[group] &= ~full;
        lurch_lanes_increment(step_count, low_bits, &overflow);
        full |= overflow;
    }
    batch->core->work += 3 * (uint64_t)groups * (uint64_t)low_bits;
}

/* Takes turns away from lanes that could otherwise pass the depth in this sweep. */
LURCH_INLINE void ration_turns(Batch *batch, LurchPlane *turns, int groups) {
    int low_bits = lurch_width((uint64_t)groups - 1);
    LurchPlane near = batch->core->planes[LURCH_PLANE_LIVE];
    for (int bit = low_bits; bit < batch->step_count_width; bit++)
        near &= batch->step_count[bit];
    if (!LURCH_ANY(near))
        return;
    switch (low_bits) {
    case 3: turns_cut(batch, turns, &near, 3); break;
    case 4: turns_cut(batch, turns, &near, 4); break;
    case 5: turns_cut(batch, turns, &near, 5); break;
    case 6: turns_cut(batch, turns, &near, 6); break;
    default: turns_cut(batch, turns, &near, low_bits);
    }
}

LURCH_INLINE void deal_turns(Batch *batch, LurchPlane *turns, int groups) {
    LurchBatch *core = batch->core;
    if (groups == 1) {
        turns[0] = ~LURCH_NO_LANES;
        return;
    }
    LurchPlane random[2] = {core->random[0], core->random[1]};
#pragma GCC unroll 2
    for (int group = 0; group < groups; group++)
        turns[group] = LURCH_COIN(random);
    core->random[0] = random[0];
    core->random[1] = random[1];
    if (batch->plan.exact && groups > 0)
        ration_turns(batch, turns, groups);
}

/* Adds the turns to the step count, a column at a time. The carries take their place. */
LURCH_INLINE void count_turns(Batch *batch, LurchPlane *turns, int count) {
    int bit = 0;
    for (; count > 1; bit++) {
        LurchPlane sum = batch->step_count[bit];
        for (size_t pair = 0; pair < (size_t)count / 2; pair++) {
            LurchPlane a = turns[2 * pair], differ = a ^ turns[2 * pair + 1];
            turns[pair] = (a & ~differ) | (sum & differ);
            sum ^= differ;
        }
        if (count % 2) {
            LurchPlane last = turns[count - 1];
            turns[count / 2] = sum & last;
            sum ^= last;
        }
        batch->step_count[bit] = sum;
        count = (count + 1) / 2;
    }
    if (count)
        lurch_lanes_increment(&batch->step_count[bit], batch->step_count_width - bit, turns);
}

LURCH_INLINE void take_snapshot(Batch *batch) {
    const LurchPlane *planes = batch->core->planes;
    LurchPlane changed = {0};
    EACH (variable, batch->core->lanes->variables) {
        int end = variable->plane + variable->length * variable->width;
        if (!variable->size || variable->offset < batch->model->layout.visible)
            continue;
        for (int plane = variable->plane; plane < end; plane++) {
            changed |= batch->snapshot[plane] ^ planes[plane];
            batch->snapshot[plane] = planes[plane];
        }
    }
    batch->still = ~changed;
}

LURCH_INLINE void sweep(Batch *batch) {
    LurchBatch *core = batch->core;
    const LurchLanes *lanes = core->lanes;
    LurchPlane *planes = core->planes, *turns = &planes[lanes->first_turn];
    batch->ended = planes[LURCH_PLANE_LIVE];
    planes[LURCH_PLANE_ABLE] = LURCH_NO_LANES;
    deal_turns(batch, turns, lanes->groups);
    lanes->sweep(core);
    if (core->recorder)
        note_moves(core);
    count_turns(batch, turns, lanes->groups);
    core->work += TICK_WORK + GROUP_WORK * (uint64_t)lanes->groups;
    if (batch->ticks % SNAPSHOT_TICKS == 0)
        take_snapshot(batch);
}

/* Counts the steps of the lanes in Batch.ended. */
LURCH_INLINE void retire(Batch *batch) {
    int top = batch->step_count_width - 1;
    batch->steps += batch->plan.depth * LURCH_COUNT(batch->ended);
    for (int bit = 0; bit <= top; bit++) {
        uint64_t worth = LURCH_COUNT(batch->ended & batch->step_count[bit]) << bit;
        batch->steps += bit < top ? worth : -worth;
    }
    batch->core->work += TICK_WORK;
}

LURCH_VECTORS static void tick(Batch *batch) {
    LurchPlane *planes = batch->core->planes, going = ~LURCH_NO_LANES;
    if (LURCH_ANY(planes[LURCH_PLANE_FAULTED]))
        memset(&planes[batch->core->lanes->first_fault], 0,
               sizeof *planes * (size_t)batch->model->faults.count);
    planes[LURCH_PLANE_FAULTED] = planes[LURCH_PLANE_UNSETTLED] = LURCH_NO_LANES;
    planes[LURCH_PLANE_OUTGROWN] = LURCH_NO_LANES;
    if (batch->paths < batch->plan.paths && LURCH_COUNT(~planes[LURCH_PLANE_LIVE]) >= REFILL) {
        refill(batch);
    } else {
        sweep(batch);
        going = planes[LURCH_PLANE_ABLE] & batch->step_count[batch->step_count_width - 1];
    }
    LurchPlane unharmed = planes[LURCH_PLANE_LIVE];
    batch->ended &= ~(planes[LURCH_PLANE_LIVE] &= going);
    if (LURCH_ANY(batch->ended))
        retire(batch);
    batch->ended &= unharmed;
}

bool lurch_batch_tick(Batch *batch) {
    if (batch->paths == batch->plan.paths && !LURCH_ANY(batch->core->planes[LURCH_PLANE_LIVE]))
        return false;
    tick(batch);
    batch->ticks++;
    return true;
}

void lurch_batch_abandon(Batch *batch) {
    batch->ended = batch->core->planes[LURCH_PLANE_LIVE];
    retire(batch);
}

static int64_t element_value(const Batch *batch, const LurchLaneVariable *variable, int element,
                             int lane) {
    if (element >= variable->length)
        return variable->initial;
    int width = variable->width;
    const LurchPlane *bits = &batch->core->planes[variable->plane + element * width];
    int64_t value = (int64_t)lurch_lane_number(bits, width, lane);
    return variable->is_signed ? value - (value >> (width - 1) << width) : value;
}

static void element_store(LurchState *state, const LurchLaneVariable *variable, int element,
                          int64_t value) {
    void *place = (char *)state + variable->offset + (size_t)element * variable->size;
    switch (variable->is_real ? 0 : variable->size) {
    case 0: *(double *)place = (double)value; break;
    case 1: *(int8_t *)place = (int8_t)value; break;
    case 2: *(int16_t *)place = (int16_t)value; break;
    case 4: *(int32_t *)place = (int32_t)value; break;
    default: *(int64_t *)place = value;
    }
}

void lurch_batch_extract(const Batch *batch, int lane, LurchState *state) {
    memset(state, 0, batch->model->layout.size);
    EACH (variable, batch->core->lanes->variables) {
        int length = variable->initial ? variable->full_length : variable->length;
        for (int element = 0; variable->size && element < length; element++)
            element_store(state, variable, element, element_value(batch, variable, element, lane));
    }
    batch->model->restore(state);
}
