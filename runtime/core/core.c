/* The LURCH search, by David Owen, Tim Menzies, Mats Heimdahl, Jimin Gao and Bojan Cukic:
 *
 *     repeat max_paths times:
 *         put every machine in its initial state
 *         repeat max_depth times:
 *             pick a move whose guard holds, at random, and execute its outputs
 *             check for a local fault, a deadlock, and a cycle (by hash table)
 *
 * It keeps no graph of states. A path is a function of its seed, so one that finds something is
 * simply run again to write it down. The loop comes first; then steps, each check, and traces. */
#include "core/core.h"

static void check_faults(Walk *walk), check_cycles(Walk *walk), check_stuck(Walk *walk);

void lurch_walk_paths(Walk *walk, uint64_t seed, uint64_t paths) {
    for (uint64_t path = 0; path < paths; path++) {
        walk->runner.run.random = walk->seed = PATH_SEED(seed, path);
        walk->steps = 0;
        lurch_step(&walk->runner, walk->move = START);
        lurch_walk_on(walk);
    }
}

/* Walks on from the runner's state. A deadlock is never left, so only the last state is tested. */
void lurch_walk_on(Walk *walk) {
    Runner *runner = &walk->runner;
    while (runner->ok && walk->steps < walk->depth &&
           lurch_next_move(runner->model, runner->state, -1) >= 0) {
        if (!walk->defers_faults)
            check_faults(walk);
        check_cycles(walk);
        if (walk->stride) {
            walk->stride(walk);
        } else {
            lurch_step(runner, walk->move = lurch_any_move(runner));
            walk->steps++;
        }
    }
    check_faults(walk);
    if (runner->ok) {
        check_cycles(walk);
        check_stuck(walk);
    }
}

/* ---- Steps, and the choices within them. */

enum { QUICK_MICROSTEPS = 64, MOST_MICROSTEPS = 100000, MOST_OUTCOMES = 1 << 20 };

void lurch_runner_init(Runner *runner, const LurchModel *model) {
    *runner = (Runner){.model = model, .state = NEW_STATE(model), .checkpoint = NEW_STATE(model)};
    LurchRun *run = &runner->run;
    run->entered = NEW(uint8_t, LURCH_COVERAGE(model));
    run->fired = run->entered + model->states.count;
    run->reached = run->fired + model->transitions.count;
    run->met = run->reached + model->claims.count;
    /* Guesses in a loop multiply a step's outcomes, so with them a repeat must be seen early. */
    run->quick_microsteps = QUICK_MICROSTEPS;
    EACH (choice, model->choices)
        if (choice->kind == LURCH_CHOICE_GUESS || choice->chance)
            run->quick_microsteps = 0;
    runner->fault_places = NEW(int, model->faults.count + 1 + model->transitions.count);
    runner->asked_places = NEW(int, model->choices.count);
    runner->answers = NEW(int64_t, model->choices.count);
}

/* Takes a step from runner->state, or by START begins a new path. False if a fault ended it. */
bool lurch_step(Runner *runner, int move) {
    LurchRun *run = &runner->run;
    uint64_t transitions = run->transitions;
    runner->faults.count = runner->moments.count = 0;
    run->earlier_laps = run->laps;
    run->acted = run->self_sent = false;
    if (move == START) {
        runner->made.count = 0;
        runner->guessed = false;
        runner->ok = runner->model->start(run, runner->state);
    } else {
        if (runner->chooser)
            PUSH(runner->made, (Pick){PICK_MOVE, move});
        runner->steps++;
        runner->ok = runner->model->step(run, runner->state, move);
    }
    runner->fired = run->transitions != transitions;
    return runner->ok;
}

/* The first enabled move after `move`, or -1. */
int lurch_next_move(const LurchModel *model, const LurchState *state, int move) {
    const uint64_t *enabled = (const uint64_t *)((const char *)state + model->layout.enabled);
    for (move++; move < model->moves.count; move = (move | 63) + 1)
        if (enabled[move / 64] >> move % 64)
            return move + __builtin_ctzll(enabled[move / 64] >> move % 64);
    return -1;
}

