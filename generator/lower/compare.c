#include "lower/compare.h"

#include "lower/events/delay.h"
#include "lower/events/event.h"

/* A `reply` only narrows when its answers come, so they become plain inputs. */
static void answers_declare(Settings *kept, const ReplySetting *reply) {
    EACH (answer, reply->answers) {
        bool declared = false;
        EACH (input, kept->inputs)
            declared |= string_equal(input.event, answer.text);
        if (!declared)
            PUSH(kept->inputs, (InputSetting){.at = answer.at, .event = answer.text});
    }
}

/* A `range` stays, since it bounds the data. */
static Settings *settings_keep(const Settings *all, const Comparison *comparison) {
    Settings *kept = NEW(Settings);
    *kept = (Settings){.closed = all->closed,
                       .queue = all->queue,
                       .races = 1,
                       .sets = all->sets,
                       .internal = all->internal,
                       .host = all->host,
                       .volatiles = all->volatiles,
                       .comparison = comparison};
    EACH (input, all->inputs)
        PUSH(kept->inputs, input);
    EACH (reply, all->replies)
        answers_declare(kept, &reply);
    EACH (range, all->ranges) {
        PUSH(kept->claims, all->claims.items[range.claim]);
        range.claim = range_at;
        PUSH(kept->ranges, range);
    }
    return kept;
}

static const char *address_of(const Instance *instance) {
    const Invocation *invocation = instance->invoked_by;
    if (!invocation)
        return "";
    return string_format("%s %s %s", address_of(invocation->parent), invocation->id,
                         invocation->children.count > 1 ? instance->chart->stem : "");
}

/* An id that lurch makes up has an @, and then a line number. */
static Names states_name(const Model *model) {
    Names names = {0};
    EACH (state, model->states) {
        const Instance *instance =
            state.chart ? instance_named(state.chart) : charts.instances.items[0];
        PUSH(names,
             strchr(state.id, '@') ? NULL : string_format("%s %s", address_of(instance), state.id));
    }
    return names;
}

ComparedModel compared_lower(Chart *chart, const Settings *settings, const Comparison *comparison) {
    if (settings->semantics != SEMANTICS_SCXML)
        fail_at(chart->at,
                "'lurch diff' needs `semantics scxml`, since under the others the inputs "
                "do not decide which transition fires");
    Charts named = {0};
    PUSH(named, chart);
    Model *model = lower(named, settings_keep(settings, comparison), NULL);
    model->tellings_matter = true;
    ComparedModel compared = {model,
                              chart->at.source->path,
                              states_name(model),
                              .divisor = delays()->divisor,
                              delays()->shortest,
                              delays()->longest};
    EACH (move, model->moves)
        PUSH(compared.recipients, move.kind == LURCH_MOVE_INPUT
                                      ? address_of(charts.instances.items[move.machine])
                                      : NULL);
    Events events = events_all();
    EACH (move, model->moves)
        PUSH(compared.services, move.kind == LURCH_MOVE_INPUT
                                    ? input_service(events.items[move.event - 1]->input)
                                    : NULL);
    return compared;
}
