/* Decides which requirements get a slice, and which can share one. */
#include "slice/slice.h"

/* Past these, planning or compiling would take longer than the search. */
enum { MOST_REGIONS = 256, MOST_TRANSITIONS = 4000, MOST_SPANS = 3 };
/* Each slice carries the tables of all the chart's states. This is the most for them together. */
enum { MOST_TABLED_STATES = 1 << 15 };
/* A model that has room for no more states is proved whole, unless an input is only sampled. */
enum { SMALL_MODEL = 1 << 18 };

static bool is_small(const Model *model) {
    double states = 1;
    EACH (variable, model->variables) {
        Role role = variable->role;
        if (role != ROLE_CONTROL && role != ROLE_HIDDEN &&
            (role != ROLE_DATA || !variable->observed))
            continue;
        for (int i = 0; (i == 0 || i < variable->length) && states <= SMALL_MODEL; i++)
            states *= variable->real ? SMALL_MODEL + 1
                                     : (double)variable->high - (double)variable->low + 1;
    }
    return states <= SMALL_MODEL;
}

static bool charts_can_be_sliced(const Model *whole, const Settings *settings) {
    int regions = 0;
    EACH (state, whole->states)
        regions += state.parent != NONE && whole->states.items[state.parent].parallel;
    EACH (state, whole->states)
        if (state.copy_offset)
            return false;
    return settings->semantics == SEMANTICS_SCXML && !settings->latency && !whole->doubtful &&
           charts.instances.count == charts.top_count &&
           regions + charts.top_count <= MOST_REGIONS &&
           whole->transitions.count <= MOST_TRANSITIONS;
}

/* ---- Requirements. */

static bool has_next(const Formula *formula) {
    return formula &&
           (formula->kind == FORMULA_NEXT || has_next(formula->a) || has_next(formula->b));
}

/* Whether a dropped region could starve the rest, or decide which runs count. */
static bool runs_depend_on_all(const Settings *settings) {
    EACH (claim, settings->claims)
        if (claim.kind == LURCH_CLAIM_ASSUME)
            return true;
    return settings->fairness == LURCH_UNFAIR;
}

static bool has_instant_reply(const Settings *settings) {
    EACH (reply, settings->replies)
        if (reply.limit.text && reply.limit.milliseconds < 1)
            return true;
    return false;
}

/* The slice would not see a call that dropped code makes under another name. */
static bool may_miss_calls(const Model *whole, const Settings *settings, int number) {
    bool names_call = false;
    EACH (happening, settings->claims.items[number].happenings)
        names_call |= happening.kind == HAPPENING_CALLED;
    EACH (reply, settings->replies)
        names_call |= reply.request.kind == HAPPENING_CALLED;
    return names_call && whole->claims.items[number].doubt;
}

/* The steps of a dropped region are moments too, which `progress` and X can tell. */
static bool can_have_slice(const Settings *settings, const Claim *claim) {
    switch (claim->kind) {
    case LURCH_CLAIM_INVARIANT:
    case LURCH_CLAIM_RANGE:
    case LURCH_CLAIM_REACHABLE:
    case LURCH_CLAIM_NEVER: return true;
    case LURCH_CLAIM_RECOVERABLE: return !has_instant_reply(settings);
    case LURCH_CLAIM_LEADS_TO:
    case LURCH_CLAIM_LTL:
        return !has_instant_reply(settings) && !runs_depend_on_all(settings) &&
               !has_next(claim->formula);
    case LURCH_CLAIM_PROGRESS:
    case LURCH_CLAIM_END:
    case LURCH_CLAIM_ASSUME: break;
    }
    return false;
}

/* ---- Sharing. */

/* The variables that tell states apart only because the claim reads them. */
static Names own_data(const Dependencies *all, int claim) {
    Names own = {0};
    EACH (instance, charts.instances)
        EACH (name, instance->datamodel->names)
            if (!map_get(&instance->datamodel->uses.guarded, name) &&
                names_contain(all->claims.items[claim]->reads, part_key(instance, name)))
                PUSH(own, part_key(instance, name));
    return own;
}

static bool needs_own_slice(const Claim *claim) {
    return claim->limit.text || claim->kind == LURCH_CLAIM_RANGE;
}

static bool is_recoverable(const Claim *claim) {
    return claim->kind == LURCH_CLAIM_RECOVERABLE;
}

static bool can_join(Slice slice, const Settings *settings, int number, const bool *needed) {
    const Dependencies *all = slice.dependencies;
    const Claim *claims = settings->claims.items, *first = &claims[slice.claims.items[0]];
    int spans = claims[number].after || claims[number].until;
    EACH (other, slice.claims)
        spans += claims[other].after || claims[other].until;
    EACH (part, all->partition.parts)
        if (part->top && part->acts && needed[part_at] != slice.kept[part_at])
            return false;
    return !needs_own_slice(first) && !needs_own_slice(&claims[number]) && spans <= MOST_SPANS &&
           is_recoverable(first) == is_recoverable(&claims[number]) &&
           string_equal(names_join(own_data(all, number), " "),
                        names_join(own_data(all, slice.claims.items[0]), " "));
}

static bool drops_something(Slice slice, const Settings *settings) {
    const Dependencies *all = slice.dependencies;
    Names data = own_data(all, slice.claims.items[0]);
    EACH (part, all->partition.parts)
        if (part->top && part->acts && !slice.kept[part_at])
            return true;
    EACH (claim, settings->claims) {
        if (slice.kept[all->claims.items[claim_at]->number])
            continue;
        Names others = own_data(all, claim_at);
        EACH (other, others)
            if (!names_contain(data, other))
                return true;
        if (claim.limit.text)
            return true;
    }
    return false;
}

/* Adds the claim to a slice that it can share, or else gives it one if that is of use. */
static void slices_admit(Slices *slices, int most, Dependencies *all, const Settings *settings,
                         int number) {
    bool may_fit = slices->count < most;
    EACH (slice, *slices)
        may_fit = may_fit || claim_may_fit(all, number, slice.kept);
    if (!may_fit)
        return;
    bool *needed = parts_needed(all, settings, number);
    EACH (slice, *slices) {
        if (!can_join(slice, settings, number, needed))
            continue;
        PUSH(slices->items[slice_at].claims, number);
        EACH (part, all->partition.parts)
            slice.kept[part->number] |= needed[part->number];
        return;
    }
    Slice slice = {all, .kept = needed};
    PUSH(slice.claims, number);
    if (slices->count < most && drops_something(slice, settings))
        PUSH(*slices, slice);
}

Slices slices_plan(const Model *whole, const Settings *settings, bool even_if_small) {
    Slices slices = {0};
    Dependencies *all = NULL;
    bool is_proved_whole = !even_if_small && !whole->sampled && is_small(whole);
    if (is_proved_whole || !charts_can_be_sliced(whole, settings))
        return slices;
    int most = 1 + MOST_TABLED_STATES / (1 + whole->states.count);
    most = most < LURCH_MOST_SLICES ? most : LURCH_MOST_SLICES;
    EACH (claim, settings->claims) {
        if (!can_have_slice(settings, &claim) || may_miss_calls(whole, settings, claim_at))
            continue;
        all = all ? all : dependencies_find(settings);
        slices_admit(&slices, most, all, settings, claim_at);
    }
    return slices;
}