/* A move that is enabled in runner->state, each as likely as any other, or -1. */
int lurch_any_move(Runner *runner) {
    int count = 0, move = -1;
    while ((move = lurch_next_move(runner->model, runner->state, move)) >= 0)
        count++;
    for (int skip = (int)lurch_below(lurch_random(&runner->run.random), count); skip >= 0; skip--)
        move = lurch_next_move(runner->model, runner->state, move);
    return move;
}

/* Where `value` comes among a choice's outcomes, or -1. */
int64_t lurch_place_of(int64_t value, const int *options, int64_t count) {
    for (int64_t place = 0; options && place < count; place++)
        if (options[place] == value)
            return place;
    return !options && value >= 0 && value < count ? value : -1;
}

int64_t lurch_choose_at_random(Runner *runner, int choice, const int *options, int64_t count) {
    (void)choice, (void)options;
    uint64_t random = lurch_random(&runner->run.random);
    return count >> 16 ? (int64_t)(random % count) : lurch_below(random, count);
}

int64_t lurch_choose_as_usual(Runner *runner, int choice, const int *options, int64_t count) {
    return MAX(0, lurch_place_of(runner->model->choices.items[choice].usual, options, count));
}

int64_t lurch_choose_in_turn(Runner *runner, int choice, const int *options, int64_t count) {
    (void)choice, (void)options;
    if (runner->next_fork == runner->forks.count)
        PUSH(runner->forks, (Fork){0, count});
    return runner->forks.items[runner->next_fork++].taken;
}

/* Each call leaves another outcome of the move in runner->state, until there are no more. It
 * backtracks: the last choice with an untried outcome takes that, and those after it start afresh.
 * A caller that stops early must clear runner->outcomes. */
bool lurch_next_outcome(Runner *runner, const LurchState *from, int move) {
    int kept = runner->outcomes ? runner->forks.count : 0;
    while (kept > 0 && ++runner->forks.items[kept - 1].taken == runner->forks.items[kept - 1].count)
        kept--;
    if (runner->outcomes && (kept == 0 || runner->outcomes == MOST_OUTCOMES)) {
        runner->capped |= kept > 0;
        runner->outcomes = 0;
        return false;
    }
    runner->outcomes++;
    runner->chooser = lurch_choose_in_turn;
    runner->forks.count = kept;
    runner->made.count = runner->next_fork = 0;
    runner->guessed = false;
    memcpy(runner->state, from, runner->model->layout.size);
    lurch_step(runner, move);
    return true;
}

int64_t lurch_choose_among(LurchRun *run, int choice, const int *options, int64_t count) {
    Runner *runner = (Runner *)run;
    const LurchChoice *about = &runner->model->choices.items[choice];
    bool guess = about->guessed && about->kind != LURCH_CHOICE_RACE,
         varies = guess || about->chance;
    runner->guesses += varies;
    runner->asked_host |= guess;
    if (varies && runner->settling &&
        !lurch_include(&runner->asked, runner->asked_places, choice) && runner->steady &&
        runner->answers[choice] < count)
        return runner->answers[choice];
    Chooser *chooser = runner->chooser ? runner->chooser : lurch_choose_at_random;
    int64_t place = chooser(runner, choice, options, count);
    runner->guessed |= about->guessed;
    runner->answers[choice] = options ? options[place] : place;
    if (runner->chooser)
        PUSH(runner->made, (Pick){choice, runner->answers[choice]});
    return runner->answers[choice];
}

void lurch_log_add(LurchRun *run, int note, int64_t subject) {
    Path *log = note < LURCH_SERVED ? &((Runner *)run)->notes : &((Runner *)run)->moments;
    PUSH(*log, (Pick){note, subject});
}

/* ---- Local faults. The generated code tests for all of them but a step that never ends. */

