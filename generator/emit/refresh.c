#include "emit/refresh.h"

#include "model/walk.h"

#include <stdlib.h>

/* Costs are in expression nodes, which take about an instruction each. */
enum {
    DISPATCH_COST = 30, /* of finding a stale group and calling it */
    INLINE_COST = 3,    /* of a group that is compiled into each move that refreshes it */
    UNTRACKED_WEIGHT = 80,
    GROUP_WEIGHT = 4000,
    DIRECT_GROUPS = 16,
    FEW_MOVES = 128
};

/* A write meets a read when they share a channel:
 *
 *                    reads element i      reads any element, or a scalar
 *   writes i         elements[i]          always
 *   writes any       anywhere             always
 */
struct Channels {
    Channel always, anywhere;
    Channel **elements;
};

typedef LIST(Channel *) ChannelList;

typedef struct {
    const Model *model;
    RefreshPlan *plan;
    int group_cost;
    int64_t steps;        /* of different kinds: what a count of writers is a share of */
    int64_t open_writers; /* of the last group's channels */
} Planner;

void masks_add(Masks *masks, Mask mask) {
    for (int at = masks->count - 1; at >= 0; at--)
        if (masks->items[at].word == mask.word) {
            masks->items[at].bits |= mask.bits;
            return;
        }
    PUSH(*masks, mask);
}

bool move_is_gated(const Model *model, const Move *move) {
    return move->kind != LURCH_MOVE_TAKE && move->kind != LURCH_MOVE_TRANSITION &&
           !expr_always(model->quiet, 1);
}

static Channel *element_channel(const RefreshPlan *plan, Access access) {
    struct Channels *channels = &plan->channels[access.variable->number];
    if (!channels->elements)
        channels->elements = NEW_ARRAY(Channel *, access.variable->length);
    Channel **channel = &channels->elements[access.element];
    if (!*channel) {
        *channel = NEW(Channel);
        (*channel)->variable = access.variable;
    }
    return *channel;
}

int refresh_channels(const RefreshPlan *plan, Access written, Channel *channels[2]) {
    struct Channels *own = &plan->channels[written.variable->number];
    channels[0] = &own->always;
    channels[1] = written.element == NONE ? &own->anywhere : element_channel(plan, written);
    return written.variable->length ? 2 : 1;
}

/* The channels that an expression listens to. There may be repeats. */
static ChannelList channels_heard(const RefreshPlan *plan, Expr *expr) {
    ChannelList heard = {0};
    Accesses reads = expr_reads(expr);
    EACH (read, reads) {
        struct Channels *own = &plan->channels[read.variable->number];
        PUSH(heard, read.element == NONE ? &own->always : &own->anywhere);
        if (read.element != NONE)
            PUSH(heard, element_channel(plan, read));
    }
    return heard;
}

static void writer_count(Stmt *stmt, void *context) {
    Access written;
    Channel *channels[2];
    if (stmt_writes(stmt, &written))
        for (int at = refresh_channels(context, written, channels) - 1; at >= 0; at--)
            channels[at]->writers++;
}

static void channels_make(RefreshPlan *plan, const Model *model) {
    plan->channels = NEW_ARRAY(struct Channels, model->variables.count);
    EACH (variable, model->variables) {
        plan->channels[variable_at].always.variable = variable;
        plan->channels[variable_at].anywhere.variable = variable;
    }
    code_walk(model->microstep, writer_count, plan);
    EACH (move, model->moves)
        code_walk(move.body, writer_count, plan);
    EACH (procedure, model->procedures)
        code_walk(procedure->body, writer_count, plan);
}

static Mask group_mask(int group) {
    return (Mask){group / WORD_BITS, (uint64_t)1 << group % WORD_BITS};
}

/* Groups join channels in order, so only the last mask can hold the newest group. */
static bool channel_has(const Channel *channel, int newest) {
    Mask mask = group_mask(newest);
    const Masks *groups = &channel->groups;
    return groups->count && groups->items[groups->count - 1].word == mask.word &&
           groups->items[groups->count - 1].bits & mask.bits;
}

/* Has the newest group listen to the channels. */
static void channels_join(Planner *planner, ChannelList heard) {
    int newest = planner->plan->groups.count - 1;
    EACH (channel, heard)
        if (!channel_has(channel, newest)) {
            planner->open_writers += channel->writers;
            masks_add(&channel->groups, group_mask(newest));
        }
}

/* The work that a group is expected to cause, over one step of each kind. */
static int64_t group_work(const Planner *planner, int64_t writers, int64_t weight) {
    int64_t refreshes = writers < planner->steps ? writers : planner->steps;
    return (refreshes ? refreshes : 1) * (planner->group_cost + weight);
}

