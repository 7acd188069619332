#include "search/replay.h"

#include "search/beyond.h"
#include "support/clock.h"

#include <errno.h>
#include <inttypes.h>

enum { PICK_WAIT = PICK_USED - 1, PICK_RACE = PICK_WAIT - 1, MOST_TIMERS = 1000000 };

typedef struct {
    Search *search;
    Trial *trial;
    Runner *runner;
    Path script;
    Numbers lines; /* in the user's trace, for each pick of the script */
    int next;      /* the first pick that is not yet taken up */
    bool halted;   /* a livelock or a bound keeps the trace from going on */
    Replayed result;
    int told; /* how much of the path is worth telling, once it is halted */
} Replay;

static bool parse_line(const LurchModel *model, const char *text, int *line, Pick *pick) {
    char word[8];
    int64_t first = 0, second = 0;
    /* NOLINTNEXTLINE(cert-err34-c): lurch wrote these numbers, and their ranges are checked. */
    int fields = sscanf(text, "%d %7s %" SCNd64 " %" SCNd64, line, word, &first, &second);
    if (fields == 4 && strcmp(word, "choice") == 0 && first >= 0 && first < model->choices.count)
        *pick = (Pick){(int)first, second};
    else if (fields == 3 && strcmp(word, "move") == 0 && first >= 0 && first < model->moves.count)
        *pick = (Pick){PICK_MOVE, first};
    else if (fields == 3 && strcmp(word, "wait") == 0 && first >= 0)
        *pick = (Pick){PICK_WAIT, first};
    else if (fields == 2 && strcmp(word, "lap") == 0)
        *pick = (Pick){PICK_LAP, 0};
    else if (fields == 2 && strcmp(word, "race") == 0)
        *pick = (Pick){PICK_RACE, 0};
    else
        return false;
    return true;
}

static bool read_lines(Replay *replay, FILE *file) {
    char text[128];
    for (int line = 0; fgets(text, sizeof text, file);) {
        Pick pick;
        if (!parse_line(replay->search->model, text, &line, &pick))
            return false;
        PUSH(replay->script, pick);
        PUSH(replay->lines, line);
    }
    return true;
}

static bool read_script(Replay *replay, const char *name) {
    FILE *file = strcmp(name, "-") == 0 ? stdin : fopen(name, "r");
    bool parsed = file && read_lines(replay, file), read = file && !ferror(file);
    if (!read)
        replay->result.complaint =
            lurch_format("lurch: error: cannot read %s: %s", name, strerror(errno));
    else if (!parsed)
        replay->result.complaint = lurch_format("%s:%d: error: not a line of a replay script", name,
                                                replay->lines.count + 1);
    if (file && file != stdin)
        fclose(file);
    return read && parsed;
}

static void step(Replay *replay, int move) {
    lurch_trial_step(replay->trial, move);
    replay->halted = !replay->trial->sound;
    replay->told = replay->runner->made.count;
}

/* Whether the trace itself says what the queues do next, or has just closed its lap. */
static bool is_spelt_out(const Replay *replay) {
    for (int i = replay->next; i < replay->script.count; i++) {
        Pick pick = replay->script.items[i];
        if (pick.choice == PICK_WAIT || pick.choice == PICK_RACE)
            return pick.choice == PICK_RACE;
        if (pick.choice == PICK_MOVE)
            return pick.value == replay->search->model->index->timer ||
                   replay->search->model->moves.items[pick.value].kind == LURCH_MOVE_TAKE;
    }
    return lurch_trial_lap_closed(replay->trial);
}

static void drain(Replay *replay) {
    Runner *runner = replay->runner;
    Trial *trial = replay->trial;
    uint64_t limit = lurch_effort(runner) + 2 * (uint64_t)DRAIN_EFFORT;
    int began = runner->made.count;
    for (int move = -1; !replay->halted && (move = lurch_drain_move(runner, move)) >= 0;) {
        step(replay, move);
        if (!replay->halted && lurch_effort(runner) > limit) {
            int known = trial->shown.count;
            lurch_trial_end(trial, THOROUGH_EFFORT);
            for (int i = known; i < trial->shown.count; i++)
                trial->shown.items[i].length = began;
            replay->halted = true;
            replay->told = began;
        }
    }
}

