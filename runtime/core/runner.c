#include "core/runner.h"

enum { MOST_MICROSTEPS = 100000, MOST_OUTCOMES = 1 << 20 };

void lurch_runner_init(Runner *runner, const LurchModel *model) {
    *runner = (Runner){.run.model = model, .model = model, .timer = -1, .pass = -1};
    runner->state = lurch_allocate(model->layout.size);
    runner->settling = lurch_allocate(model->layout.size);
    runner->coverage = (size_t)model->states.count + model->transitions.count +
                       model->claims.count + model->faults.count;
    runner->run.entered = lurch_allocate(runner->coverage);
    runner->run.fired = runner->run.entered + model->states.count;
    runner->run.reached = runner->run.fired + model->transitions.count;
    runner->met = runner->run.reached + model->claims.count;
    /* Guesses in a loop multiply a step's outcomes, so with them a repeat must be seen early. */
    runner->run.quick_microsteps = QUICK_MICROSTEPS;
    EACH (choice, model->choices)
        runner->run.quick_microsteps *= choice->kind != LURCH_CHOICE_GUESS;
    for (int move = 0; move < model->moves.count; move++) {
        LurchMoveKind kind = model->moves.items[move].kind;
        if (kind == LURCH_MOVE_TAKE)
            PUSH(runner->takes, move);
        runner->timer = kind == LURCH_MOVE_TIMER ? move : runner->timer;
        runner->pass = kind == LURCH_MOVE_PASS ? move : runner->pass;
    }
}

bool lurch_runner_step(Runner *runner, int move) {
    LurchRun *run = &runner->run;
    run->fault_count = 0;
    run->acted = run->self_sent = false;
    if (move == START) {
        memset(runner->state, 0, runner->model->layout.size);
        return runner->ok = runner->model->start(run, runner->state);
    }
    if (run->tape)
        PUSH(run->tape->made, (Pick){PICK_MOVE, move});
    runner->steps++;
    return runner->ok = runner->model->step(run, runner->state, move);
}

int lurch_runner_script(Runner *runner, Path path, int first) {
    struct LurchTape *tape = runner->run.tape = &runner->tape;
    tape->mode = TAPE_SCRIPT;
    tape->script.count = tape->first_unused = 0;
    for (; first < path.count && path.items[first].choice >= 0; first++)
        PUSH(tape->script, path.items[first]);
    return first;
}

/* Counts through the sequences of choices, like an odometer whose wheels appear as they turn. */
bool lurch_runner_fan(Runner *runner, const LurchState *from, int move) {
    struct LurchTape *tape = runner->run.tape = &runner->tape;
    Fork *forks = tape->forks.items;
    int turning = tape->fanned ? tape->forks.count : 0;
    while (turning > 0 && ++forks[turning - 1].taken == forks[turning - 1].count)
        turning--;
    if (tape->fanned && (turning == 0 || tape->fanned == MOST_OUTCOMES)) {
        runner->capped |= turning > 0;
        tape->fanned = 0;
        return false;
    }
    tape->fanned++;
    tape->mode = TAPE_FAN;
    tape->forks.count = turning;
    tape->made.count = tape->next_fork = 0;
    runner->guessed = false;
    memcpy(runner->state, from, runner->model->layout.size);
    lurch_runner_step(runner, move);
    return true;
}

/* Where `value` comes among the options, or -1. With no list, they are 0..count-1. */
static int64_t rank_of(int64_t value, const int *options, int64_t count) {
    for (int64_t rank = 0; options && rank < count; rank++)
        if (options[rank] == value)
            return rank;
    return !options && value >= 0 && value < count ? value : -1;
}

static int64_t scripted_rank(LurchRun *run, int choice, const int *options, int64_t count) {
    struct LurchTape *tape = run->tape;
    Pick *picks = tape->script.items;
    int64_t rank = -1;
    for (int i = tape->first_unused; i < tape->script.count && rank < 0; i++)
        if (picks[i].choice == choice && (rank = rank_of(picks[i].value, options, count)) >= 0)
            picks[i].choice = PICK_USED;
    while (tape->first_unused < tape->script.count && picks[tape->first_unused].choice == PICK_USED)
        tape->first_unused++;
    if (rank < 0)
        rank = rank_of(run->model->choices.items[choice].usual, options, count);
    return MAX(rank, 0);
}

static int64_t choose(LurchRun *run, int choice, const int *options, int64_t count) {
    struct LurchTape *tape = run->tape;
    int64_t rank;
    if (!tape || tape->mode == TAPE_RANDOM) {
        uint64_t random = lurch_random(&run->random);
        rank = count >> 16 ? (int64_t)(random % count) : lurch_below(random, count);
    } else if (tape->mode == TAPE_SCRIPT) {
        rank = scripted_rank(run, choice, options, count);
    } else {
        if (tape->next_fork == tape->forks.count)
            PUSH(tape->forks, (Fork){0, count});
        rank = tape->forks.items[tape->next_fork++].taken;
    }
    int64_t value = options ? options[rank] : rank;
    ((Runner *)run)->guessed |= run->model->choices.items[choice].guessed;
    if (tape)
        PUSH(tape->made, (Pick){choice, value});
    return value;
}

