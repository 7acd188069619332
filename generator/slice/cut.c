/* Makes the model of a slice. A dropped region keeps its states and its data, and loses all that
 * could run, so every name and number means what it does in the whole model. The lowering then
 * infers the inputs, the queues and the observed data afresh. Where it concludes anything else
 * about the world than it did for the whole, the slice is given up. */
#include "slice/slice.h"

#include "data/pass.h"
#include "lower/events/input.h"
#include "lower/events/timer.h"
#include "lower/lower.h"
#include "model/passes.h"

static bool is_kept(Slice slice, const Part *part) {
    return slice.kept[part->number];
}

/* ---- The charts. */

static void state_empty(State *state) {
    state->transitions = (Transitions){0};
    state->on_entry = state->on_exit = (Blocks){0};
    state->invokes.count = 0;
    state->done_data = (Payload){0};
    if (state->initial)
        state->initial->body = (Block){0};
}

static Chart *chart_cut(Slice slice, const Instance *instance) {
    const Partition *partition = &slice.dependencies->partition;
    Chart *chart = (Chart *)instance->chart;
    Transitions kept = {0};
    EACH (transition, chart->transitions)
        if (is_kept(slice, partition_region(partition, instance, transition->source))) {
            transition->number = kept.count;
            PUSH(kept, transition);
        }
    chart->transitions = kept;
    EACH (state, chart->states)
        if (!is_kept(slice, partition_region(partition, instance, state)))
            state_empty(state);
    return chart;
}

/* ---- The settings. */

static void claim_keep(Settings *cut, const Settings *whole, int number) {
    EACH (range, whole->ranges)
        if (range.claim == number) {
            range.claim = cut->claims.count;
            PUSH(cut->ranges, range);
        }
    PUSH(cut->claims, whole->claims.items[number]);
}

/* The range of an object or an array also says how much room it needs. */
static bool range_is_needed(Slice slice, const RangeSetting *range) {
    const Dependencies *all = slice.dependencies;
    EACH (part, all->partition.parts) {
        const Slot *slot = part->top ? range_variable(part->instance, range) : NULL;
        if (slot && is_kept(slice, part) && type_kinds(slot->type) & ATOM_OBJECT &&
            names_contain(part->reads, part_key(part->instance, slot->key)))
            return !is_kept(slice, all->claims.items[range->claim]);
    }
    return false;
}

/* Another requirement's Got or Dropped stays as a `never false`, for the inputs that it adds. */
static Claim claim_of_naming(Happening happening) {
    Claim claim = {.kind = LURCH_CLAIM_NEVER,
                   .at = happening.at,
                   .keyword = "never",
                   .text = "false",
                   .condition = script_parse_strictly("false", happening.at)};
    PUSH(claim.happenings, happening);
    return claim;
}

static bool names_itself(Slice slice, const Settings *whole, Happening happening) {
    EACH (number, slice.claims)
        EACH (own, whole->claims.items[number].happenings)
            if (own.call == happening.call)
                return true;
    return false;
}

static Settings settings_cut(Slice slice, const Settings *whole) {
    const Dependencies *all = slice.dependencies;
    Settings cut = {.fairness = whole->fairness,
                    .closed = whole->closed,
                    .queue = whole->queue,
                    .races = whole->races,
                    .sets = whole->sets,
                    .internal = whole->internal,
                    .host = whole->host,
                    .volatiles = whole->volatiles,
                    .is_slice = true};
    EACH (number, slice.claims)
        claim_keep(&cut, whole, number);
    EACH (claim, whole->claims)
        if (claim.kind == LURCH_CLAIM_END && is_kept(slice, all->claims.items[claim_at]))
            PUSH(cut.claims, claim);
    EACH (range, whole->ranges)
        if (range_is_needed(slice, &range))
            claim_keep(&cut, whole, range.claim);
    EACH (naming, all->namings)
        if (is_kept(slice, naming.part) && !names_itself(slice, whole, naming.happening))
            PUSH(cut.claims, claim_of_naming(naming.happening));
    EACH (input, whole->inputs)
        if (is_kept(slice, all->inputs.items[input_at]))
            PUSH(cut.inputs, input);
    EACH (reply, whole->replies) {
        if (is_kept(slice, all->replies.items[reply_at]))
            PUSH(cut.replies, reply);
        else
            cut.drops_timers |= reply.limit.text != NULL;
    }
    EACH (fair, whole->fair)
        if (is_kept(slice, all->fairs.items[fair_at]))
            PUSH(cut.fair, fair);
    EACH (claim, whole->claims)
        cut.drops_timers |= claim.limit.text && !is_kept(slice, all->claims.items[claim_at]);
    EACH (part, all->partition.parts)
        cut.drops_timers |= part->has_timers && !is_kept(slice, part);
    return cut;
}

/* ---- The tick. */

/* A guess at how many timers can be pending at once. */
static int timers_count(Slice slice, const Settings *cut) {
    int count = 0;
    EACH (part, slice.dependencies->partition.parts)
        count += part->has_timers && is_kept(slice, part);
    EACH (claim, cut->claims)
        count += claim.limit.text != NULL;
    EACH (reply, cut->replies)
        count += reply.limit.text != NULL;
    return count;
}

/* A tick in milliseconds that serves a proof better than the model's default does, or 0. It must
 * divide the delays, and leave a moment on each side of each timer. */
