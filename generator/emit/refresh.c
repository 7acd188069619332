/* Guards are taken in order. Each joins the newest group if that is expected to cause less work
 * than a group of its own: a larger group is dirty more often, but each group costs a call. How
 * often a group is dirty is estimated by counting the statements that write what it reads. */
#include "emit/refresh.h"

#include "model/walk.h"

#include <stdlib.h>

/* Costs are in expression nodes, which take about an instruction each. */
enum {
    DISPATCH_COST = 30,    /* of finding a dirty group and calling it */
    INLINE_COST = 3,       /* of a group that is compiled into each move that refreshes it */
    UNTRACKED_WEIGHT = 80, /* of all the guards and claims, up to which dirty bits do not pay */
    GROUP_WEIGHT = 4000,   /* the most of one group */
    DIRECT_GROUPS = 16,    /* the most that a direct move refreshes */
    FEW_MOVES = 128        /* the most for which groups are compiled into the moves */
};

/* A write to one element of an array matters only to those who may read that element. */
struct VariableReaders {
    Readers whole;      /* read a scalar, or by a computed index: every write affects them */
    Readers **elements; /* for each constant index, read by it: a write by it affects them */
    Readers some;       /* all of those together: a write by a computed index affects them */
};

typedef LIST(Readers *) ReaderSets;

typedef struct {
    const Model *model;
    RefreshPlan *plan;
    int group_cost;
    int64_t steps;        /* how many different steps there are; none refreshes a group twice */
    int64_t open_writers; /* how many statements make the newest group dirty */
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
    return move_needs_admission(move) && !expr_always(model->admits, 1);
}

static Readers *element_readers(const RefreshPlan *plan, Access access) {
    struct VariableReaders *own = &plan->readers[access.variable->number];
    if (!own->elements)
        own->elements = NEW_ARRAY(Readers *, access.variable->length);
    Readers **readers = &own->elements[access.element];
    if (!*readers) {
        *readers = NEW(Readers);
        (*readers)->variable = access.variable;
    }
    return *readers;
}

int refresh_readers(const RefreshPlan *plan, Access written, Readers *sets[2]) {
    struct VariableReaders *own = &plan->readers[written.variable->number];
    sets[0] = &own->whole;
    sets[1] = written.element == NONE ? &own->some : element_readers(plan, written);
    return written.variable->length ? 2 : 1;
}

/* The sets to which a group with this expression belongs. There may be repeats. */
static ReaderSets sets_reading(const RefreshPlan *plan, Expr *expr) {
    ReaderSets sets = {0};
    Accesses reads = expr_reads(expr);
    EACH (read, reads) {
        struct VariableReaders *own = &plan->readers[read.variable->number];
        PUSH(sets, read.element == NONE ? &own->whole : &own->some);
        if (read.element != NONE)
            PUSH(sets, element_readers(plan, read));
    }
    return sets;
}

static void writer_count(Stmt *stmt, void *context) {
    Access written;
    Readers *sets[2];
    if (stmt_writes(stmt, &written))
        for (int at = refresh_readers(context, written, sets) - 1; at >= 0; at--)
            sets[at]->writers++;
}

static void readers_make(RefreshPlan *plan, const Model *model) {
    plan->readers = NEW_ARRAY(struct VariableReaders, model->variables.count);
    EACH (variable, model->variables) {
        plan->readers[variable_at].whole.variable = variable;
        plan->readers[variable_at].some.variable = variable;
    }
    code_walk(model->microstep, writer_count, plan);
    EACH (move, model->moves)
        code_walk(move.body, writer_count, plan);
    EACH (procedure, model->procedures)
        code_walk(procedure->body, writer_count, plan);
}

Mask mask_of(int number) {
    return (Mask){number / WORD_BITS, (uint64_t)1 << number % WORD_BITS};
}

/* Groups are added in order, so only the last mask can hold the newest. */
static bool readers_hold(const Readers *readers, int newest) {
    Mask mask = mask_of(newest);
    const Masks *groups = &readers->groups;
    return groups->count && groups->items[groups->count - 1].word == mask.word &&
           groups->items[groups->count - 1].bits & mask.bits;
}

/* Adds the newest group to the sets. */
static void sets_join(Planner *planner, ReaderSets sets) {
    int newest = planner->plan->groups.count - 1;
    EACH (readers, sets)
        if (!readers_hold(readers, newest)) {
            planner->open_writers += readers->writers;
            masks_add(&readers->groups, mask_of(newest));
        }
}

/* The work that a group is expected to cause, over one step of each kind. */
static int64_t group_work(const Planner *planner, int64_t writers, int64_t weight) {
    int64_t refreshes = writers < planner->steps ? writers : planner->steps;
    return (refreshes ? refreshes : 1) * (planner->group_cost + weight);
}

static bool sharing_pays(const Planner *planner, ReaderSets sets, int weight) {
    int newest = planner->plan->groups.count - 1;
    int64_t open_weight = planner->plan->groups.items[newest].weight;
    int64_t own_writers = 0, joint_writers = planner->open_writers;
    EACH (readers, sets) {
        own_writers += readers->writers;
        joint_writers += readers_hold(readers, newest) ? 0 : readers->writers;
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
    ReaderSets sets = sets_reading(plan, move->guard);
    int weight = expr_weight(move->guard);
    const Group *last = plan->groups.count ? &plan->groups.items[plan->groups.count - 1] : NULL;
    if (!last || last->gated != gated || last->moves.items[0] / WORD_BITS != number / WORD_BITS ||
        !sharing_pays(planner, sets, weight))
        group_open(planner, (Group){.claim = NONE, .gated = gated});
    Group *group = &plan->groups.items[plan->groups.count - 1];
    PUSH(group->moves, number);
    group->weight += weight;
    sets_join(planner, sets);
}

static void groups_make(Planner *planner) {
    EACH (move, planner->model->moves)
        if (!expr_always(move.guard, 0))
            guard_place(planner, move_at);
    EACH (claim, planner->model->claims)
        if (claim.kind == LURCH_CLAIM_INVARIANT || claim.kind == LURCH_CLAIM_REACHABLE) {
            group_open(planner, (Group){.claim = claim_at, .weight = expr_weight(claim.condition)});
            sets_join(planner, sets_reading(planner->plan, claim.condition));
        }
}

/* Adds the readers to a direct move's groups. False when that makes too many. */
static bool groups_gather(Numbers *groups, const Readers *readers) {
    EACH (mask, readers->groups)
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

/* `unsettles` marks the variables that decide whether a state is stable. */
static MovePlan move_plan(const RefreshPlan *plan, const AccessSet *writes, const bool *unsettles) {
    MovePlan move = {.direct = !writes->everything};
    EACH (written, writes->members) {
        Readers *sets[2];
        if (unsettles[written.variable->number])
            return (MovePlan){0};
        for (int at = refresh_readers(plan, written, sets) - 1; at >= 0; at--)
            if (!groups_gather(&move.groups, sets[at]))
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
        /* Only the end of an indirect move looks for a failure of a setting's C. */
        if (expr_always(model->admits, 1) && !(model->host && model->host->in_settings)) {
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
    readers_make(plan, model);
    groups_make(&planner);
    moves_plan(plan, model, procedures);
    return plan;
}
