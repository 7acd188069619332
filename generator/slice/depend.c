/* A slice keeps a requirement's own part, whatever bears on that, and so on. The rules below say
 * when one part bears on another. They must make this true: a step of a dropped part changes
 * nothing that a kept part reads, and no kept transition fires in it, or fails to. */
#include "slice/depend.h"

#include "analyse/domain.h"
#include "lower/events/timer.h"
#include "slice/restless.h"

/* ---- Between parts of the charts. */

static bool share_chart(const Part *a, const Part *b) {
    return !a->instance || a->instance == b->instance;
}

static bool awaits_alike(Names some, Names others) {
    EACH (other, others)
        if (descriptors_overlap_any(some, other))
            return true;
    return false;
}

static bool writes_for(const Part *part, const Part *other) {
    EACH (name, part->reads)
        if (map_get(&other->writes, name))
            return true;
    return false;
}

/* Any code may raise an error. */
static bool sends_to(const Part *part, const Part *other) {
    EACH (emission, other->emissions)
        if (!emission.for_host && emission_reaches(emission, part->instance, part->awaited))
            return true;
    return share_chart(part, other) && descriptors_overlap_any(part->awaited, "error");
}

/* Such a descriptor gives an input that the part also takes. */
static bool has_narrower(Names wide, Names others) {
    EACH (descriptor, wide)
        EACH (other, others)
            if (descriptor_matches(descriptor, other) && !string_equal(descriptor, other))
                return true;
    return false;
}

/* Whether the other region can leave this one's states, or win over one of its transitions. */
static bool competes(const Partition *partition, const Part *part, const Part *other) {
    bool has_eventless = false;
    EACH (transition, other->transitions) {
        const State *domain = transition_domain(transition);
        if (domain && partition_region(partition, other->instance, domain) == part)
            return true;
        has_eventless |= !transition->events.count;
    }
    EACH (transition, part->transitions) {
        const State *domain = transition_domain(transition);
        if ((state_inside(other->top, transition->source) ||
             (domain && state_inside(other->top, domain))) &&
            (transition->events.count ? awaits_alike(transition->events, other->awaited)
                                      : has_eventless))
            return true;
    }
    return false;
}

/* A send to a chart that has ended is an error. */
static bool may_end_recipient(const Part *part, const Part *other) {
    bool may_end = false;
    if (other->top->parent || other->instance == part->instance)
        return false;
    EACH (child, other->top->children)
        may_end |= child->kind == STATE_FINAL;
    EACH (emission, part->emissions)
        if (may_end && emission.recipient == other->instance)
            return true;
    return false;
}

/* What is known of a payload, or of an object in one, depends on all who read it. */
static bool shares_payload(const Part *part, const Part *other) {
    return other->reads_event &&
           (part->sends_object || (part->reads_event && part->instance == other->instance &&
                                   awaits_alike(part->awaited, other->awaited)));
}

static bool bears_on(const Partition *partition, const Part *part, const Part *other) {
    if (part->needs_all || writes_for(part, other))
        return true;
    if (!other->top)
        return false;
    if (sends_to(part, other) || may_end_recipient(part, other) || shares_payload(part, other))
        return true;
    if (part->instance != other->instance)
        return false;
    return has_narrower(part->awaited, other->awaited) ||
           ((part->remembers || part->lingers || part->counts_states) && other->acts) ||
           (part->shares_guess && other->guard_may_act &&
            awaits_alike(part->awaited, other->awaited)) ||
           (part->addresses_invoke && other->has_invokes) || competes(partition, part, other);
}

static Parts influences_of(Dependencies *all, const Part *part) {
    Parts *influences = &all->influences[part->number];
    if (all->is_known[part->number])
        return *influences;
    all->is_known[part->number] = true;
    EACH (needed, part->needs)
        PUSH(*influences, needed);
    EACH (other, all->partition.parts)
        if (other->instance && other != part && bears_on(&all->partition, part, other))
            PUSH(*influences, other);
    return *influences;
}

/* ---- Settings. */