static int64_t tick_choose(const Model *model, int timers, int64_t asked) {
    enum { MOST_TIMERS = 4, MOST_PARTS = 20 };
    Clock clock = model->clock;
    if (!clock.left || clock.divisor % model->time_scale)
        return 0;
    int64_t divisor = clock.divisor / model->time_scale, tick = 0;
    int64_t parts = 1 + (timers < MOST_TIMERS ? timers : MOST_TIMERS);
    bool suffices = timers < 2 || (!(clock.divisor % clock.tick) && //
                                   clock.tick * parts <= clock.divisor);
    for (; !suffices && !tick && parts <= MOST_PARTS; parts++)
        tick = divisor % parts ? 0 : divisor / parts;
    int64_t units = tick ? tick * model->time_scale : clock.tick;
    bool asked_is_finer = asked && !(divisor % asked) && asked * model->time_scale < units;
    return asked_is_finer ? asked : tick;
}

/* ---- What the lowering concluded about the world. */

typedef struct {
    Names inputs, needed_inputs;
    Names unknowns; /* the variables that kept parts read, and that unseen code may set */
    bool timers_race, starts_in_any_order;
} World;

static bool is_awaited(Slice slice, const Event *event) {
    EACH (part, slice.dependencies->partition.parts)
        EACH (descriptor, part->awaited)
            if (is_kept(slice, part) && descriptor_matches(descriptor, event->name) &&
                (!part->instance || part->instance->number == event->recipient->number) &&
                (part->instance || part->needs.count))
                return true;
    return false;
}

static bool is_read(Slice slice, const char *key) {
    EACH (part, slice.dependencies->partition.parts)
        if (is_kept(slice, part) && names_contain(part->reads, key))
            return true;
    return false;
}

/* Dropped code can set a variable without naming it, as `eval` does. */
static Names unknowns_find(Slice slice) {
    Names unknowns = {0};
    EACH (instance, charts.instances)
        EACH (name, instance->datamodel->names)
            if (datamodel_find(instance->datamodel, name)->set_unseen &&
                is_read(slice, part_key(instance, name)))
                PUSH(unknowns, part_key(instance, name));
    return unknowns;
}

static World world_of_last_lowering(Slice slice) {
    World world = {.unknowns = unknowns_find(slice), .timers_race = timers_can_race()};
    Inputs inputs = inputs_all();
    EACH (input, inputs) {
        const char *key = part_key(input->event->recipient, input->event->name);
        PUSH(world.inputs, key);
        if (is_awaited(slice, input->event))
            PUSH(world.needed_inputs, key);
    }
    EACH (choice, pass.model->choices)
        world.starts_in_any_order |=
            choice.kind == LURCH_CHOICE_DETAIL && string_equal(choice.name, "start");
    return world;
}

static bool worlds_agree(Slice slice, const Model *model, World whole) {
    World cut = world_of_last_lowering(slice);
    EACH (input, whole.needed_inputs)
        if (!names_contain(cut.inputs, input))
            return false;
    EACH (input, cut.inputs)
        if (!names_contain(whole.inputs, input))
            return false;
    EACH (name, whole.unknowns)
        if (!names_contain(cut.unknowns, name))
            return false;
    EACH (move, model->moves)
        if (move.kind == LURCH_MOVE_TAKE && model->timer_at.source &&
            whole.timers_race != cut.timers_race)
            return false;
    EACH (part, slice.dependencies->partition.parts)
        if (is_kept(slice, part) && part->tests_other_chart &&
            whole.starts_in_any_order != cut.starts_in_any_order)
            return false;
    return true;
}

/* ---- All together. */

static void timer_name_add(Action *action, void *names) {
    const Node *event = action->send.event;
    if (action->kind == ACTION_SEND && action->send.delay && event)
        names_add(names, node_string(event) ? node_string(event) : event->text);
}

static void kept_describe(Slice slice, SlicedModel *sliced) {
    EACH (part, slice.dependencies->partition.parts) {
        if (!part->top || !part->acts || !is_kept(slice, part))
            continue;
        const Instance *instance = part->instance;
        PUSH(sliced->regions,
             part->top->parent ? instance_qualify(instance, part->top->id) : instance->name);
    }
    EACH (watch, sliced->model->watches)
        if ((watch.tag && watch.tag->observed) || (watch.number && watch.number->observed))
            PUSH(sliced->data, watch.name);
    EACH (instance, charts.instances)
        EACH (state, instance->chart->states)
            state_walk(state, timer_name_add, &sliced->timers);
}

bool slice_lower(Slice slice, const Settings *settings, SlicedModel *sliced) {
    World whole = world_of_last_lowering(slice);
    Settings *cut = NEW(Settings);
    *cut = settings_cut(slice, settings);
    Charts named = {0};
    EACH (instance, charts.instances)
        PUSH(named, chart_cut(slice, instance));
    Model *model = lower(named, cut, NULL);
    cut->tick = tick_choose(model, timers_count(slice, cut), settings->tick);
    model = cut->tick ? lower(named, cut, NULL) : model;
    if (model->sampled || model->unproved_states.count || model->unproved_transitions.count ||
        !worlds_agree(slice, model, whole))
        return false;
    model_prune(model);
    model_observe(model);
    *sliced = (SlicedModel){.model = model, .claims = slice.claims};
    kept_describe(slice, sliced);
    return true;
}
