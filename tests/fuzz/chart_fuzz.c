#include "analyse/competitors.h"
#include "analyse/typos.h"
#include "fuzz.h"
#include "read/load.h"

static void action_check(Action *action, void *context) {
    (void)context;
    fuzz_check_tree(action->location);
    fuzz_check_tree(action->value);
    fuzz_check_tree(action->send.event);
}

static void state_check(const Chart *chart, const State *state) {
    REQUIRE(chart->states.items[state->number] == state);
    REQUIRE(state == chart->root || state_inside(state, state->parent));
    REQUIRE(state == chart->root || map_get(&chart->state_by_id, state->id) == state);
    if (state->kind == STATE_COMPOUND || state_is_history(state))
        REQUIRE(state->initial && state->initial->targets.count > 0);
    EACH (transition, state->transitions) {
        REQUIRE(transition->source == state);
        REQUIRE(chart->transitions.items[transition->number] == transition);
        fuzz_check_tree(transition->condition);
    }
    state_walk(state, action_check, NULL);
}

void fuzz_one(const char *bytes, size_t length) {
    Chart *chart = chart_read(fuzz_file(bytes, length));
    EACH (state, chart->states)
        state_check(chart, state);
    const Competitors *competitors = competitors_find(chart);
    EACH (transition, chart->transitions)
        EACH (competitor, competitors[transition->number])
            REQUIRE(competitor.transition != transition);
    Charts charts = {0};
    PUSH(charts, chart);
    EventTypos typos = typos_find_events(charts);
    EACH (typo, typos)
        REQUIRE(!string_equal(typo.event, typo.meant));
}