void lurch_fault(LurchRun *run, int fault) {
    Runner *runner = (Runner *)run;
    if (fault < runner->model->faults.count)
        run->met[fault] = 1;
    lurch_include(&runner->faults, runner->fault_places, fault);
}

static void check_faults(Walk *walk) {
    EACH (fault, walk->runner.faults)
        walk->found(walk, FOUND_FAULT, *fault, 0);
    walk->runner.faults.count = 0;
}

/* The fault for a livelock whose lap was noted from `first` on. It comes past the model's own
 * faults, by the number of the lap's first transition plus 1. A lap that leaves something to
 * chance may only be a run of bad luck, and so it counts as guessed. */
int lurch_livelock(Runner *runner, int first, uint64_t guesses_before) {
    int least = -1;
    runner->guessed |= runner->guesses > guesses_before;
    runner->lap.count = 0;
    for (int i = first; i < runner->notes.count; i++)
        if (runner->notes.items[i].choice == LURCH_FIRED)
            PUSH(runner->lap, (int)runner->notes.items[i].value);
    EACH (transition, runner->lap)
        least = least < 0 ? *transition : MIN(least, *transition);
    return runner->model->faults.count + 1 + least;
}

/* Whether the last of a step's first `count` states has the hash of an earlier one. */
static bool recurs(const LurchLayout *layout, const LurchState *state, uint64_t *seen, int count) {
    uint64_t hash = state->hash;
    for (size_t at = layout->step; at < layout->scratch; at += sizeof hash) {
        uint64_t word, spare = sizeof word - MIN(sizeof word, layout->scratch - at);
        memcpy(&word, (const char *)state + at, sizeof word);
        hash += lurch_mix((word << 8 * spare) + at * 0x9e3779b97f4a7c15);
    }
    int first = 0;
    for (seen[count - 1] = hash; seen[first] != hash;)
        first++;
    return first < count - 1;
}

/* Brent's method: compare each state with a checkpoint, which moves on at each power of 2.
 * A lap that goes round only while the host keeps changing its mind is no livelock. So after one
 * repeat, from which nothing new can follow anyway, the guesses stay as they are. */
bool lurch_settle(LurchRun *run, LurchState *state) {
    Runner *runner = (Runner *)run;
    const LurchModel *model = runner->model;
    uint64_t seen[QUICK_MICROSTEPS], guesses = 0;
    int most = runner->patience ? runner->patience : MOST_MICROSTEPS;
    bool ok = true, logged = run->logs;
    runner->settling = run->logs = true;
    runner->steady = false;
    runner->asked.count = 0;
    for (int count = 1, lap_start = 0; ok && !model->stable(state); count++) {
        if ((count & (count - 1)) == 0) {
            memcpy(runner->checkpoint, state, model->layout.scratch);
            lap_start = runner->notes.count = logged ? runner->notes.count : 0;
            guesses = runner->guesses;
        }
        bool goes_on = (ok = model->microstep(run, state)) && !model->stable(state);
        bool repeats =
            goes_on && IDENTICAL(model, state, runner->checkpoint) &&
            SAME_BYTES(state, runner->checkpoint, model->layout.step, model->layout.scratch);
        bool early = !runner->steady && !run->quick_microsteps && count <= QUICK_MICROSTEPS;
        if ((repeats || (goes_on && early && recurs(&model->layout, state, seen, count))) &&
            runner->asked.count && !runner->steady) {
            runner->steady = true;
            count = 0;
        } else if (repeats || (goes_on && count == most)) {
            lurch_fault(run, lurch_livelock(runner, lap_start, guesses));
            ok = false;
        }
    }
    run->logs = logged;
    runner->settling = false;
    return ok;
}

/* ---- Deadlocks. Moves may still be enabled in one, such as a timer that only arms itself again.
 * So the test visits every state ahead, until it sees a step that changes something visible. */

