#include "data/range.h"

#include "data/heap.h"
#include "data/pass.h"

#include <string.h>

static const RangeSetting *range_find(const Map *ranges, const Slot *slot) {
    const char *name = slot_name(slot), *qualifier = slot->heap->qualifier;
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
            slot->role == ROLE_DATA && slot->heap ? range_find(&ranges, slot) : NULL;
        if (!range)
            continue;
        map_put(&bound, range->name, slot);
        pass.learned |= slot->range != range;
        slot->range = range;
        if (slot_is_unknown(slot))
            pass_complain(range->at, string_format("'%s' has no range to check, because its value "
                                                   "is unknown to lurch",
                                                   range->name));
    }
    EACH (range, settings->ranges)
        if (!map_get(&bound, range.name))
            pass_complain(range.at, string_format("no variable is named '%s'", range.name));
}
