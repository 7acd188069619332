/* Finds the transitions that can keep another from firing, so that a report can explain a dead
 * transition. Among those that share an event with it, the standard's rules of selection give three
 * kinds: an earlier transition of the same state, a transition of a descendant, and one in an
 * earlier parallel region whose exit set overlaps its own. An eventless transition with no
 * guard also wins, since it fires before any event is taken.
 *
 * Transitions are indexed by event descriptor and sorted by source state. The states of a subtree
 * have consecutive numbers, so the candidates in it are found by binary search. */
#include "analyse/competitors.h"

#include "analyse/domain.h"

enum {
    MOST_COMPETITORS = 4,
    /* How far each list of candidates is read, which keeps the search linear. */
    MOST_CANDIDATES = 32
};

/* Lists of transitions in the order of their sources, and within one source in document order. */
typedef struct {
    Map by_descriptor; /* eventless transitions are under "" */
    Map by_prefix;     /* a transition on "a.b" is under "a" and "*" */
} Index;

typedef struct {
    Index all, unguarded;
    Index escaping;               /* those that leave a parallel state from inside it */
    const State **domains;        /* by transition; NULL if it has no target */
    const State **regions;        /* by state: the innermost region that it is in, or is */
    const Transition **eventless; /* by state: its own or an ancestor's, with no guard */
    const Transition *subject;    /* whose competitors are sought */
    Competitors found;
} Search;

/* Says whether the candidate is a competitor of the subject, and what kind. */
typedef bool CandidateTest(const Search *search, Competitor *candidate);

static bool is_unguarded(const Transition *transition) {
    const Node *condition = transition->condition;
    return !condition || (condition->kind == NODE_CONSTANT && constant_truth(condition->constant));
}

static bool leaves(const Search *search, const Transition *transition, const State *state) {
    const State *domain = search->domains[transition->number];
    return domain && state_inside(state, domain);
}

static void list_add(Map *lists, const char *key, Transition *transition) {
    Transitions *list = map_get_or_new(lists, key, sizeof(Transitions));
    if (!list->count || list->items[list->count - 1] != transition)
        PUSH(*list, transition);
}

static Names wider_descriptors(const char *descriptor) {
    Names wider = descriptor_prefixes(descriptor);
    PUSH(wider, "*");
    return wider;
}

static void index_add(Index *index, Transition *transition) {
    if (!transition->events.count)
        list_add(&index->by_descriptor, "", transition);
    EACH (descriptor, transition->events) {
        list_add(&index->by_descriptor, descriptor, transition);
        Names wider = wider_descriptors(descriptor);
        EACH (prefix, wider)
            list_add(&index->by_prefix, prefix, transition);
    }
}

static void state_index(Search *search, const State *state) {
    const State *parent = state->parent;
    const State **region = &search->regions[state->number];
    const Transition *eventless = NULL;
    if (parent)
        *region = parent->kind == STATE_PARALLEL ? state : search->regions[parent->number];
    EACH (transition, state->transitions) {
        search->domains[transition->number] = transition_domain(transition);
        index_add(&search->all, transition);
        if (is_unguarded(transition))
            index_add(&search->unguarded, transition);
        if (*region && leaves(search, transition, *region))
            index_add(&search->escaping, transition);
        if (!eventless && !transition->events.count && is_unguarded(transition))
            eventless = transition;
    }
    search->eventless[state->number] =
        eventless || !parent ? eventless : search->eventless[parent->number];
}

static void competitor_add(Search *search, Competitor competitor) {
    const Transition *subject = search->subject, *other = competitor.transition;
    if (subject->chance && subject->chance == other->chance)
        return;
    competitor.certain &= !subject->has_unread_control && !other->has_unread_control;
    EACH (known, search->found)
        if (known.transition == competitor.transition)
            return;
    if (search->found.count < MOST_COMPETITORS)
        PUSH(search->found, competitor);
}

/* The numbers of the source states to look among. */
typedef struct {
    int first, last;
} StateRange;

