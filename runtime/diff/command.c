/* A checker for `lurch diff`, from its command line to its exit status. It searches the product of
 * the two charts breadth first, and if that is too large, goes on with random runs. */
#include "diff/account.h"
#include "diff/moments.h"
#include "diff/wander.h"
#include "search/options.h"
#include "support/clock.h"

#include <errno.h>

enum { USUAL_EFFORT = 16000000, USUAL_DEPTH = 1000 };

typedef struct {
    const LurchPair *pair;
    int argc;
    char **argv;
    int status;
} Command;

/* Under `auto`, the proof and the walks each have half of the budget. */
static Budget budget_make(const Lockstep *lockstep, Options options, bool is_capped) {
    double seconds = options.mode == MODE_AUTO ? options.seconds / 2 : options.seconds;
    return (Budget){is_capped && seconds == 0 ? lurch_lockstep_effort(lockstep) + USUAL_EFFORT
                                              : UINT64_MAX,
                    seconds > 0 ? lurch_now() + seconds : 0};
}

static const char *plural(uint64_t count, const char *noun) {
    return lurch_format("%ju %s%s", (uintmax_t)count, noun, count == 1 ? "" : "s");
}

static Strings summary_of(const Account *account, const Product *product, uint64_t depth) {
    Strings words = {0};
    const char *pairs = lurch_format("%s of states", plural(account->states, "pair"));
    if (account->difference) {
        PUSH(words, lurch_format("the charts differ after %s%s",
                                 plural(account->difference->steps.count - 1, "step"),
                                 account->difference->shortest ? "" : ", and perhaps sooner"));
    } else if (account->exact) {
        PUSH(words, lurch_format("exact: the charts behave the same on every run (%s)", pairs));
    } else if (account->complete) {
        PUSH(words,
             lurch_format("complete: no difference was found (%s), but this is not exact", pairs));
    } else {
        PUSH(words, "open: no difference was found, but not every run was compared");
        if (product->depth >= 0)
            PUSH(words, lurch_format("compared: all runs of up to %s (%s)",
                                     plural(product->depth, "step"), pairs));
        if (account->paths)
            PUSH(words, lurch_format("compared: %s of up to %s",
                                     plural(account->paths, "random run"), plural(depth, "step")));
        if (!account->interrupted)
            PUSH(words, product->full
                            ? "the memory ran out; try a larger --memory, or a coarser `tick`"
                            : "to look further, try --time SECONDS, or --mode exhaust");
    }
    int alone[2];
    EACH_SIDE (side)
        alone[side] =
            account->pair->sides[side].slice->model->states.count - account->pair->states.count;
    if (!account->difference && alone[0] + alone[1] > 0)
        PUSH(words, lurch_format(
                        "%s of the old chart and %d of the new share no id, and were not compared",
                        plural(alone[0], "state"), alone[1]));
    return words;
}

static Account compare(const LurchPair *pair, Options options) {
    Lockstep *lockstep = lurch_lockstep_new(pair);
    Product product = {.depth = -1};
    if (options.mode != MODE_WALK)
        product = lurch_product_search(lockstep,
                                       budget_make(lockstep, options, options.mode == MODE_AUTO),
                                       options.megabytes << 20);
    Account account = {pair, .complete = product.complete, .states = product.nodes.count,
                       .depth = product.depth};
    WanderPlan plan = {options.seed, options.paths ? options.paths : UINT64_MAX,
                       options.depth ? options.depth : USUAL_DEPTH};
    JointPath path = product.difference;
    if (!path.count && !product.complete && options.mode != MODE_EXHAUST)
        path = lurch_wander(lockstep, plan, budget_make(lockstep, options, !options.paths),
                            &account.paths);
    account.steps = lockstep->steps;
    account.gaps = lurch_gaps_list(lockstep);
    if (product.complete && !lurch_moments_suffice(&product))
        PUSH(account.gaps,
             lurch_format("inputs were tried every %.15g ms, and one in between might show more; a "
                          "finer `tick` that divides all the delays tries more",
                          (double)pair->tick / pair->sides[0].slice->model->time_scale));
    account.exact = product.complete && !account.gaps.count;
    if (path.count) {
        Difference *difference = lurch_difference_explain(lockstep, path);
        difference->shortest = path.count - 1 <= product.depth + 1;
        account.difference = difference;
    }
    account.interrupted = lurch_interrupted();
    account.summary = summary_of(&account, &product, plan.depth);
    return account;
}

/* `lurch diff` itself writes the user's file, so `path` is standard output or a pipe. */
static void account_write(const Account *account, const char *path) {
    bool is_output = path && strcmp(path, "-") == 0;
    FILE *json = is_output ? stdout : path ? fopen(path, "w") : NULL;
    if (!is_output)
        lurch_account_text(account, stdout);
    if (json)
        lurch_account_json(account, json);
    if ((path && !json) || fflush(NULL) != 0 || ferror(stdout))
        lurch_fail(lurch_format("cannot write the report: %s", strerror(errno)));
    if (json && !is_output)
        fclose(json);
}

static void run(void *context) {
    Command *command = context;
    Options options;
    const char *mistake = lurch_options_parse(&options, command->argc, command->argv);
    if (mistake)
        lurch_refuse(mistake);
    lurch_catch_signals();
    Account account = compare(command->pair, options);
    account_write(&account, options.json);
    bool is_enough = options.require == REQUIRE_NOTHING ||
                     (options.require == REQUIRE_EXACT ? account.exact : account.complete);
    command->status = account.interrupted  ? EXIT_INTERRUPTED
                      : account.difference ? EXIT_FOUND
                      : is_enough          ? EXIT_SUCCESS
                                           : EXIT_UNMET;
    if (command->status == EXIT_UNMET)
        fputs("lurch: the verdict is weaker than --require asks for\n", stderr);
}

int lurch_diff_main(const LurchPair *pair, int argc, char **argv) {
    Command command = {pair, argc, argv, EXIT_SUCCESS};
    const char *failure = lurch_attempt(run, &command);
    if (failure) {
        fprintf(stderr, "lurch: error: %s\n", failure);
        command.status = lurch_input_is_bad() ? EXIT_USAGE : EXIT_BROKEN;
    }
    lurch_release_all();
    return command.status;
}