void lurch_lookahead_init(Lookahead *ahead, const LurchModel *model) {
    *ahead = (Lookahead){.from = NEW_STATE(model), .senders = NEW(uint8_t, model->machines)};
    lurch_runner_init(&ahead->runner, model);
    EACH (move, model->moves)
        ahead->queues += move->kind == LURCH_MOVE_TAKE;
}

/* False too if that is not clear after `effort`, or four steps for each move if that is more. */
bool lurch_deadlocked(Lookahead *ahead, const LurchState *state, uint64_t effort) {
    Runner *runner = &ahead->runner;
    const LurchModel *model = runner->model;
    uint64_t limit = lurch_effort(runner) + MAX(effort, 4 * (uint64_t)model->moves.count);
    uint64_t fired = runner->run.transitions;
    StateSet seen = {.model = model};
    bool idle = !model->holds(state, model->may_rest);
    runner->capped = runner->asked_host = false;
    for (int next = 0; idle; state = ahead->from) {
        for (int move = -1; idle && (move = lurch_next_move(model, state, move)) >= 0;)
            for (runner->outcomes = 0; idle && lurch_next_outcome(runner, state, move);) {
                idle = runner->ok && !runner->run.acted && lurch_effort(runner) <= limit &&
                       SAME_BYTES(state, runner->state, model->layout.visible, model->layout.step);
                if (idle)
                    lurch_set_add(&seen, runner->state);
            }
        idle = idle && !runner->capped && !model->holds(state, model->finished);
        if (!idle || next == seen.count)
            break;
        model->restore(memcpy(ahead->from, SET_MEMBER(&seen, next++), model->layout.step), true);
    }
    lurch_set_release(&seen);
    ahead->fires = runner->run.transitions > fired;
    runner->guessed = runner->asked_host;
    return idle;
}

/* Returns a livelock of endless sending, STUCK_DEADLOCK or STUCK_NOT. */
int lurch_stuck(Lookahead *ahead, const LurchState *state, uint64_t effort) {
    int fault = ahead->queues ? ahead->runner.model->sends_for_ever(ahead, state) : -1;
    return fault >= 0 ? fault : lurch_deadlocked(ahead, state, effort) ? STUCK_DEADLOCK : STUCK_NOT;
}

static void check_stuck(Walk *walk) {
    int stuck = lurch_stuck(&walk->ahead, walk->runner.state, QUICK_EFFORT);
    if (stuck != STUCK_NOT)
        walk->found(walk, FOUND_STUCK, stuck, 0);
}

/* ---- Cycles. generator/model/liveness.h defines fair runs, and the letters of a step. */

enum { VISITS = 1 << 12 };

void lurch_monitor_init(Monitor *monitor, const LurchModel *model) {
    int actors = model->actors.count, count = model->obligations.count;
    *monitor = (Monitor){.served = NEW(int64_t, actors),
                         NEW(int64_t, actors),
                         0,
                         NEW(bool, actors),
                         NEW(Follower, count),
                         NEW(struct Visit, count ? VISITS : 0)};
    lurch_runner_init(&monitor->runner, model);
    for (int i = 0; i < count; i++)
        monitor->followers[i].in = NEW(uint8_t, model->obligations.items[i].states);
}

/* Finds which of the model's actors are able to move, and returns whether any is. */
bool lurch_monitor_able(Monitor *monitor, const LurchState *state) {
    Runner *runner = &monitor->runner;
    const LurchModel *model = runner->model;
    bool any = false, *able = monitor->able;
    EACH (actor, model->actors)
        any |= *able++ = actor->pending >= 0 && model->holds(state, actor->pending);
    for (int move = -1; (move = lurch_next_move(model, state, move)) >= 0;) {
        const LurchMove *about = &model->moves.items[move];
        bool idles = about->outside;
        while (about->may_idle && !about->outside && lurch_next_outcome(runner, state, move))
            idles |= runner->ok && !runner->fired && runner->state->hash == state->hash;
        any |= monitor->able[about->actor] |= !idles;
    }
    return any;
}

