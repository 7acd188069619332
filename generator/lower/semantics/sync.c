/* The step of `semantics sync`, which is the inner loop of LURCH. Every machine that has an enabled
 * option picks one, and then the picks fire in any order. Most orders give the same result. So the
 * picks that conflict with no other machine's fire first, in a fixed order, and only the order of
 * the rest is a choice. */
#include "lower/semantics/moves.h"

#include "data/guess.h"
#include "data/pass.h"
#include "lower/events/arrival.h"
#include "lower/semantics/dispatch.h"
#include "lower/semantics/option.h"
#include "lower/semantics/transition.h"
#include "lower/structure/configuration.h"
#include "lower/structure/descriptor.h"
#include "model/conflict.h"

typedef struct {
    Options options;
    LIST(bool) conflicting; /* for each option: it conflicts with one of another machine */
    Variable *pick;         /* the index of the picked option, or their count for none */
} Region;

typedef struct {
    Instance *instance;
    Options options;
    Region *regions;
    int count;
    Procedure *procedure; /* picks and fires */
} Step;

/* The variable that says whether the input is present in this step. */
static Variable *offer_flag(const Input *input) {
    TABLE(Variable *, flags, ONE_PASS);
    return MEMOIZED(
        flags, KEY(input),
        pass_variable(string_format("offer %s", input->event->name), ROLE_SCRATCH, 0, 1));
}

static Code option_fire(const Step *step, Option option) {
    Code code = {0};
    if (option.input)
        code_set(&code, event_variable(), option.input->event->number);
    transition_fire(&code, step->instance, option.transition);
    return code;
}

static void regions_fill(Step *step) {
    MachineCode *pieces = NEW_ARRAY(MachineCode, step->options.count);
    EACH (option, step->options)
        pieces[option_at] = (MachineCode){option_fire(step, option), option.machine};
    const bool *conflicting = conflicts_find(pass.model, pieces, step->options.count);
    EACH (option, step->options) {
        PUSH(step->regions[option.machine].options, option);
        PUSH(step->regions[option.machine].conflicting, conflicting[option_at]);
    }
}

static int detail_add(const char *name, Names labels) {
    return pass_choice(
        (Choice){.kind = LURCH_CHOICE_DETAIL, .name = name, .text = name, .labels = labels});
}

static Expr *option_enabled(const Step *step, Code *code, Option option) {
    Expr *ready =
        expr_and(state_is_active(step->instance, option.transition->source),
                 option.input ? expr_variable(offer_flag(option.input)) : expr_integer(1));
    Code test = {0};
    Expr *holds = option_test(&test, step->instance, option);
    if (!test.first)
        return expr_and(ready, holds);
    Variable *enabled = pass_variable("enabled", ROLE_SCRATCH, 0, 1);
    code_set(code, enabled, 0);
    code_assign(&test, enabled, holds);
    code_when(code, ready, test);
    return expr_variable(enabled);
}

/* The conditions under which the input's options are enabled in this step. */
static Exprs *takers_of(const Input *input) {
    TABLE(Exprs, takers, ONE_PASS);
    return RECORD(takers, KEY(input));
}

static void drops_note(Code *code) {
    Inputs inputs = inputs_all();
    EACH (input, inputs) {
        Code drop = {0};
        option_input_drop(&drop, input);
        code_when(code,
                  expr_and(expr_variable(offer_flag(input)), expr_not(expr_any(*takers_of(input)))),
                  drop);
    }
}

static void region_pick(const Step *step, Code *code, int machine) {
    Region *region = &step->regions[machine];
    const char *name = pass.model->machines.items[machine].name;
    int count = region->options.count;
    Expr **enabled = NEW_ARRAY(Expr *, count);
    Names labels = {0};
    EACH (option, region->options) {
        enabled[option_at] = option_enabled(step, code, option);
        Exprs *takers = takers_of(option.input);
        PUSH(*takers, enabled[option_at]);
        PUSH(labels, option.label);
    }
    region->pick = pass_variable(string_format("%s pick", name), ROLE_SCRATCH, 0, count);
    if (count)
        code_choose(code, region->pick, detail_add(string_format("move of %s", name), labels),
                    expr_integer(count))
            ->options = enabled;
}

/* Fires the region's pick, if its option is `conflicting` or not as asked. If the region has any
 * conflicting option, the pick is then cleared, so that conflicting_fire does not wait for it. */
static Code region_fire(const Step *step, const Region *region, bool conflicting) {
    Stmt *by_pick = stmt_switch(expr_variable(region->pick));
    Code code = {0};
    bool pops = false;
    EACH (conflicts, region->conflicting)
        pops |= conflicts;
    EACH (option, region->options) {
        if (region->conflicting.items[option_at] != conflicting)
            continue;
        Code fire = option_fire(step, option);
        if (pops)
            code_set(&fire, region->pick, region->options.count);
        stmt_add_case(by_pick, option_at, fire);
    }
    code_close(&code, by_pick);
    return code;
}

