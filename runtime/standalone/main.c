/* The command line and the report of a standalone checker. Each paragraph that it prints is a trace
 * for `lurch replay`, with what it shows in a comment. */
#include "findings/severity.h"

/* Generated: the source of each transition; the condition that some active state has a way out,
 * which tells a deadlock from a sink; and a hash of the active states. */
extern const int model_sources[], model_way_out;
uint64_t model_configuration(const LurchState *head);

/* The shortest path so far to a finding. All deadlocks count as one. */
typedef struct {
    LurchFault about;
    int subject;
    bool error;
    uint64_t seed, steps, lap;
} Witness;

static LIST(Witness) witnesses;
static Runner scribe;
static uint64_t idle_start; /* the configuration in which the chart starts idle, or 0 */

void *lurch_resize(void *block, size_t size) {
    if ((block = block ? realloc(block, size) : calloc(1, MAX(size, 1))))
        return block;
    fputs("error: out of memory\n", stderr);
    exit(3);
}

void lurch_release(void *block) {
    free(block);
}

/* Takes the path again, and prints it if there is an `out`. False if its lap does not close. */
static bool retake(Witness witness, FILE *out) {
    LurchState *lap_start = NEW_STATE(scribe.model);
    scribe.run.random = witness.seed;
    for (uint64_t step = 0; step <= witness.steps; step++) {
        int move = step ? lurch_any_move(&scribe) : START;
        int64_t deadline = scribe.model->deadline(scribe.state);
        scribe.made.count = 0;
        lurch_step(&scribe, move);
        if (out)
            lurch_print_step(out, &scribe, move, deadline);
        if (out && witness.lap && step + witness.lap == witness.steps)
            fputs("@lap\n", out);
        if (step + witness.lap == witness.steps)
            memcpy(lap_start, scribe.state, scribe.model->layout.size);
    }
    bool closes = IDENTICAL(scribe.model, lap_start, scribe.state);
    lurch_release(lap_start);
    return closes;
}

static LurchFault describe(const LurchModel *model, int subject, LurchState *state) {
    int lap = subject - model->faults.count;
    if (subject == STUCK_DEADLOCK)
        return (LurchFault){model->holds(state, model_way_out) ? LURCH_DEADLOCK : LURCH_SINK,
                            model->at, "the chart is stuck", .state = -1};
    return lap < 0 ? model->faults.items[subject]
                   : (LurchFault){LURCH_LIVELOCK, model->at, "the chart never comes to rest",
                                  .state = lap ? model_sources[lap - 1] : -1};
}

static void keep(Walk *walk, Check check, int subject, int64_t lap) {
    const LurchModel *model = walk->runner.model;
    LurchState *state = walk->runner.state;
    LurchFault about = describe(model, subject, state);
    bool sends = check == FOUND_STUCK && subject != STUCK_DEADLOCK;
    if (about.rule == LURCH_CUT ||
        (model->ignoring &&
         model->ignoring(about.rule, about.state, sends ? NULL : state, about.event) >= 0))
        return;
    bool guessed = walk->runner.guessed || (check == FOUND_STUCK && walk->ahead.runner.guessed);
    bool idle = about.rule == LURCH_DEADLOCK && model_configuration(state) == idle_start;
    bool error = about.rule < LURCH_SINK && !lurch_excuse(model, about.rule, guessed, idle);
    Witness fresh = {about, subject, error, walk->seed, walk->steps, lap};
    EACH (known, witnesses)
        if (known->about.rule == about.rule && known->subject == subject) {
            bool better = known->error == error ? fresh.steps < known->steps : error;
            *known = better && retake(fresh, NULL) ? fresh : *known;
            return;
        }
    if (retake(fresh, NULL))
        PUSH(witnesses, fresh);
}

int lurch_main(const LurchModel *model, int argc, char **argv) {
    static const char *const names[] = {"--paths", "--depth", "--seed"};
    unsigned long long values[] = {1000, 1000, 1};
    for (int i = 1; i < argc; i++) {
        size_t option = 0, length = strcspn(argv[i], "=");
        while (option < 3 &&
               (strncmp(argv[i], names[option], length) != 0 || names[option][length]))
            option++;
        char *end, *text = argv[i][length] ? argv[i] + length + 1 : i + 1 < argc ? argv[++i] : "";
        unsigned long long value = strtoull(text, &end, 10);
        if (option == 3 || *text < '0' || *text > '9' || *end || value == UINT64_MAX ||
            (!value && option < 2)) {
            fprintf(stderr, "usage: %s [--paths N] [--depth N] [--seed N]\n", argv[0]);
            return 2;
        }
        values[option] = value;
    }
    static Walk walk = {.found = keep};
    walk.depth = values[1];
    lurch_runner_init(&walk.runner, model);
    lurch_lookahead_init(&walk.ahead, model);
    lurch_monitor_init(&walk.monitor, model);
    lurch_runner_init(&scribe, model);
    idle_start = lurch_starts_idle(&scribe, &walk.ahead) ? model_configuration(scribe.state) : 0;
    scribe.chooser = lurch_choose_at_random;
    lurch_walk_paths(&walk, values[2], values[0]);
    int errors = 0;
    EACH (witness, witnesses) {
        LurchPlace at = witness->about.at.file ? witness->about.at : model->at;
        printf("# %s:%d: %s[%s]: %s\n", at.file, at.line, witness->error ? "error" : "warning",
               lurch_rule_name(witness->about.rule), witness->about.message);
        retake(*witness, stdout);
        putchar('\n');
        errors += witness->error;
    }
    printf("# errors: %d, in %llu random paths, which are no proof\n", errors, values[0]);
    return fflush(stdout) != 0 || ferror(stdout) ? 3 : errors > 0;
}