static bool sharing_pays(const Planner *planner, ChannelList heard, int weight) {
    int newest = planner->plan->groups.count - 1;
    int64_t open_weight = planner->plan->groups.items[newest].weight;
    int64_t own_writers = 0, joint_writers = planner->open_writers;
    EACH (channel, heard) {
        own_writers += channel->writers;
        joint_writers += channel_has(channel, newest) ? 0 : channel->writers;
    }
    return open_weight + weight <= GROUP_WEIGHT &&
           group_work(planner, joint_writers, open_weight + weight) <=
               group_work(planner, planner->open_writers, open_weight) +
                   group_work(planner, own_writers, weight);
}

static int expr_weight(const Expr *expr) {
    return expr->size < GROUP_WEIGHT ? expr->size : GROUP_WEIGHT;
}

static void group_open(Planner *planner, Group group) {
    PUSH(planner->plan->groups, group);
    planner->open_writers = 0;
}

static void guard_place(Planner *planner, int number) {
    RefreshPlan *plan = planner->plan;
    const Move *move = &planner->model->moves.items[number];
    bool gated = move_is_gated(planner->model, move);
    ChannelList heard = channels_heard(plan, move->guard);
    int weight = expr_weight(move->guard);
    const Group *last = plan->groups.count ? &plan->groups.items[plan->groups.count - 1] : NULL;
    if (!last || last->gated != gated || last->moves.items[0] / WORD_BITS != number / WORD_BITS ||
        !sharing_pays(planner, heard, weight))
        group_open(planner, (Group){.claim = NONE, .gated = gated});
    Group *group = &plan->groups.items[plan->groups.count - 1];
    PUSH(group->moves, number);
    group->weight += weight;
    channels_join(planner, heard);
}

static void groups_make(Planner *planner) {
    EACH (move, planner->model->moves)
        if (!expr_always(move.guard, 0))
            guard_place(planner, move_at);
    EACH (claim, planner->model->claims)
        if (claim.kind == LURCH_CLAIM_INVARIANT || claim.kind == LURCH_CLAIM_REACHABLE) {
            group_open(planner, (Group){.claim = claim_at, .weight = expr_weight(claim.condition)});
            channels_join(planner, channels_heard(planner->plan, claim.condition));
        }
}

/* False when that makes too many. */
static bool groups_gather(Numbers *groups, const Channel *channel) {
    EACH (mask, channel->groups)
        for (uint64_t bits = mask.bits; bits; bits &= bits - 1) {
            int group = mask.word * WORD_BITS + __builtin_ctzll(bits);
            bool known = false;
            EACH (other, *groups)
                known |= other == group;
            if (!known)
                PUSH(*groups, group);
            if (groups->count > DIRECT_GROUPS)
                return false;
        }
    return true;
}

static int number_compare(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static MovePlan move_plan(const RefreshPlan *plan, const AccessSet *writes, const bool *unsettles) {
    MovePlan move = {.direct = !writes->everything};
    EACH (written, writes->members) {
        Channel *channels[2];
        if (unsettles[written.variable->number])
            return (MovePlan){0};
        for (int at = refresh_channels(plan, written, channels) - 1; at >= 0; at--)
            if (!groups_gather(&move.groups, channels[at]))
                return (MovePlan){0};
    }
    if (move.groups.items)
        qsort(move.groups.items, (size_t)move.groups.count, sizeof(int), number_compare);
    return move;
}

static void moves_plan(RefreshPlan *plan, const Model *model, const Effects *procedures) {
    bool *unsettles = NEW_ARRAY(bool, model->variables.count);
    Accesses reads = expr_reads(model->stable);
    EACH (read, reads)
        unsettles[read.variable->number] = true;
    code_mark_calls(model->microstep, plan->procedures);
    EACH (move, model->moves) {
        MovePlan *planned = &plan->moves[move_at];
        if (expr_always(model->quiet, 1)) {
            Effects effects = code_effects(model, procedures, move.body);
            *planned = move_plan(plan, &effects.writes, unsettles);
        }
        EACH (group, planned->groups)
            plan->groups.items[group].uses++;
        if (!planned->direct)
            code_mark_calls(move.body, plan->procedures);
    }
    model_close_calls(model, plan->procedures);
}

RefreshPlan *refresh_plan(const Model *model, const Effects *procedures) {
    RefreshPlan *plan = NEW(RefreshPlan);
    plan->moves = NEW_ARRAY(MovePlan, model->moves.count);
    plan->procedures = NEW_ARRAY(bool, model->procedures.count);
    int64_t weight = 0;
    EACH (move, model->moves)
        weight += move.guard->size;
    EACH (claim, model->claims)
        weight += claim.condition->size;
    plan->tracked = weight > UNTRACKED_WEIGHT;
    bool inlined = expr_always(model->stable, 1) && model->moves.count <= FEW_MOVES;
    Planner planner = {.model = model,
                       .plan = plan,
                       .group_cost = inlined ? INLINE_COST : DISPATCH_COST,
                       .steps = plan->tracked || inlined ? model->transitions.count + 1 : 1};
    channels_make(plan, model);
    groups_make(&planner);
    moves_plan(plan, model, procedures);
    return plan;
}