int64_t lurch_choose(LurchRun *run, int choice, int64_t count) {
    Runner *runner = (Runner *)run;
    if (!runner->in_settle || !run->model->choices.items[choice].guessed)
        return choose(run, choice, NULL, count);
    EACH (held, runner->held)
        if (held->choice == choice)
            return runner->steady ? held->value : (held->value = choose(run, choice, NULL, count));
    int64_t value = choose(run, choice, NULL, count);
    PUSH(runner->held, (Pick){choice, value});
    return value;
}

int lurch_choose_among(LurchRun *run, int choice, const int *options, int count) {
    return (int)choose(run, choice, options, count);
}

/* When the list is full its last entry gives way, so a fault that ends the path is never lost. */
void lurch_fault(LurchRun *run, int fault) {
    if (fault < run->model->faults.count)
        ((Runner *)run)->met[fault] = 1;
    for (int i = 0; i < run->fault_count; i++)
        if (run->faults[i] == fault)
            return;
    run->fault_count += run->fault_count < LURCH_STEP_FAULTS;
    run->faults[run->fault_count - 1] = fault;
}

void lurch_log_add(LurchRun *run, LurchNote note, int subject) {
    PUSH(run->log->notes, (Note){note, subject});
}

int lurch_runner_livelock(Runner *runner, int first) {
    runner->lap.count = 0;
    for (int i = first; i < runner->log.notes.count; i++)
        if (runner->log.notes.items[i].note == LURCH_FIRED)
            PUSH(runner->lap, runner->log.notes.items[i].subject);
    lurch_numbers_tidy(&runner->lap);
    return runner->model->faults.count + (runner->lap.count ? 1 + runner->lap.items[0] : 0);
}

/* Whether the step has been in this state before, going by the hashes of its first ones. */
static bool settling_recurs(Runner *runner, const LurchState *state, int count) {
    const LurchLayout *layout = &runner->model->layout;
    uint64_t hash = state->hash, word;
    if (count > QUICK_MICROSTEPS || runner->steady || runner->run.quick_microsteps)
        return false;
    for (size_t at = layout->step; at < layout->scratch; at += sizeof word) {
        word = 0;
        memcpy(&word, (const char *)state + at, MIN(sizeof word, layout->scratch - at));
        hash = lurch_mix(hash + word);
    }
    runner->visited[count - 1] = hash;
    for (int i = 0; i < count - 1; i++)
        if (runner->visited[i] == hash)
            return true;
    return false;
}

/* Brent's method: compare each state with one that is kept, and keep another at each power of 2.
 * A lap that goes round only while the host keeps changing its mind is no livelock. So after one
 * repeat, from which nothing new can follow anyway, the guesses stay as they are. */
bool lurch_settle(LurchRun *run, LurchState *state) {
    Runner *runner = (Runner *)run;
    const LurchModel *model = run->model;
    const LurchLayout *layout = &model->layout;
    struct LurchLog *callers_log = run->log;
    run->log = &runner->log;
    runner->held.count = 0;
    runner->in_settle = true;
    runner->steady = false;
    bool ok = true;
    for (int count = 1, lap_start = 0; ok && !model->stable(state); count++) {
        if ((count & (count - 1)) == 0) {
            memcpy(runner->settling, state, layout->scratch);
            lap_start = runner->log.notes.count = callers_log ? runner->log.notes.count : 0;
        }
        ok = model->microstep(run, state);
        bool repeats = lurch_identical(model, state, runner->settling) &&
                       lurch_same(state, runner->settling, layout->step, layout->scratch);
        if ((repeats || settling_recurs(runner, state, count)) && runner->held.count &&
            !runner->steady) {
            runner->steady = true;
            count = 0;
        } else if (ok && (repeats || count == MOST_MICROSTEPS) && !model->stable(state)) {
            lurch_fault(run, lurch_runner_livelock(runner, lap_start));
            ok = false;
        }
    }
    run->log = callers_log;
    runner->in_settle = false;
    return ok;
}

double lurch_value(const LurchModel *model, const LurchState *state, int variable, int element) {
    const void *at = (const char *)state + model->variables.items[variable].offset;
    switch (model->variables.items[variable].type) {
    case LURCH_U8: return ((const uint8_t *)at)[element];
    case LURCH_I8: return ((const int8_t *)at)[element];
    case LURCH_I16: return ((const int16_t *)at)[element];
    case LURCH_I32: return ((const int32_t *)at)[element];
    case LURCH_I64: return (double)((const int64_t *)at)[element];
    default: return ((const double *)at)[element];
    }
}

bool lurch_active(const LurchModel *model, const LurchState *state, int chart_state) {
    const LurchChartState *about = &model->states.items[chart_state];
    return about->variable >= 0 && lurch_value(model, state, about->variable, 0) == about->value;
}
