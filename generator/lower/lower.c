/* The driver of the lowering, which has three nested loops. The innermost repeats the pass until
 * one learns nothing (see data/pass.h). The next then draws the conclusions that rest on what the
 * charts never do, such as which events must come from outside, and goes round again if they add
 * anything. Knowledge only grows, so if a later discovery shows such a conclusion to be wrong, the
 * outermost loop restarts from nothing, keeping only what rules that conclusion out. */
#include "lower/lower.h"

#include "data/datamodel.h"
#include "data/field.h"
#include "data/pass.h"
#include "lower/describe.h"
#include "lower/events/chart_scope.h"
#include "lower/events/common.h"
#include "lower/events/infer.h"
#include "lower/events/input.h"
#include "lower/events/promise.h"
#include "lower/requirements/dropped.h"
#include "lower/requirements/requirement.h"
#include "lower/requirements/vacuity.h"
#include "lower/semantics/binding.h"
#include "lower/semantics/chain.h"
#include "lower/semantics/invoke.h"
#include "lower/semantics/moves.h"
#include "lower/semantics/transition.h"
#include "lower/structure/regions.h"

/* Few charts but those with a long chain of variables need PLAIN_PASSES. */
enum { PLAIN_PASSES = 30, MOST_PASSES = 5000, MOST_NARROWINGS = 4 };

/* Lowers every transition, even one that no known event enables yet, since what it sends and
 * assigns decides which events are inputs. */
static void transitions_lower(Instance *instance) {
    EACH (transition, instance->chart->transitions) {
        Code unused = {0};
        transition_fire(&unused, instance, transition);
    }
}

void lowering_pass(void) {
    pass_begin();
    EACH (instance, charts.instances)
        instance_prepare(instance);
    ranges_bind();
    sets_check();
    inputs_declare();
    common_apply();
    promises_begin();
    requirements_begin();
    EACH (instance, charts.instances)
        binding_at_start(instance);
    EACH (instance, charts.instances)
        transitions_lower(instance);
    switch (pass.settings->semantics) {
    case SEMANTICS_SCXML: scxml_lower(); break;
    case SEMANTICS_SYNC: sync_lower(charts.instances.items[0]); break;
    case SEMANTICS_INTERLEAVE: interleave_lower(charts.instances.items[0]);
    }
    dropped_parts_allow_for();
    requirements_end();
    EACH (instance, charts.instances)
        if (instance->invoked_by)
            instance_complete_clearing(instance);
}

static _Noreturn void passes_fail(int most_passes) {
    const Slot *slot = slot_still_growing();
    fail_at(slot ? slot->at : charts.instances.items[0]->chart->at,
            "after %d passes over the chart, which is the limit, lurch still finds new %s",
            most_passes,
            slot ? string_format("values for '%s'", slot_name(slot)) : "events or data in it");
}

typedef struct {
    int passes, most_passes;
    Map retracted; /* for inputs_infer */
} Progress;

static void passes_repeat(Progress *progress) {
    do {
        if (progress->passes++ == progress->most_passes)
            passes_fail(progress->most_passes);
        pass.follows_chains = progress->passes > PLAIN_PASSES;
        lowering_pass();
        if (pass.follows_chains && pass.learned)
            chains_follow();
    } while (pass.learned);
}

/* False if the passes must restart. */
static bool conclusions_draw(Progress *progress) {
    int unbounded_before = pass.unbounded_count, narrowings = 0;
    do {
        passes_repeat(progress);
        if (pass.unbounded_count > unbounded_before) {
            /* What the charts seemed to send may have come from those strings. */
            progress->retracted = (Map){0};
            return false;
        }
        if (!inputs_infer(&progress->retracted))
            return false;
        inputs_add_compared_names();
        inputs_add_named();
        if (!pass.learned)
            common_inputs_add();
        pass.learned = pass.learned || fields_make_opaque();
        if (!pass.learned)
            inputs_add_traced();
    } while (pass.learned || (narrowings++ < MOST_NARROWINGS && slots_narrow()));
    return true;
}

void lowering_converge(int most_passes) {
    Progress progress = {.most_passes = most_passes};
    while (!conclusions_draw(&progress))
        tables_clear(UNTIL_RESTART);
}

/* Whether the model should compute with the trace's own payloads. Not if the trace has guesses:
 * then a search wrote it, and it needs the very model that the search ran. */
static bool payloads_are_given(const Trace *trace) {
    bool given = false;
    EACH (line, *trace) {
        if (line.kind == TRACE_CHOICE && line.guess)
            return false;
        given |= line.payload != NULL;
    }
    return given;
}

void lowering_begin(Charts named, const Settings *settings, const Trace *trace) {
    pass = (Pass){.settings = settings,
                  .number = pass.number + 1,
                  .payloads_given = trace && payloads_are_given(trace)};
    tables_clear(UNTIL_RESTART);
    charts = (System){.top_count = named.count, .trace = trace};
    EACH (chart, named)
        instance_add(chart, NULL);
    if (settings->semantics != SEMANTICS_SCXML && named.count > 1)
        fail_at(named.items[1]->at, "a system of several charts needs `semantics scxml`");
    if (settings->semantics != SEMANTICS_SCXML)
        regions_check(named.items[0]);
}

Model *lowering_finish(void) {
    if (pass.error.text)
        fail_at(pass.error.at, "%s", pass.error.text);
    vacuity_watch_states();
    model_describe();
    requirements_describe();
    return pass.model;
}

Model *lower(Charts named, const Settings *settings, const Trace *trace) {
    lowering_begin(named, settings, trace);
    lowering_converge(MOST_PASSES);
    return lowering_finish();
}