/* `before` and `after` are the letters of the stable states, and the first is -1 at the start. */
void lurch_word_of_step(const LurchObligation *about, int obligation, Path moments, bool fired,
                        int before, int after, Numbers *word) {
    word->count = 0;
    EACH (moment, moments) {
        fired |= moment->choice == LURCH_SERVED && !about->may_wait;
        if (moment->choice == LURCH_MOMENT + obligation)
            PUSH(*word, (int)moment->value);
    }
    if (fired || word->count || (before ^ after) & ~about->unwatched)
        PUSH(*word, after);
}

/* Moves the set of states on. The token, which is one of them, takes a marked edge if it can. */
static void follow(Follower *follower, const LurchObligation *about, int64_t now) {
    EACH (letter, follower->word) {
        const LurchEdge *own = NULL, *other = NULL;
        EACH (edge, about->edges)
            if (follower->in[edge->from] & 1 && (*letter & edge->mask) == edge->value) {
                const LurchEdge **best = edge->from == follower->token ? &own : &other;
                *best = *best || !edge->marks ? *best : edge;
                follower->in[edge->to] |= 2;
            }
        for (int state = 0; state < about->states; state++)
            follower->in[state] >>= 1;
        follower->token = own ? own->to : other ? other->to : -1;
        follower->marks |= own ? own->marks : 0;
        follower->began = own ? follower->began : now;
    }
    if (follower->began == now || follower->marks == about->marks) {
        follower->accepted = follower->round;
        follower->round = now;
        follower->marks = 0;
    }
}

/* Call it after each step of a run, with the move that the runner took. */
void lurch_monitor_see(Monitor *monitor, const Runner *runner, int move) {
    const LurchModel *model = runner->model;
    if (move != START && (!model->moves.items[move].may_idle || runner->fired ||
                          runner->state->hash != monitor->hash))
        monitor->served[model->moves.items[move].actor] = monitor->now;
    EACH (moment, runner->moments)
        if (moment->choice == LURCH_SERVED)
            monitor->served[moment->value] = monitor->now;
    monitor->hash = runner->state->hash;
    monitor->now++;
    lurch_monitor_able(monitor, runner->state);
    for (int actor = 0; actor < model->actors.count; actor++) {
        LurchFairness fairness = model->actors.items[actor].fairness;
        if (monitor->able[actor] ? fairness != LURCH_UNFAIR : fairness == LURCH_WEAK)
            (monitor->able[actor] ? monitor->owed : monitor->served)[actor] = monitor->now;
    }
    for (int i = 0; i < model->obligations.count; i++) {
        const LurchObligation *about = &model->obligations.items[i];
        Follower *follower = &monitor->followers[i];
        int before = follower->letter;
        if (move == START) {
            *(uint8_t *)memset(follower->in, 0, about->states) = 1;
            before = follower->token = -1;
        } else if (about->sink >= 0) {
            follower->in[about->sink] = 0; /* a breach counts once, where it happens */
        }
        follower->letter = model->holds(runner->state, about->letter);
        lurch_word_of_step(about, i, runner->moments, runner->fired, before, follower->letter,
                           &follower->word);
        follow(follower, about, monitor->now);
    }
}

/* Whether a run can stop in this state, as far as the obligation is concerned. */
bool lurch_monitor_halts(Monitor *monitor, const LurchObligation *about, const LurchState *state) {
    return about->may_wait ? lurch_next_move(monitor->runner.model, state, -1) < 0
                           : !lurch_monitor_able(monitor, state);
}

/* Whether the run so far breaks the obligation by stopping, or however it goes on. */
bool lurch_monitor_stops(Monitor *monitor, int obligation, const LurchState *state) {
    const LurchObligation *about = &monitor->runner.model->obligations.items[obligation];
    const uint8_t *in = monitor->followers[obligation].in;
    bool accepts = false;
    for (int at = 0; at < about->states; at++)
        accepts = accepts || (in[at] && monitor->runner.model->holds(state, about->stops[at]));
    return (about->sink >= 0 && in[about->sink]) ||
           (accepts && lurch_monitor_halts(monitor, about, state));
}