/* Chooses one of the machines whose picks are still waiting, and fires it, until none is left. */
static void conflicting_fire(const Step *step, Code *code) {
    Variable *next = pass_variable("next", ROLE_SCRATCH, 0, step->count);
    Stmt *loop = stmt_open(STMT_LOOP), *by_region = stmt_switch(expr_variable(next));
    Exprs waiting = {0};
    Names labels = {0};
    for (int i = 0; i < step->count; i++) {
        const Region *region = &step->regions[i];
        Code fire = region_fire(step, region, true);
        if (!fire.first)
            continue;
        stmt_add_case(by_region, waiting.count, fire);
        PUSH(waiting, expr_not(expr_is(expr_variable(region->pick), region->options.count)));
        PUSH(labels, pass.model->machines.items[i].name);
    }
    if (!waiting.count)
        return;
    code_choose(&loop->body, next, detail_add("next machine", labels), expr_integer(waiting.count))
        ->options = waiting.items;
    code_leave_when(&loop->body, expr_is(expr_variable(next), waiting.count), loop);
    code_close(&loop->body, by_region);
    code_close(code, loop);
}

static Procedure *step_build(Step *step) {
    Code code = {0};
    guesses_forget(&code);
    for (int i = 0; i < step->count; i++)
        region_pick(step, &code, i);
    drops_note(&code);
    for (int i = 0; i < step->count; i++)
        code_append(&code, region_fire(step, &step->regions[i], false));
    conflicting_fire(step, &code);
    return model_add_procedure(pass.model, "step", step->instance->chart->at, code);
}

/* Offers `only`, which may be NULL, and nothing else. */
static Code offers_fix(Input *only) {
    Inputs inputs = inputs_all();
    Code code = {0};
    EACH (input, inputs)
        code_set(&code, offer_flag(input), input == only);
    if (only) {
        option_input_take(&code, only);
        option_input_got(&code, only);
    }
    return code;
}

/* Offers any subset of the inputs that some machine could take. Returns whether there is one. */
static Expr *offers_choose(const Step *step, Code *code) {
    static const char *answers[] = {"no", "yes"};
    Inputs inputs = inputs_all();
    Exprs wanted = {0};
    EACH (input, inputs) {
        Variable *flag = offer_flag(input);
        Code choose = {0}, offer = {0};
        code_set(code, flag, 0);
        if (input->line)
            continue;
        Expr *noticed = expr_or(dispatch_may_fire(step->instance, input->event->name),
                                input_matters_to_settings(input));
        PUSH(wanted, expr_and(noticed, arrival_is_possible(input)));
        code_choose(
            &choose, flag,
            detail_add(string_format("offer %s", input->event->name), (Names){answers, 2, 2}),
            expr_integer(2));
        option_input_take(&offer, input);
        option_input_got(&offer, input);
        code_when(&choose, expr_variable(flag), offer);
        code_when(code, wanted.items[wanted.count - 1], choose);
    }
    return expr_any(wanted);
}

/* Each step moves every region that can move, so for fairness they are all one machine. */
static void step_move_add(const Step *step, bool outside, Expr *guard, Code body) {
    bool may_idle = false;
    EACH (option, step->options)
        may_idle |= option_is_tested_late(step->instance, option);
    code_call(&body, step->procedure);
    if (!expr_always(guard, 0))
        pass_move((Move){.kind = LURCH_MOVE_TRANSITION,
                         .outside = outside,
                         .may_idle = may_idle,
                         .machine = 0,
                         .event = NONE,
                         .line = outside ? "@step with inputs" : "@step",
                         .guard = guard,
                         .body = body});
}

void sync_lower(Instance *instance) {
    Step step = {.instance = instance, .options = options_prepare(instance)};
    step.count = pass.model->machines.count;
    step.regions = NEW_ARRAY(Region, step.count);
    if (step.count > 1)
        pass_learn(instance_fires_several(instance));
    regions_fill(&step);
    step.procedure = step_build(&step);
    Code offers = {0};
    Expr *unprompted = transitions_may_fire(instance, transitions_eventless(instance->chart));
    step_move_add(&step, false, unprompted, offers_fix(NULL));
    Expr *any_wanted = offers_choose(&step, &offers);
    step_move_add(&step, true, any_wanted, offers);
    Inputs inputs = inputs_all();
    EACH (input, inputs)
        if (input->line) {
            Code body = offers_fix(input);
            code_call(&body, step.procedure);
            traced_move_push(input, body);
        }
    options_finish(instance);
}
