#include "core/runner.h"

enum { MOST_OUTCOMES = 1 << 20 };

void lurch_path_append(Path *path, Path from, int first, int end) {
    for (int i = first; i < end; i++)
        PUSH(*path, from.items[i]);
}

void lurch_runner_init(Runner *runner, const LurchModel *model) {
    *runner = (Runner){.run.model = model, .model = model};
    runner->state = lurch_allocate(model->layout.size);
    runner->settling = lurch_allocate(model->layout.size);
    runner->coverage = (size_t)model->states.count + model->transitions.count +
                       model->claims.count + model->faults.count;
    runner->run.entered = lurch_allocate(runner->coverage);
    runner->run.fired = runner->run.entered + model->states.count;
    runner->run.reached = runner->run.fired + model->transitions.count;
    runner->met = runner->run.reached + model->claims.count;
    /* Guesses in a loop multiply a step's outcomes, so with them a repeat must be seen early. */
    runner->run.quick_microsteps = model->index->guesses ? 0 : QUICK_MICROSTEPS;
    runner->faults = lurch_set_new(model->faults.count + 1 + model->transitions.count);
    runner->held = lurch_set_new(model->choices.count);
    runner->held_values = NEW(int64_t, model->choices.count);
}

bool lurch_runner_step(Runner *runner, int move) {
    LurchRun *run = &runner->run;
    runner->faults.count = 0;
    run->acted = run->self_sent = false;
    uint64_t transitions = run->transitions;
    if (move == START) {
        memset(runner->state, 0, runner->model->layout.size);
        runner->ok = runner->model->start(run, runner->state);
    } else {
        if (run->tape)
            PUSH(run->tape->made, (Pick){PICK_MOVE, move});
        runner->steps++;
        runner->ok = runner->model->step(run, runner->state, move);
    }
    runner->fired = run->transitions != transitions;
    return runner->ok;
}

int lurch_runner_any_move(Runner *runner) {
    return lurch_pick(lurch_moves(runner->model, runner->state),
                      (runner->model->moves.count + 63) / 64, lurch_random(&runner->run.random));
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
    bool guessed = run->model->choices.items[choice].guessed;
    runner->guesses += guessed;
    if (!runner->in_settle || !guessed)
        return choose(run, choice, NULL, count);
    if (lurch_set_add(&runner->held, choice) || !runner->steady)
        runner->held_values[choice] = choose(run, choice, NULL, count);
    return runner->held_values[choice];
}

int lurch_choose_among(LurchRun *run, int choice, const int *options, int count) {
    return (int)choose(run, choice, options, count);
}

void lurch_fault(LurchRun *run, int fault) {
    Runner *runner = (Runner *)run;
    if (fault < run->model->faults.count)
        runner->met[fault] = 1;
    lurch_set_add(&runner->faults, fault);
}

void lurch_log_add(LurchRun *run, LurchNote note, int subject) {
    PUSH(run->log->notes, (Note){note, subject});
}
