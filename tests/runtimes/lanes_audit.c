/* A stand-in for lurch_main, which audits a checker's lanes if its first option is --audit.
 *
 * It writes down every path of a batch, takes each again with the scalar code, and requires the
 * same states, faults, counts and coverage. Then it reports on lanes with no scalar walk beside
 * them. Compile the checker with -Dlurch_main=audit_main. */
#include "explain/explain.h"
#include "lanes/batch.h"
#include "lanes/worker.h"

enum { AUDITED_PATHS = 400, AUDITED_DEPTH = 24 };

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "audit: not %s\n", #condition), exit(3)))

typedef struct {
    Batch batch;
    Trial trial;
    LurchState *state;
    struct LurchRecorder recorder;
    int lane;
    uint8_t *met; /* the faults of the path in hand */
    uint64_t paths;
    uint64_t given_up; /* paths on which the two engines have gone different distances */
} Audit;

static bool lane_is_in(const Audit *audit, int plane) {
    return lurch_has_lane(&audit->batch.core->planes[plane], audit->lane);
}

static bool lane_was_given_up(const Audit *audit) {
    return lane_is_in(audit, LURCH_PLANE_UNSETTLED) || lane_is_in(audit, LURCH_PLANE_OUTGROWN);
}

static void path_retake(Audit *audit) {
    Runner *runner = &audit->trial.runner;
    Path path = audit->recorder.paths[audit->lane];
    uint64_t steps = runner->steps;
    memset(runner->run.met, 0, (size_t)runner->model->faults.count);
    int next = lurch_trial_script(&audit->trial, path, 0);
    lurch_step(runner, START);
    while (next < path.count) {
        int move = (int)path.items[next].value;
        REQUIRE(runner->ok && lurch_enabled(runner->model, runner->state, move));
        next = lurch_trial_script(&audit->trial, path, next + 1);
        lurch_step(runner, move);
    }
    REQUIRE(runner->steps - steps <= AUDITED_DEPTH);
    REQUIRE(!runner->ok || lane_was_given_up(audit) || runner->steps - steps == AUDITED_DEPTH ||
            lurch_next_move(runner->model, runner->state, -1) < 0);
    for (int at = 0; at < path.count; at++)
        REQUIRE(at < runner->made.count && runner->made.items[at].choice == path.items[at].choice &&
                runner->made.items[at].value == path.items[at].value);
}

static void path_audit(Audit *audit) {
    const Runner *runner = &audit->trial.runner;
    const LurchModel *model = runner->model;
    audit->paths++;
    path_retake(audit);
    if (lane_was_given_up(audit)) {
        for (int fault = 0; fault < model->faults.count; fault++)
            REQUIRE(!audit->met[fault] || runner->run.met[fault]);
        audit->given_up++;
        return;
    }
    lurch_batch_extract(&audit->batch, audit->lane, audit->state);
    REQUIRE(SAME_BYTES(audit->state, runner->state, model->layout.hidden, model->layout.step));
    REQUIRE(runner->made.count == audit->recorder.paths[audit->lane].count);
    REQUIRE(runner->ok == lurch_has_lane(&audit->batch.ended, audit->lane));
    REQUIRE(runner->guessed == lane_is_in(audit, LURCH_PLANE_GUESSED));
    REQUIRE(memcmp(runner->run.met, audit->met, (size_t)model->faults.count) == 0);
}

static void lane_audit(Audit *audit, BatchPlan plan) {
    const LurchModel *model = audit->trial.runner.model;
    LurchPlane own = {0};
    own[audit->lane / 64] = UINT64_C(1) << audit->lane % 64;
    audit->recorder.wanted.count = 0;
    for (uint64_t refill = 0; refill < plan.paths; refill++)
        PUSH(audit->recorder.wanted, own);
    lurch_batch_begin(&audit->batch, plan, &audit->recorder);
    while (lurch_batch_run(&audit->batch, UINT64_MAX)) {
        bool stopped = lurch_has_lane(&audit->batch.ended, audit->lane) || lane_was_given_up(audit);
        for (int fault = 0; fault < model->faults.count; fault++)
            if (lane_is_in(audit, model->lanes->code->first_fault + fault)) {
                audit->met[fault] = 1;
                stopped |= lurch_rule_ends_path(model->faults.items[fault].rule);
            }
        if (stopped) {
            path_audit(audit);
            memset(audit->met, 0, (size_t)model->faults.count);
        }
    }
}

static void batch_audit(const LurchModel *model) {
    Audit *audit = NEW(Audit, 1);
    const Batch *batch = &audit->batch;
    lurch_batch_init(&audit->batch, model);
    lurch_trial_init(&audit->trial, model);
    audit->state = NEW_STATE(model);
    audit->met = NEW(uint8_t, model->faults.count);
    BatchPlan plan = {1, AUDITED_PATHS, AUDITED_DEPTH, .exact = true};
    for (; audit->lane < LURCH_LANES; audit->lane++)
        lane_audit(audit, plan);
    lurch_batch_begin(&audit->batch, plan, NULL);
    while (lurch_batch_run(&audit->batch, UINT64_MAX))
        continue;
    lurch_batch_end(&audit->batch);
    REQUIRE(audit->paths == AUDITED_PATHS && batch->paths == AUDITED_PATHS);
    REQUIRE(audit->trial.runner.steps == batch->steps);
    uint8_t *covered = NEW(uint8_t, LURCH_COVERAGE(model));
    EACH (witness, model->lanes->code->witnesses)
        covered[witness->place] |= LURCH_ANY(batch->core->planes[witness->plane]);
    size_t size = (size_t)(audit->trial.runner.run.met - audit->trial.runner.run.entered);
    REQUIRE(audit->given_up || audit->trial.runner.run.transitions == batch->core->transitions);
    REQUIRE(audit->given_up || memcmp(covered, audit->trial.runner.run.entered, size) == 0);
    if (audit->given_up)
        fprintf(stderr, "audit: %ju paths were given up\n", (uintmax_t)audit->given_up);
}

static void lanes_search(Search *search) {
    Walker *walker = lurch_walker_new(search->model);
    Plan plan = search->plan;
    plan.batch_paths = BATCH_PATHS / 4;
    for (; search->batches * plan.batch_paths < search->options.paths; search->batches++) {
        lurch_lanes_walk(walker, &plan, search->batches);
        EACH (suspect, walker->results.suspects)
            REQUIRE(lurch_findings_offer(&search->findings, suspect->cause, suspect->path, true,
                                         TRIAL_EFFORT));
        walker->results.suspects.count = 0;
    }
    lurch_results_merge(&search->total, &walker->results);
    lurch_search_list_cuts(search);
}

int audit_main(const LurchModel *model, int argc, char **argv) {
    if (argc < 2 || strcmp(argv[1], "--audit") != 0)
        return lurch_main(model, argc, argv);
    Options options;
    REQUIRE(!lurch_options_parse(&options, argc - 1, argv + 1));
    model = lurch_chart_index(model);
    batch_audit(model);
    Search *search = lurch_search_new(model, options);
    lanes_search(search);
    Report report = lurch_explain(search, NULL, NULL);
    REQUIRE(lurch_report_json(&report, options.json) == 0);
    lurch_release_all();
    return EXIT_SUCCESS;
}