/* A setting may write a name with its chart's before it. */
static Names spellings_of(const char *written) {
    Names spellings = {0};
    PUSH(spellings, written);
    EACH (instance, charts.instances)
        if (instance_unqualify(instance, written))
            PUSH(spellings, instance_unqualify(instance, written));
    return spellings;
}

static void event_await(Part *part, const char *written) {
    Names spellings = spellings_of(written);
    EACH (spelling, spellings)
        names_add(&part->awaited, spelling);
}

/* Whether the event arrives at all, and whether it is dropped, depends on all who await it. */
static void event_watch(const Partition *partition, Part *part, const char *written) {
    event_await(part, written);
    EACH (other, partition->parts)
        if (other->top && awaits_alike(part->awaited, other->awaited))
            PUSH(part->needs, other);
}

static bool may_call(const Part *part, const char *written) {
    const char *name = written + strlen(written);
    while (name > written && !strchr(".:>", name[-1]))
        name--;
    EACH (text, part->opaque_texts)
        if (strstr(text, name))
            return true;
    return map_get(&part->named, name);
}

static bool may_send(const Part *part, const char *written) {
    Names spellings = spellings_of(written);
    EACH (emission, part->emissions)
        if (emission_reaches(emission, NULL, spellings))
            return true;
    return false;
}

static void happening_watch(Partition *partition, Part *part, Happening happening) {
    if (happening.kind == HAPPENING_ENTERED || happening.kind == HAPPENING_LEFT)
        setting_part_test(partition, part, happening.name);
    if (happening.kind == HAPPENING_GOT || happening.kind == HAPPENING_DROPPED)
        event_watch(partition, part, happening.name);
    EACH (other, partition->parts)
        if (other->instance &&
            (happening.kind == HAPPENING_SENT     ? may_send(other, happening.name)
             : happening.kind == HAPPENING_CALLED ? may_call(other, happening.name)
                                                  : false))
            PUSH(part->needs, other);
}

const Slot *range_variable(const Instance *instance, const RangeSetting *range) {
    Names spellings = spellings_of(range->name);
    EACH (spelling, spellings) {
        const Slot *slot =
            datamodel_find(instance->datamodel, string_slice(spelling, strcspn(spelling, ".[")));
        if (slot)
            return slot;
    }
    return NULL;
}

static Part *claim_part_add(Partition *partition, const Settings *settings, int number) {
    const Claim *claim = &settings->claims.items[number];
    Part *part = setting_part_add(partition);
    Node *own[] = {claim->condition, claim->response, claim->after, claim->until};
    Nodes conditions = claim->formula ? formula_conditions(claim->formula) : (Nodes){0};
    for (int i = 0; i < COUNT_OF(own); i++)
        PUSH(conditions, own[i]);
    EACH (condition, conditions)
        setting_part_read(partition, part, condition);
    EACH (happening, claim->happenings)
        happening_watch(partition, part, happening);
    /* While a region lingers, every input arrives. */
    EACH (other, partition->parts)
        if (part->awaited.count && other->lingers)
            PUSH(part->needs, other);
    EACH (range, settings->ranges)
        EACH (instance, charts.instances)
            if (range.claim == number && range_variable(instance, &range))
                PUSH(part->reads, part_key(instance, range_variable(instance, &range)->key));
    return part;
}

static void settings_add(Dependencies *all, const Settings *settings) {
    Partition *partition = &all->partition;
    for (int number = 0; number < settings->claims.count; number++)
        PUSH(all->claims, claim_part_add(partition, settings, number));
    EACH (input, settings->inputs) {
        Part *part = setting_part_add(partition);
        event_await(part, input.event);
        setting_part_read(partition, part, input.when);
        PUSH(all->inputs, part);
    }
    EACH (reply, settings->replies) {
        Part *part = setting_part_add(partition);
        happening_watch(partition, part, reply.request);
        EACH (answer, reply.answers)
            event_watch(partition, part, answer.text);
        PUSH(all->replies, part);
    }
    EACH (fair, settings->fair) {
        Part *part = setting_part_add(partition);
        event_watch(partition, part, fair.text);
        PUSH(all->fairs, part);
    }
    EACH (claim, settings->claims)
        EACH (happening, claim.happenings)
            if (happening.kind == HAPPENING_GOT || happening.kind == HAPPENING_DROPPED) {
                Part *part = setting_part_add(partition);
                event_watch(partition, part, happening.name);
                PUSH(all->namings, (Naming){happening, part});
            }
}

