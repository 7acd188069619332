#include "lower/lower.h"

#include "data/datamodel.h"
#include "data/field.h"
#include "data/pass.h"
#include "lower/describe.h"
#include "lower/events/chart_scope.h"
#include "lower/events/infer.h"
#include "lower/events/input.h"
#include "lower/semantics/binding.h"
#include "lower/semantics/invoke.h"
#include "lower/semantics/moves.h"
#include "lower/semantics/transition.h"
#include "lower/structure/regions.h"

enum { MOST_NARROWINGS = 4 };

static void claims_lower(void) {
    EACH (claim, pass.settings->claims) {
        ModelClaim lowered = {.kind = (LurchClaimKind)claim.kind,
                              .at = claim.at,
                              .text = claim.text,
                              .condition = setting_condition(claim.condition),
                              .response = claim.response ? setting_condition(claim.response) : NULL,
                              .fault = NONE};
        if (claim.kind == CLAIM_INVARIANT)
            lowered.fault = pass_fault((Fault){.rule = LURCH_INVARIANT,
                                               .at = claim.at,
                                               .message = string_format("%s is false", claim.text),
                                               .state = NONE});
        PUSH(pass.model->claims, lowered);
    }
}

/* Even a transition that no known event sets off says what the chart sends and assigns. */
static void transitions_lower(Instance *instance) {
    EACH (transition, instance->chart->transitions) {
        Code unused = {0};
        transition_fire(&unused, instance, transition);
    }
}

static void pass_run(void) {
    pass_begin();
    EACH (instance, charts.instances)
        instance_prepare(instance);
    ranges_bind();
    inputs_declare();
    EACH (instance, charts.instances)
        binding_at_start(instance);
    EACH (instance, charts.instances)
        transitions_lower(instance);
    switch (pass.settings->semantics) {
    case SEMANTICS_SCXML: scxml_lower(); break;
    case SEMANTICS_SYNC: sync_lower(charts.instances.items[0]); break;
    case SEMANTICS_INTERLEAVE: interleave_lower(charts.instances.items[0]);
    }
    claims_lower();
    EACH (instance, charts.instances)
        if (instance->invoked_by)
            instance_complete_clearing(instance);
}

/* Some conclusions rest on what the chart does not do, so they wait until the passes have settled.
 * Returns false if a later discovery undid one, so that the learning must start afresh. */
static bool passes_run(Map *retracted) {
    int unbounded_strings = pass.unbounded_count;
    int narrowings = 0;
    do {
        do
            pass_run();
        while (pass.learned);
        if (pass.unbounded_count > unbounded_strings) {
            *retracted = (Map){0};
            return false;
        }
        if (!inputs_infer(retracted))
            return false;
        inputs_add_compared_names();
        pass.learned = pass.learned || fields_make_opaque();
        if (!pass.learned)
            inputs_add_traced();
    } while (pass.learned || (narrowings++ < MOST_NARROWINGS && slots_narrow()));
    return true;
}

/* A trace with guesses came from a search, and needs the very model that made it. */
static bool payloads_are_given(const Trace *trace) {
    bool given = false;
    EACH (line, *trace) {
        if (line.kind == TRACE_CHOICE && line.guess)
            return false;
        given |= line.payload != NULL;
    }
    return given;
}

Model *lower(Charts named, const Settings *settings, const Trace *trace) {
    Map retracted = {0};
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
    while (!passes_run(&retracted))
        tables_clear(UNTIL_RESTART);
    if (pass.error.text)
        fail_at(pass.error.at, "%s", pass.error.text);
    model_describe();
    return pass.model;
}
