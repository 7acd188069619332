#include "cover/goals.h"

enum { LONGEST_DRAIN = 10000 };

void lurch_goals_init(Goals *goals, const LurchModel *model) {
    int first_claim = model->states.count + model->transitions.count;
    int first_telling = first_claim + model->claims.count;
    int count = first_telling + model->tellings.count;
    uint64_t nanoseconds = 200 + model->step_cost + model->layout.size / 4 + first_telling / 8;
    *goals = (Goals){model,
                     count,
                     first_telling,
                     .wanted = NEW(bool, count),
                     NEW(bool, count),
                     .a_second = 1000000000 / nanoseconds};
    for (int goal = 0; goal < count; goal++) {
        goals->wanted[goal] =
            goal < first_claim ||
            (goal < first_telling ? lurch_claim_is_goal(&model->claims.items[goal - first_claim])
                                  : model->tellings.items[goal - first_telling].claim < 0);
        goals->left += goals->wanted[goal];
    }
}

void lurch_goals_narrow(Goals *goals) {
    bool *wanted = goals->wanted + goals->first_telling;
    EACH (telling, goals->model->tellings) {
        goals->left -= *wanted && !telling->of_guard;
        *wanted++ &= telling->of_guard;
    }
}

bool lurch_goals_any_wanted(const Goals *goals, const int *some, int count) {
    for (int i = 0; i < count; i++)
        if (goals->wanted[some[i]])
            return true;
    return false;
}

void lurch_goals_prepare(const Goals *goals, Runner *runner) {
    memset(runner->run.entered, 0, goals->first_telling);
    runner->notes.count = 0;
    runner->run.logs = true;
}

unsigned lurch_move_caveats(const LurchModel *model, int move, int turn) {
    if (move == turn)
        return 0;
    return (turn == CALM ? 0 : CAVEAT_RACE) |
           (model->moves.items[move].kind == LURCH_MOVE_WAIT ? CAVEAT_WAIT : 0);
}

static unsigned pick_caveats(const LurchModel *model, const Pick *first, const Pick *pick) {
    const LurchChoice *choice = CHOICE(model, *pick);
    switch (choice->kind) {
    case LURCH_CHOICE_FIELD:
    case LURCH_CHOICE_TIME: return 0;
    case LURCH_CHOICE_RACE: return CAVEAT_RACE;
    case LURCH_CHOICE_DETAIL:
        if (strcmp(choice->name, "lurch_any") == 0) /* which a driver stands in for */
            return 0;
        return choice->chance || pick->value != choice->usual ? CAVEAT_CHOICE : 0;
    case LURCH_CHOICE_GUESS: break;
    }
    for (; first < pick; first++)
        if (first->choice == pick->choice)
            return first->value == pick->value ? 0 : CAVEAT_WAVERING;
    return choice->labels && strcmp(choice->labels[0], "false") == 0 ? 0 : CAVEAT_CHOICE;
}

static unsigned step_caveats(const Runner *runner, int first_pick) {
    unsigned caveats = runner->faults.count ? CAVEAT_FINDING : 0;
    const Pick *picks = runner->made.items;
    for (int i = first_pick; i < runner->made.count; i++)
        if (picks[i].choice >= 0)
            caveats |= pick_caveats(runner->model, &picks[first_pick], &picks[i]);
    EACH (note, runner->notes)
        caveats |= note->choice == LURCH_COMPETED ? CAVEAT_COMPETITION : 0;
    return caveats;
}

static void goals_gather(const Goals *goals, const Runner *runner, Numbers *met) {
    const uint8_t *flags = runner->run.entered, *end = flags + goals->first_telling;
    for (const uint8_t *at = flags; (at = memchr(at, 1, end - at)); at++)
        PUSH(*met, (int)(at - flags));
    EACH (note, runner->notes)
        if (note->choice == LURCH_TOLD)
            PUSH(*met, goals->first_telling + (int)note->value);
}

Outcome lurch_goals_review(Goals *goals, Runner *runner, int move, int turn, int first_pick,
                           Numbers *met) {
    Outcome outcome = {lurch_move_caveats(goals->model, move, turn) |
                           step_caveats(runner, first_pick),
                       .opens = move != turn, .turn = CALM};
    int known = met->count;
    goals_gather(goals, runner, met);
    for (; known < met->count; known++)
        goals->seen[met->items[known]] = true;
    if (!runner->ok)
        return outcome;
    bool takes = move != START && goals->model->moves.items[move].kind == LURCH_MOVE_TAKE;
    int next = lurch_drain_move(runner, outcome.opens && !takes ? -1 : move);
    outcome.turn = next < 0 ? CALM : next;
    goals->met |= outcome.caveats;
    return outcome;
}

/* ---- Runs. */

void lurch_run_init(Run *run, Goals *goals) {
    *run = (Run){.goals = goals, .turn = START};
    lurch_trial_init(&run->trial, goals->model);
}

void lurch_run_restart(Run *run) {
    run->turn = START;
    run->steps = run->met.count = run->trial.runner.made.count = 0;
    run->caveats = 0;
}

bool lurch_run_step(Run *run, int move) {
    Runner *runner = &run->trial.runner;
    int first_pick = runner->made.count;
    lurch_goals_prepare(run->goals, runner);
    lurch_step(runner, move);
    Outcome outcome =
        lurch_goals_review(run->goals, runner, move, run->turn, first_pick, &run->met);
    run->turn = outcome.turn;
    run->steps += outcome.opens;
    run->caveats |= outcome.caveats;
    return runner->ok && !(outcome.caveats & ~run->goals->allowed);
}

/* Stops early if the move's turn comes. */
static bool drain(Run *run, int move) {
    run->trial.script.count = 0;
    for (int count = 0; run->turn != CALM && run->turn != move; count++)
        if (count == LONGEST_DRAIN || !lurch_run_step(run, run->turn))
            return false;
    return true;
}

bool lurch_run_follow(Run *run, Path path, bool until_gain) {
    const Runner *runner = &run->trial.runner;
    int next = 0, known = run->met.count;
    if (run->turn == START) {
        next = lurch_trial_script(&run->trial, path, 0);
        if (!lurch_run_step(run, START))
            return false;
    }
    for (bool gained = false; next < path.count;) {
        int move = (int)path.items[next].value;
        if (!(run->goals->allowed & CAVEAT_RACE) && !drain(run, move))
            return false;
        for (; known < run->met.count; known++)
            gained |= run->goals->wanted[run->met.items[known]];
        if (until_gain && gained && run->turn == CALM)
            return true;
        next = lurch_trial_script(&run->trial, path, next + 1);
        if (lurch_enabled(runner->model, runner->state, move) && !lurch_run_step(run, move))
            return false;
    }
    return drain(run, CALM);
}