Dependencies *dependencies_find(const Settings *settings) {
    Dependencies *all = NEW(Dependencies);
    all->partition = partition_make();
    settings_add(all, settings);
    EACH (part, all->partition.parts)
        if (part->lingers)
            names_add(&part->awaited, "*");
    all->influences = NEW_ARRAY(Parts, all->partition.parts.count);
    all->is_known = NEW_ARRAY(bool, all->partition.parts.count);
    return all;
}

/* ---- The closure. */

typedef struct {
    Dependencies *all;
    const Part *claim;
    bool is_about_runs; /* fairness bears on it */
    bool *needed;
    Parts found; /* in order, so that this is also the worklist */
} Closure;

static void part_need(Closure *closure, Part *part) {
    if (!closure->needed[part->number])
        PUSH(closure->found, part);
    closure->needed[part->number] = true;
}

static void settings_need(Closure *closure, Parts settings, const Part *part) {
    EACH (setting, settings)
        if (awaits_alike(part->awaited, setting->awaited))
            part_need(closure, setting);
}

static void part_follow(Closure *closure, const Part *part) {
    Dependencies *all = closure->all;
    Parts influences = influences_of(all, part);
    EACH (influence, influences)
        part_need(closure, influence);
    settings_need(closure, all->inputs, part);
    settings_need(closure, all->replies, part);
    if (closure->is_about_runs)
        settings_need(closure, all->fairs, part);
    EACH (naming, all->namings)
        if (has_narrower(part->awaited, naming.part->awaited) ||
            (part == closure->claim && naming.happening.kind == HAPPENING_DROPPED &&
             awaits_alike(part->awaited, naming.part->awaited)))
            part_need(closure, naming.part);
}

/* A due timer can overtake a queued event only where two charts have timers. So if that can happen
 * in the whole model, the slice needs a second such chart. */
static void timer_races_keep(Closure *closure) {
    const Instance *timed = NULL;
    bool has_queued = false;
    EACH (part, closure->found) {
        if (part->has_timers && timed && timed != part->instance)
            return;
        timed = part->has_timers ? part->instance : timed;
        EACH (emission, part->emissions)
            has_queued |= emission.queued;
    }
    if (!timed || !has_queued || !timers_can_race())
        return;
    EACH (part, closure->all->partition.parts)
        if (part->has_timers && part->instance != timed) {
            part_need(closure, part);
            return;
        }
}

bool claim_may_fit(Dependencies *all, int claim, const bool *kept) {
    Parts influences = influences_of(all, all->claims.items[claim]);
    EACH (part, influences)
        if (part->top && part->acts && !kept[part->number])
            return false;
    return true;
}

bool *parts_needed(Dependencies *all, const Settings *settings, int claim) {
    LurchClaimKind kind = settings->claims.items[claim].kind;
    Closure closure = {all, all->claims.items[claim],
                       kind == LURCH_CLAIM_LEADS_TO || kind == LURCH_CLAIM_LTL,
                       NEW_ARRAY(bool, all->partition.parts.count), .found = {0}};
    part_need(&closure, all->claims.items[claim]);
    EACH (other, settings->claims)
        if (kind == LURCH_CLAIM_RECOVERABLE && other.kind == LURCH_CLAIM_END)
            part_need(&closure, all->claims.items[other_at]);
    if (closure.is_about_runs || kind == LURCH_CLAIM_RECOVERABLE) {
        if (!all->knows_restless)
            all->restless = restless_regions(&all->partition);
        all->knows_restless = true;
        EACH (region, all->restless)
            part_need(&closure, region);
    }
    EACH (part, closure.found) {
        part_follow(&closure, part);
        if (part_at + 1 == closure.found.count)
            timer_races_keep(&closure);
    }
    return closure.needed;
}