/* Whether repeating everything since that time would be fair. */
bool lurch_monitor_fair(const Monitor *monitor, int64_t since) {
    bool fair = since < monitor->now;
    for (int actor = 0; fair && actor < monitor->runner.model->actors.count; actor++)
        fair = monitor->served[actor] >= since || monitor->owed[actor] < since;
    return fair;
}

/* The table holds when each state was first seen with the token where it is. Only a hash is
 * compared, so whoever hears of a lap must still confirm it. */
static void check_cycles(Walk *walk) {
    Monitor *monitor = &walk->monitor;
    const LurchModel *model = walk->runner.model;
    if (walk->skips_cycles || model->obligations.count == 0)
        return;
    lurch_monitor_see(monitor, &walk->runner, walk->move);
    for (int i = 0; i < model->obligations.count; i++) {
        const Follower *follower = &monitor->followers[i];
        uint64_t hash = lurch_mix(lurch_mix(monitor->hash + i) + follower->token);
        struct Visit *visit = &monitor->visits[hash % VISITS];
        if (visit->hash != hash || visit->time < follower->began)
            *visit = (struct Visit){hash, monitor->now};
        if (lurch_monitor_stops(monitor, i, walk->runner.state))
            walk->found(walk, FOUND_CYCLE, model->obligations.items[i].fault, 0);
        else if (visit->time <= follower->accepted && lurch_monitor_fair(monitor, visit->time))
            walk->found(walk, FOUND_CYCLE, model->obligations.items[i].fault,
                        monitor->now - visit->time);
    }
}

/* ---- Traces, in the format that `lurch replay` reads. */

const char *lurch_value_text(const LurchChoice *choice, int64_t value, char number[static 24]) {
    snprintf(number, 24, "%lld", (long long)value + choice->offset);
    return choice->labels ? choice->labels[value] : number;
}

static bool is_a(const LurchModel *model, Pick pick, LurchChoiceKind kind) {
    return pick.choice >= 0 && CHOICE(model, pick)->kind == kind;
}

/* Prints the lines of the step just taken, whose choices must be all that runner->made holds.
 * `deadline` is the model's from before the step. Returns the milliseconds that passed. */
double lurch_print_step(FILE *out, const Runner *runner, int move, int64_t deadline) {
    const LurchModel *model = runner->model;
    LurchMove about = move == START ? (LurchMove){0} : model->moves.items[move];
    int64_t passed = about.kind == LURCH_MOVE_TIMER ? deadline : 0;
    if (about.kind == LURCH_MOVE_WAIT || about.kind == LURCH_MOVE_PASS)
        passed = deadline - model->deadline(runner->state);
    const char *gap = " ", *race = "";
    EACH (pick, runner->made)
        race = about.line && is_a(model, *pick, LURCH_CHOICE_RACE) ? "@race\n" : race;
    if (passed > 0) {
        fprintf(out, "%s+%.15g\n", race, (double)passed / model->time_scale);
    } else if (about.line) {
        fprintf(out, "%s%s", race, about.line);
        EACH (pick, runner->made)
            if (is_a(model, *pick, LURCH_CHOICE_FIELD)) {
                fprintf(out, "%s%s%s", gap, CHOICE(model, *pick)->name, VALUE_TEXT(model, *pick));
                gap = "";
            }
        fprintf(out, "%s%s\n", *about.payload_end ? gap : "", about.payload_end);
    }
    EACH (pick, runner->made)
        if (is_a(model, *pick, LURCH_CHOICE_GUESS) || is_a(model, *pick, LURCH_CHOICE_DETAIL))
            fprintf(out, "@%s %s = %s\n",
                    is_a(model, *pick, LURCH_CHOICE_GUESS) ? "guess" : "choose",
                    CHOICE(model, *pick)->name, VALUE_TEXT(model, *pick));
    return (double)passed / model->time_scale;
}
