#include "data/datamodel.h"

#include "analyse/typos.h"
#include "data/declaration.h"
#include "data/guess.h"
#include "data/host.h"
#include "data/name.h"
#include "data/object.h"
#include "data/pass.h"
#include "data/throwing.h"

#include <string.h>

Slot *datamodel_find(const Datamodel *datamodel, const char *name) {
    return map_get(&datamodel->slots, name);
}

bool datamodel_is_named(const Datamodel *datamodel, const char *written, const char *name) {
    return string_equal(written, name) ||
           (datamodel->qualifier &&
            string_equal(written, string_format("%s.%s", datamodel->qualifier, name)));
}

static bool setting_lists(const Datamodel *datamodel, Remarks words, const char *name) {
    EACH (word, words)
        if (datamodel_is_named(datamodel, word.text, name))
            return true;
    return false;
}

const SetSetting *datamodel_setting(const Datamodel *datamodel, const char *name) {
    const SetSetting *last = NULL;
    EACH (set, pass.settings->sets)
        if (datamodel_is_named(datamodel, set.name, name))
            last = &pass.settings->sets.items[set_at];
    return last;
}

bool datamodel_is_volatile(const Datamodel *datamodel, const char *name) {
    return setting_lists(datamodel, pass.settings->volatiles, name);
}

bool datamodel_leaves_to_host(const Datamodel *datamodel, const char *name) {
    return setting_lists(datamodel, pass.settings->host, name) ||
           datamodel_is_volatile(datamodel, name);
}

static void slot_leave_to_host(Slot *slot) {
    slot->set_unseen = true;
    slot_make_unknown(slot);
}

static Slot *datamodel_declare(Datamodel *datamodel, const char *name, Location at) {
    Slot *slot = datamodel_find(datamodel, name);
    if (slot)
        return slot;
    slot = slot_new((Slot){.key = name, .at = at, .role = ROLE_DATA, .datamodel = datamodel});
    map_put(&datamodel->slots, name, slot);
    PUSH(datamodel->names, name);
    if (datamodel_leaves_to_host(datamodel, name))
        slot_leave_to_host(slot);
    return slot;
}

/* A boolean that guards read and the chart never sets must be there for the host to set. */
static bool is_hosts_flag(const Datamodel *datamodel, Data data) {
    return !pass.settings->closed && !datamodel->restarts &&
           !datamodel_setting(datamodel, data.name) && data.value &&
           data.value->kind == NODE_CONSTANT && data.value->constant.kind == CONSTANT_BOOLEAN &&
           map_get(&datamodel->uses.guarded, data.name) &&
           !map_get(&datamodel->uses.assigned, data.name);
}

/* Whether one of the assigned names is undeclared on purpose: it is like no declared name, or a
 * guard spells it the same way. */
static bool any_is_created(const Datamodel *datamodel, Remarks assigned) {
    EACH (name, assigned)
        if (!datamodel_find(datamodel, name.text) && !string_starts(name.text, "_") &&
            !datamodel_leaves_to_host(datamodel, name.text) && !host_find(name.text, name.at) &&
            (map_get(&datamodel->uses.guarded, name.text) || !typo_of(name.text, datamodel->names)))
            return true;
    return false;
}

void datamodel_declare_all(Datamodel *datamodel) {
    datamodel->uses = names_collect(datamodel->chart);
    EACH (state, datamodel->chart->states)
        EACH (data, state->data) {
            Slot *slot = datamodel_declare(datamodel, data.name, data.at);
            slot->has_data = true;
            if (!is_hosts_flag(datamodel, data))
                continue;
            slot_leave_to_host(slot);
            if (constant_truth(data.value->constant))
                PUSH(datamodel->usually_true, data.name);
        }
    EACH (declared, datamodel->uses.declared)
        if (!name_is_system(declared.text))
            datamodel_declare(datamodel, declared.text, declared.at);
    EACH (each, datamodel->uses.declarations)
        if (!name_is_system(each->name))
            datamodel_find(datamodel, each->name)->declarations |= 1U << each->declared;
    datamodel->creates_variables = any_is_created(datamodel, datamodel->uses.locations) ||
                                   any_is_created(datamodel, datamodel->uses.implied);
    EACH (implied, datamodel->uses.implied)
        if (!string_starts(implied.text, "_") && !host_find(implied.text, implied.at) &&
            (pass.settings->closed || map_get(&datamodel->uses.set_at_start, implied.text)))
            datamodel_declare(datamodel, implied.text, implied.at);
}

void datamodel_reset(Code *code, const Datamodel *datamodel) {
    Slots all = slots_all();
    EACH (slot, all) {
        if (slot->datamodel != datamodel)
            continue;
        if (slot_is_in_state(slot))
            slot_reset(code, slot, NULL);
        declaration_undo(code, slot);
        guesses_forget_lasting(code, slot);
    }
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
    EACH (range, settings->ranges) /* of two versions, one may not have the variable yet */
        if (!map_get(&bound, range.name) && !settings->comparison)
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
    throwing_describe();
}
