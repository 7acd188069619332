#include "support/tiers.h"

static LurchModel *running;
static const Tiers *later;

void lurch_tiers_begin(LurchModel *model, const Tiers *tiers) {
    running = model;
    later = tiers;
}

void lurch_tiers_poll(void) {
    const LurchModel *faster = later ? later->faster() : NULL;
    if (!faster)
        return;
    running->start = faster->start;
    running->step = faster->step;
    running->microstep = faster->microstep;
    running->stable = faster->stable;
    running->restore = faster->restore;
    running->deadline = faster->deadline;
    running->holds = faster->holds;
    running->ignoring = faster->ignoring;
    running->stride = faster->stride;
}

void lurch_tiers_await_lanes(double deadline) {
    const LurchLanePlan *lanes = later && !running->lanes->code ? later->lanes(deadline) : NULL;
    if (lanes)
        running->lanes = lanes;
    lurch_tiers_poll();
}
