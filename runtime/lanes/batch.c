#include "lanes/batch.h"

enum {
    REFILL = LURCH_LANES / 8, /* free lanes that are worth a first step */
    SNAPSHOT_TICKS = 16,
    FIRST_REVIEW = 16, /* a tick; the others follow at each power of two */
    MOST_MICROSTEPS = 256,
    WIDEST_STEP_COUNT = 64,
    TICK_WORK = 200,
    GROUP_WORK = 10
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
    batch->step_count = &batch->core->planes[lanes->first_step];
    EACH (variable, lanes->variables)
        if (variable->size && variable->offset >= model->layout.visible)
            for (int bit = 0; bit < variable->length * variable->width; bit++)
                PUSH(batch->visible, variable->plane + bit);
    batch->snapshot = planes_new((size_t)batch->visible.count);
}

void lurch_batch_begin(Batch *batch, BatchPlan plan, struct LurchRecorder *recorder) {
    const LurchLanes *lanes = batch->model->lanes->code;
    LurchBatch *core = batch->core;
    *core = (LurchBatch){.lanes = lanes, .recorder = recorder};
    memset(core->planes, 0, sizeof(LurchPlane) * (size_t)lanes->planes);
    memset(batch->snapshot, 0, sizeof(LurchPlane) * (size_t)batch->visible.count);
    for (int group = 0; group < lanes->groups; group++)
        core->planes[lanes->first_watched + group][0] = true;
    batch->plan = plan;
    batch->uncounted = LURCH_NO_LANES;
    batch->step_count_width = 1 + lurch_width(MAX(plan.depth, (uint64_t)lanes->groups));
    batch->ticks = batch->paths = batch->steps = 0;
    for (int word = 0; word < 2 * LURCH_LANE_WORDS; word++) {
        core->random[word % 2][word / 2] = lurch_random(&plan.seed);
        batch->odd_random[word % 2][word / 2] = lurch_random(&plan.seed);
    }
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
            PUSH(recorder->paths[lane], (Pick){PICK_MOVE, core->lanes->moves.items[at].move});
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

/* Counts the steps of the paths that have ended. That waits until their lanes are needed. */
LURCH_INLINE void retire(Batch *batch) {
    LurchPlane ended = batch->uncounted & ~batch->core->planes[LURCH_PLANE_LIVE];
    int top = batch->step_count_width - 1;
    uint64_t steps = batch->plan.depth * LURCH_COUNT(ended);
    for (int bit = 0; bit <= top; bit++) {
        uint64_t worth = LURCH_COUNT(ended & batch->step_count[bit]) << bit;
        steps += bit < top ? worth : -worth;
    }
    batch->uncounted ^= ended;
    batch->steps += steps;
    batch->core->transitions += batch->core->lanes->each_step_fires ? steps : 0;
    batch->core->work += TICK_WORK;
}

LURCH_INLINE void refill(Batch *batch) {
    LurchBatch *core = batch->core;
    LurchPlane *planes = core->planes, fresh = ~planes[LURCH_PLANE_LIVE];
    for (uint64_t count = LURCH_COUNT(fresh), word = 0; count > batch->plan.paths - batch->paths;
         word += !fresh[word]) {
        count -= fresh[word] != 0;
        fresh[word] &= fresh[word] - 1;
    }
    retire(batch);
    batch->uncounted |= fresh;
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
    LurchPlane even[2] = {core->random[0], core->random[1]};
    LurchPlane odd[2] = {batch->odd_random[0], batch->odd_random[1]};
    if (groups % 2)
        turns[groups - 1] = LURCH_COIN(even);
#pragma GCC unroll 2
    for (int group = 1; group < groups; group += 2) {
        turns[group - 1] = LURCH_COIN(even);
        turns[group] = LURCH_COIN(odd);
    }
    for (int half = 0; half < 2; half++) {
        core->random[half] = even[half];
        batch->odd_random[half] = odd[half];
    }
    if (batch->plan.exact && groups > 0)
        ration_turns(batch, turns, groups);
}

LURCH_INLINE void take_snapshot(Batch *batch) {
    const LurchPlane *planes = batch->core->planes;
    LurchPlane changed = {0};
    LurchPlane *snapshot = batch->snapshot;
    Numbers visible = batch->visible;
    EACH (plane, visible) {
        changed |= *snapshot ^ planes[*plane];
        *snapshot++ = planes[*plane];
    }
    batch->still = ~changed;
}

/* A group need not be watched for coverage once each of its moves has been taken. */
LURCH_INLINE void review_watched(LurchBatch *core) {
    const LurchLanes *lanes = core->lanes;
    LurchPlane *watched = &core->planes[lanes->first_watched];
    for (int group = 0; group < lanes->groups; group++)
        watched[group][0] = false;
    for (int at = 0; at < lanes->moves.count; at++)
        if (!LURCH_ANY(core->planes[lanes->first_taken + at]))
            watched[lanes->moves.items[at].group][0] = true;
}

LURCH_INLINE void tick_end(Batch *batch) {
    batch->ticks++;
    if (batch->ticks >= FIRST_REVIEW && !(batch->ticks & (batch->ticks - 1)) &&
        !batch->core->recorder)
        review_watched(batch->core);
}

/* Sweeps until some path ends or meets a fault. Most sweeps do neither, and pay for just one test.
 */
LURCH_INLINE void sweeps(Batch *batch, uint64_t last_tick) {
    LurchBatch *core = batch->core;
    const LurchLanes *lanes = core->lanes;
    LurchPlane *planes = core->planes, *step_count = batch->step_count;
    LurchPlane live = planes[LURCH_PLANE_LIVE], going;
    int groups = lanes->groups, low_bits = lurch_width((uint64_t)MAX(groups, 1) - 1);
    int width = batch->step_count_width;
    do {
        planes[LURCH_PLANE_ABLE] = planes[LURCH_PLANE_CARRY] = LURCH_NO_LANES;
        deal_turns(batch, &planes[lanes->first_turn], groups);
        lanes->sweep(core);
        lurch_lanes_increment(&step_count[low_bits], width - low_bits, &planes[LURCH_PLANE_CARRY]);
        going = planes[LURCH_PLANE_LIVE] & planes[LURCH_PLANE_ABLE] & step_count[width - 1];
        if (core->recorder)
            note_moves(core);
        core->work += TICK_WORK + GROUP_WORK * (uint64_t)groups;
        if (batch->ticks % SNAPSHOT_TICKS == 0)
            take_snapshot(batch);
        tick_end(batch);
    } while (batch->ticks < last_tick && !LURCH_ANY((live ^ going) | planes[LURCH_PLANE_FAULTED]));
    batch->ended = planes[LURCH_PLANE_LIVE] & ~going;
    if (batch->plan.skips_busy_ends)
        batch->ended &= batch->still | ~planes[LURCH_PLANE_ABLE];
    planes[LURCH_PLANE_LIVE] = going;
}

LURCH_VECTORS bool lurch_batch_run(Batch *batch, uint64_t last_tick) {
    LurchPlane *planes = batch->core->planes;
    uint64_t free_lanes = LURCH_COUNT(~planes[LURCH_PLANE_LIVE]);
    if (batch->paths == batch->plan.paths && free_lanes == LURCH_LANES)
        return false;
    if (LURCH_ANY(planes[LURCH_PLANE_FAULTED]))
        memset(&planes[batch->core->lanes->first_fault], 0,
               sizeof *planes * (size_t)batch->model->faults.count);
    planes[LURCH_PLANE_FAULTED] = planes[LURCH_PLANE_UNSETTLED] = LURCH_NO_LANES;
    planes[LURCH_PLANE_OUTGROWN] = batch->ended = LURCH_NO_LANES;
    if (batch->paths < batch->plan.paths && free_lanes >= REFILL) {
        refill(batch);
        tick_end(batch);
    } else {
        sweeps(batch, last_tick);
    }
    return true;
}

void lurch_batch_end(Batch *batch) {
    batch->core->planes[LURCH_PLANE_LIVE] = LURCH_NO_LANES;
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
