#include "lanes/batch.h"

enum {
    SNAPSHOT_TICKS = 16,
    FIRST_REVIEW = 16, /* a tick; the others follow at each power of two */
    MOST_MICROSTEPS = 256,
    TICK_WORK = 200,
    GROUP_WORK = 8,
    PLANE_WORK = 4
};

void lurch_batch_init(Batch *batch, const LurchModel *model) {
    const LurchLanes *lanes = model->lanes->code;
    *batch = (Batch){.model = model};
    batch->core = lurch_planes_new(sizeof(LurchBatch) / sizeof(LurchPlane) + (size_t)lanes->planes);
    batch->step_count = &batch->core->planes[lanes->first_step];
    batch->dealer = lurch_dealer_new(lanes->groups);
    EACH (variable, lanes->variables)
        for (int bit = 0; bit < variable->length * variable->width; bit++) {
            Numbers *alike =
                &batch->initially[(uint64_t)variable->initial >> bit % variable->width & 1];
            PUSH(*alike, variable->plane + bit);
            if (variable->size && variable->offset >= model->layout.visible)
                PUSH(batch->visible, variable->plane + bit);
        }
    batch->snapshot = lurch_planes_new((size_t)batch->visible.count);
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
    batch->uncounted = batch->still = batch->young = LURCH_NO_LANES;
    batch->step_count_width = 1 + lurch_width(MAX(plan.depth, (uint64_t)lanes->groups));
    batch->ticks = batch->paths = batch->steps = 0;
    batch->started.count = 0;
    if (recorder)
        recorder->lanes = LURCH_NO_LANES;
    for (int word = 0; word < 2 * LURCH_LANE_WORDS; word++)
        core->random[word % 2][word / 2] = lurch_random(&plan.seed);
    lurch_dealer_seed(&batch->dealer, core->random);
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

/* Begins to write down those of the fresh lanes' paths that are wanted. */
static void recorder_refill(Batch *batch, const LurchPlane *fresh) {
    LurchBatch *core = batch->core;
    struct LurchRecorder *recorder = core->recorder;
    recorder->lanes &= core->planes[LURCH_PLANE_LIVE];
    if (batch->started.count >= recorder->wanted.count)
        return;
    LurchPlane wanted = recorder->wanted.items[batch->started.count] & *fresh;
    recorder->lanes |= wanted;
    EACH_LANE (lane, &wanted)
        recorder->paths[lane].count = 0;
    for (int at = 0; LURCH_ANY(wanted) && at < core->lanes->moves.count; at++)
        core->planes[core->lanes->first_taken + at] &= ~wanted;
}

LURCH_INLINE void refill(Batch *batch) {
    LurchBatch *core = batch->core;
    uint64_t work = core->work;
    LurchPlane *planes = core->planes, fresh = ~planes[LURCH_PLANE_LIVE];
    for (uint64_t count = LURCH_COUNT(fresh), word = 0; count > batch->plan.paths - batch->paths;
         word += !fresh[word]) {
        count -= fresh[word] != 0;
        fresh[word] &= fresh[word] - 1;
    }
    retire(batch);
    batch->uncounted |= fresh;
    batch->paths += LURCH_COUNT(fresh);
    Numbers zeros = batch->initially[0], ones = batch->initially[1];
#pragma GCC unroll 4
    for (int at = 0; at < zeros.count; at++)
        planes[zeros.items[at]] &= ~fresh;
    for (int at = 0; at < ones.count; at++)
        planes[ones.items[at]] |= fresh;
    core->work += PLANE_WORK * (uint64_t)(zeros.count + ones.count);
    lurch_lanes_assign(batch->step_count, batch->step_count_width, &fresh, -batch->plan.depth);
    if (core->recorder)
        recorder_refill(batch, &fresh);
    PUSH(batch->started, fresh);
    batch->young |= fresh;
    planes[LURCH_PLANE_GUESSED] &= ~fresh;
    planes[LURCH_PLANE_LIVE] |= planes[LURCH_PLANE_MASK] = fresh;
    core->lanes->start(core);
    batch->refill_work = core->work - work;
    batch->idle_work = 0;
}

/* A refill costs the same for one lane as for all. The least is wasted if it waits until the free
 * lanes have missed as much work as it takes. */
LURCH_INLINE bool refill_is_due(const Batch *batch) {
    return batch->idle_work >= LURCH_LANES * batch->refill_work && batch->paths < batch->plan.paths;
}

LURCH_INLINE void deal_turns(Batch *batch, LurchPlane *turns, const LurchPlane *near) {
    LurchPlane *random = batch->core->random;
    Dealer dealer = batch->dealer;
    if (dealer.groups == 1)
        turns[0] = ~LURCH_NO_LANES;
    else if (batch->plan.exact)
        lurch_turns_ration(
            dealer, turns, random, near, batch->step_count,
            lurch_below(lurch_mix(batch->plan.seed + batch->ticks), (uint32_t)dealer.groups));
    else
        lurch_turns_deal(dealer, turns, random);
}

/* Adds the carry from the low bits of the step counts to their `width` high bits. Takes out of
 * `going` the lanes that have reached the depth, and gives those whose next carry will bring them
 * there. The next sweep waits for both, so they are worked out from the bits as they were. */
LURCH_INLINE void steps_carry(LurchPlane *high, int width, const LurchPlane *carry,
                              LurchPlane *going, LurchPlane *near) {
    LurchPlane onward = high[0] & *carry, lowest = high[0] ^ *carry, all_ones = ~LURCH_NO_LANES;
    LurchPlane rippling = onward;
    high[0] = lowest;
    for (int bit = 1; bit < width; bit++) {
        LurchPlane old = high[bit];
        high[bit] = old ^ rippling;
        rippling &= old;
        all_ones &= old;
    }
    *going &= ~(all_ones & onward);
    *near = all_ones & lowest;
}

LURCH_INLINE void take_snapshot(Batch *batch) {
    const LurchPlane *planes = batch->core->planes;
    LurchPlane changed = {0};
    LurchPlane *snapshot = batch->snapshot;
    Numbers visible = batch->visible;
#pragma GCC unroll 4
    for (int at = 0; at < visible.count; at++) {
        LurchPlane now = planes[visible.items[at]];
        changed |= snapshot[at] ^ now;
        snapshot[at] = now;
    }
    batch->still = ~changed;
    batch->young = LURCH_NO_LANES;
}

/* Adds to Batch.ended those of the lanes that are still as in the last snapshot. */
LURCH_INLINE void still_ends_add(Batch *batch, const LurchPlane *lanes) {
    const LurchPlane *planes = batch->core->planes, *snapshot = batch->snapshot;
    LurchPlane changed = {0};
    Numbers visible = batch->visible;
    EACH (plane, visible)
        changed |= *snapshot++ ^ planes[*plane];
    batch->ended |= *lanes & ~changed;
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

/* Sweeps until there is something to see, or to refill. */
LURCH_INLINE void sweeps(Batch *batch, uint64_t last_tick) {
    LurchBatch *core = batch->core;
    const LurchLanes *lanes = core->lanes;
    int low_bits = lurch_width((uint64_t)MAX(lanes->groups, 1) - 1);
    int high_bits = batch->step_count_width - low_bits;
    LurchPlane *planes = core->planes, *high = batch->step_count + low_bits;
    LurchPlane going = planes[LURCH_PLANE_LIVE], near, ended, notable;
    LurchPlane quiet = {0}; /* they ended while able to move, but have not been seen to change */
    steps_carry(high, high_bits, &LURCH_NO_LANES, &going, &near);
    do {
        uint64_t work = core->work;
        planes[LURCH_PLANE_ABLE] = planes[LURCH_PLANE_CARRY] = LURCH_NO_LANES;
        deal_turns(batch, &planes[lanes->first_turn], &near);
        uint64_t free_lanes = LURCH_LANES - LURCH_COUNT(planes[LURCH_PLANE_LIVE]);
        lanes->sweep(core);
        LurchPlane live = planes[LURCH_PLANE_LIVE], able = planes[LURCH_PLANE_ABLE];
        going = live & able;
        steps_carry(high, high_bits, &planes[LURCH_PLANE_CARRY], &going, &near);
        planes[LURCH_PLANE_LIVE] = going;
        if (core->recorder && LURCH_ANY(core->recorder->lanes))
            note_moves(core);
        core->work += TICK_WORK + GROUP_WORK * (uint64_t)lanes->groups;
        batch->idle_work += free_lanes * (core->work - work);
        if (batch->ticks % SNAPSHOT_TICKS == 0)
            take_snapshot(batch);
        tick_end(batch);
        ended = live ^ going;
        if (batch->plan.skips_busy_ends) {
            LurchPlane busy = ended & able & ~batch->young;
            quiet = (quiet | busy) & batch->still;
            ended ^= busy;
        }
        notable = ended | planes[LURCH_PLANE_FAULTED] | planes[LURCH_PLANE_UNSETTLED] |
                  planes[LURCH_PLANE_OUTGROWN];
    } while (batch->ticks < last_tick && !LURCH_ANY(notable) && LURCH_ANY(going) &&
             !refill_is_due(batch));
    batch->ended = ended;
    if (LURCH_ANY(quiet))
        still_ends_add(batch, &quiet);
}

LURCH_VECTORS bool lurch_batch_run(Batch *batch, uint64_t last_tick) {
    LurchPlane *planes = batch->core->planes;
    bool all_are_free = !LURCH_ANY(planes[LURCH_PLANE_LIVE]);
    if (all_are_free && batch->paths == batch->plan.paths)
        return false;
    if (LURCH_ANY(planes[LURCH_PLANE_FAULTED]))
        memset(&planes[batch->core->lanes->first_fault], 0,
               sizeof *planes * (size_t)batch->model->faults.count);
    planes[LURCH_PLANE_FAULTED] = planes[LURCH_PLANE_UNSETTLED] = LURCH_NO_LANES;
    planes[LURCH_PLANE_OUTGROWN] = batch->ended = LURCH_NO_LANES;
    if (all_are_free || refill_is_due(batch)) {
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

void lurch_batch_mark(const Batch *batch, int lane, PathSet *set) {
    int refill = batch->started.count - 1;
    while (!lurch_has_lane(&batch->started.items[refill], lane))
        refill--;
    while (set->count <= refill)
        PUSH(*set, LURCH_NO_LANES);
    set->items[refill][lane / 64] |= UINT64_C(1) << lane % 64;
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
    batch->model->restore(state, true);
}