static void pass_time(Replay *replay, int64_t left) {
    Runner *runner = replay->runner;
    const LurchModel *model = runner->model;
    for (int timers = 0; left > 0 && !replay->halted; timers++) {
        int64_t deadline = model->deadline(runner->state);
        if (deadline > left && model->index->pass >= 0) {
            for (int choice = 0; choice < model->choices.count; choice++)
                if (model->choices.items[choice].kind == LURCH_CHOICE_TIME)
                    PUSH(replay->trial->script, (Pick){choice, left});
            step(replay, model->index->pass);
        }
        if (deadline > left || !lurch_enabled(model, runner->state, model->index->timer))
            return;
        left -= deadline;
        step(replay, model->index->timer);
        if (left > 0)
            drain(replay);
        replay->halted |= timers == MOST_TIMERS || lurch_interrupted();
    }
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void list_states(Replay *replay, int times) {
    const LurchModel *model = replay->search->model;
    Numbers active = lurch_active_atoms(model, replay->runner->state);
    Strings names = {0};
    EACH (state, active)
        PUSH(names, lurch_state_name(model, *state));
    SORT(names, compare_names);
    const char *line = lurch_concatenate(names, " ");
    for (; times > 0; times--)
        PUSH(replay->result.states, line);
    lurch_release(active.items);
    lurch_release(names.items);
}

/* Runs one pick with the choices that follow it. A move of START is at no line. */
static bool run_line(Replay *replay, Pick pick, int line) {
    const LurchModel *model = replay->search->model;
    int move = (int)pick.value, lines = 1;
    int end = lurch_trial_script(replay->trial, replay->script, replay->next);
    for (int last = line; replay->next < MIN(end, replay->lines.count);
         last = replay->lines.items[replay->next++])
        lines += replay->lines.items[replay->next] != last;
    if (pick.choice == PICK_LAP) {
        lurch_trial_lap(replay->trial);
    } else if (pick.choice == PICK_WAIT) {
        drain(replay);
        pass_time(replay, pick.value);
    } else if (pick.choice == PICK_RACE) {
        /* The next line does the racing. */
    } else if (move == START || model->moves.items[move].kind == LURCH_MOVE_INPUT ||
               model->moves.items[move].replay_only ||
               lurch_enabled(model, replay->runner->state, move)) {
        step(replay, move);
    } else {
        const char *text = model->moves.items[move].line;
        replay->result.complaint =
            lurch_format("%s:%d:1: error: '%s' cannot happen here\n  %s\n  ^",
                         replay->search->options.trace_name, line, text, text);
        return false;
    }
    if (pick.choice != PICK_RACE && !is_spelt_out(replay))
        drain(replay);
    if (replay->search->options.states && !replay->halted)
        list_states(replay, lines);
    return true;
}

static void keep_results(const Replay *replay) {
    Search *search = replay->search;
    const Runner *runner = replay->runner;
    Path path = {0};
    lurch_path_append(&path, runner->made, 0, runner->made.count);
    EACH (shown, replay->trial->shown) {
        path.count = shown->length;
        lurch_findings_add(&search->findings, shown->cause, path, false);
    }
    memcpy(search->runner.run.entered, runner->run.entered, LURCH_COVERAGE(search->model));
    search->total.counts = (Counts){1, 0, runner->steps, runner->run.transitions, 0};
    path.count = replay->told;
    search->replayed = path;
    lurch_search_list_cuts(search);
}

static bool run_script(Replay *replay) {
    bool possible = run_line(replay, (Pick){PICK_MOVE, START}, -1);
    while (possible && replay->next < replay->script.count && !replay->halted) {
        int at = replay->next++;
        possible = run_line(replay, replay->script.items[at], replay->lines.items[at]);
    }
    return possible;
}

Replayed lurch_replay(Search *search) {
    Trial *trial = &search->findings.trial;
    Replay replay = {search, trial, .runner = &trial->runner};
    /* A step that does nothing is no move, even where an invariant is still broken after it. */
    trial->monitor.runner.model = lurch_lenient_model(search->model);
    replay.runner->shows = true;
    replay.result.refused = !read_script(&replay, search->options.script) || !run_script(&replay);
    replay.runner->shows = false;
    if (replay.result.refused)
        return replay.result;
    if (!replay.halted)
        lurch_trial_end(trial, THOROUGH_EFFORT);
    else if (replay.next < replay.script.count || trial->sound)
        replay.result.complaint = lurch_format(
            "%s:%d: note: the replay cannot go on after this line", search->options.trace_name,
            replay.next ? replay.lines.items[replay.next - 1] : 0);
    keep_results(&replay);
    return replay.result;
}