static void list_search(Search *search, const Transitions *list, StateRange range,
                        CandidateTest *test) {
    if (!list)
        return;
    int start = transitions_seek(*list, range.first);
    for (int i = start; i < list->count && i < start + MOST_CANDIDATES; i++) {
        Competitor competitor = {.transition = list->items[i]};
        if (competitor.transition->source->number > range.last ||
            search->found.count == MOST_COMPETITORS)
            return;
        if (test(search, &competitor))
            competitor_add(search, competitor);
    }
}

/* Tests the transitions in the range that share an event with the subject. */
static void index_search(Search *search, const Index *index, StateRange range,
                         CandidateTest *test) {
    Names events = search->subject->events;
    if (range.first > range.last || !index->by_descriptor.count)
        return;
    if (!events.count)
        list_search(search, map_get(&index->by_descriptor, ""), range, test);
    for (int i = 0; i < events.count && i < MOST_CANDIDATES; i++) {
        list_search(search, map_get(&index->by_descriptor, events.items[i]), range, test);
        Names wider = wider_descriptors(events.items[i]);
        EACH (prefix, wider)
            list_search(search, map_get(&index->by_descriptor, prefix), range, test);
        list_search(search, map_get(&index->by_prefix, events.items[i]), range, test);
    }
}

/* Whether the competitor is enabled on each of the subject's events, as long as its source is
 * active. */
static bool covers(const Transition *competitor, const Transition *subject) {
    if (!is_unguarded(competitor))
        return false;
    EACH (descriptor, subject->events)
        if (!transition_matches(competitor, descriptor))
            return false;
    return true;
}

static bool comes_earlier(const Search *search, Competitor *candidate) {
    if (candidate->transition->number >= search->subject->number)
        return false;
    candidate->certain = covers(candidate->transition, search->subject);
    return true;
}

static bool always_comes_earlier(const Search *search, Competitor *candidate) {
    return comes_earlier(search, candidate) && candidate->certain;
}

/* A descendant always takes priority. It is sure to be active only if it has no sibling at any
 * level below the source. */
static bool lies_deeper(const Search *search, Competitor *candidate) {
    const State *state = candidate->transition->source;
    while (state != search->subject->source && state->parent->children.count == 1)
        state = state->parent;
    candidate->certain =
        state == search->subject->source && covers(candidate->transition, search->subject);
    return true;
}

static bool conflicts(const Search *search, Competitor *candidate) {
    const Transition *competitor = candidate->transition;
    const Transition *subject = search->subject;
    candidate->preempts = true;
    return competitor->targets.count && (leaves(search, competitor, subject->source) ||
                                         leaves(search, subject, competitor->source));
}

/* Of two that conflict, the one in the earlier region wins. */
static void regions_search(Search *search) {
    for (const State *region = search->regions[search->subject->source->number]; region;
         region = search->regions[region->parent->number]) {
        StateRange earlier = {region->parent->number + 1, region->number - 1};
        index_search(search, &search->escaping, earlier, conflicts);
        if (leaves(search, search->subject, region))
            index_search(search, &search->all, earlier, conflicts);
    }
}

static Competitors competitors_of(Search *search, const Transition *subject) {
    const State *source = subject->source;
    StateRange own = {source->number, source->number};
    StateRange below = {source->number + 1, source->last};
    search->subject = subject;
    search->found = (Competitors){0};
    index_search(search, &search->unguarded, own, always_comes_earlier);
    if (subject->events.count && search->eventless[source->number])
        competitor_add(
            search, (Competitor){.transition = search->eventless[source->number], .certain = true});
    index_search(search, &search->all, own, comes_earlier);
    index_search(search, &search->unguarded, below, lies_deeper);
    index_search(search, &search->all, below, lies_deeper);
    if (subject->targets.count)
        regions_search(search);
    return search->found;
}

Competitors *competitors_find(const Chart *chart) {
    Search search = {.domains = NEW_ARRAY(const State *, chart->transitions.count),
                     .regions = NEW_ARRAY(const State *, chart->states.count),
                     .eventless = NEW_ARRAY(const Transition *, chart->states.count)};
    EACH (state, chart->states)
        state_index(&search, state);
    Competitors *competitors = NEW_ARRAY(Competitors, chart->transitions.count);
    EACH (transition, chart->transitions)
        competitors[transition->number] = competitors_of(&search, transition);
    return competitors;
}
