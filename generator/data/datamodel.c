#include "data/datamodel.h"

#include "data/object.h"
#include "data/pass.h"

#include <string.h>

Slot *datamodel_find(const Datamodel *datamodel, const char *name) {
    return map_get(&datamodel->slots, name);
}

/* Whether a setting's word is the variable's name, with or without the chart's before it. */
static bool setting_names(const Datamodel *datamodel, const char *written, const char *name) {
    return string_equal(written, name) ||
           (datamodel->qualifier &&
            string_equal(written, string_format("%s.%s", datamodel->qualifier, name)));
}

bool datamodel_leaves_to_host(const Datamodel *datamodel, const char *name) {
    EACH (host, pass.settings->host)
        if (setting_names(datamodel, host.text, name))
            return true;
    return false;
}

static Slot *datamodel_declare(Datamodel *datamodel, const char *name, Location at) {
    Slot *slot = datamodel_find(datamodel, name);
    if (slot)
        return slot;
    slot = slot_new((Slot){.key = name, .at = at, .role = ROLE_DATA, .datamodel = datamodel});
    map_put(&datamodel->slots, name, slot);
    PUSH(datamodel->names, name);
    if (datamodel_leaves_to_host(datamodel, name))
        slot_make_unknown(slot);
    return slot;
}

/* A boolean that guards read and the chart never sets must be there for the host to set. */
static bool is_hosts_flag(const Datamodel *datamodel, Data data) {
    return !pass.settings->closed && !datamodel->restarts && data.value &&
           data.value->kind == NODE_CONSTANT && data.value->constant.kind == CONSTANT_BOOLEAN &&
           map_get(&datamodel->uses.guarded, data.name) &&
           !map_get(&datamodel->uses.assigned, data.name);
}

void datamodel_declare_all(Datamodel *datamodel) {
    datamodel->uses = names_collect(datamodel->chart);
    EACH (state, datamodel->chart->states)
        EACH (data, state->data) {
            Slot *slot = datamodel_declare(datamodel, data.name, data.at);
            if (!is_hosts_flag(datamodel, data))
                continue;
            slot_make_unknown(slot);
            if (constant_truth(data.value->constant))
                PUSH(datamodel->usually_true, data.name);
        }
    EACH (declared, datamodel->uses.declared)
        datamodel_declare(datamodel, declared.text, declared.at);
    EACH (implied, datamodel->uses.implied)
        if (!string_starts(implied.text, "_") &&
            (pass.settings->closed || map_get(&datamodel->uses.set_at_start, implied.text)))
            datamodel_declare(datamodel, implied.text, implied.at);
}

void datamodel_reset(Code *code, const Datamodel *datamodel) {
    Slots all = slots_all();
    EACH (slot, all)
        if (slot->datamodel == datamodel && slot_is_in_state(slot))
            slot_reset(code, slot, NULL);
}

static const RangeSetting *range_find(const Map *ranges, const Slot *slot) {
    const char *name = slot_name(slot), *qualifier = slot->datamodel->qualifier;
    const RangeSetting *range = map_get(ranges, name);
    if (!range && qualifier && string_starts(name, string_format("%s.", qualifier)))
        range = map_get(ranges, name + strlen(qualifier) + 1);
    return range;
}

void ranges_bind(void) {
    const Settings *settings = pass.settings;
    if (!settings->ranges.count)
        return;
    Map ranges = {0}, bound = {0};
    EACH (range, settings->ranges)
        map_put(&ranges, range.name, &settings->ranges.items[range_at]);
    Slots all = slots_all();
    EACH (slot, all) {
        const RangeSetting *range =
            slot->role == ROLE_DATA && slot->datamodel ? range_find(&ranges, slot) : NULL;
        if (!range)
            continue;
        map_put(&bound, range->name, slot);
        pass.learned |= slot->range != range;
        slot->range = range;
        if (slot_is_unknown(slot))
            pass_defer_error(range->at,
                             string_format("'%s' has no range to check, because its value "
                                           "is unknown to lurch",
                                           range->name));
    }
    EACH (range, settings->ranges)
        if (!map_get(&bound, range.name))
            pass_defer_error(range.at, string_format("no variable is named '%s'", range.name));
}

static void slot_watch(Slot *slot) {
    Value value = slot_load(slot, slot->length ? expr_integer(0) : NULL);
    Expr *number = value.number;
    PUSH(pass.model->watches,
         (Watch){.name = slot_name(slot),
                 .length = slot->length,
                 .tag = slot->tag,
                 .fixed_tag = (int)value.tag->low,
                 .number = slot->number,
                 .fixed_number = number->real ? number->number : (double)number->low});
}

void data_describe(void) {
    Slots all = slots_all();
    EACH (slot, all) {
        bool holds_opaque = false;
        EACH (tag, slot->type.tags)
            holds_opaque |= atom_get(tag)->object && atom_get(tag)->object->opaque;
        if (slot->role != ROLE_DATA || (slot->owner && slot->owner->opaque))
            continue;
        if (slot->type.unknown || holds_opaque)
            pass_guessed(slot->at, string_format("the value of %s", slot_name(slot)));
        else if (slot_is_in_state(slot))
            slot_watch(slot);
    }
}
