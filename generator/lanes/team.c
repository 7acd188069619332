#include "lanes/team.h"

#include "model/effects.h"

/* For each control variable, the innermost region of a <parallel> that it is in, or NONE. */
static int *regions_find(const Model *model) {
    int *of_state = NEW_ARRAY(int, model->states.count);
    int *of_variable = NEW_ARRAY(int, model->variables.count);
    EACH (variable, model->variables)
        of_variable[variable->number] = NONE;
    EACH (state, model->states) {
        bool is_region = state.parent != NONE && model->states.items[state.parent].parallel;
        of_state[state_at] = is_region              ? state_at
                             : state.parent == NONE ? NONE
                                                    : of_state[state.parent];
        if (state.active && !is_region)
            of_variable[state.active->number] = of_state[state_at];
    }
    return of_variable;
}

/* A number below the count of states and machines, plus 1. */
static int team_key(const Model *model, const int *regions, const Move *move) {
    Accesses reads = expr_reads(move->guard);
    EACH (read, reads)
        if (!model->lockstep && regions[read.variable->number] != NONE)
            return regions[read.variable->number];
    return model->states.count + (model->lockstep ? 0 : move->machine + 1);
}

Teams teams_find(const Model *model) {
    Teams teams = {0};
    const int *regions = regions_find(model);
    int *places = NEW_ARRAY(int, model->states.count + model->machines.count + 1);
    EACH (move, model->moves) {
        if (move.replay_only)
            continue;
        int *place = &places[team_key(model, regions, &move)];
        if (!*place) {
            PUSH(teams, (Numbers){0});
            *place = teams.count;
        }
        REQUIRE(teams.items);
        PUSH(teams.items[*place - 1], move_at);
    }
    return teams;
}
