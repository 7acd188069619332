#include "emit/c_stale.h"

#include "emit/c_expr.h"
#include "emit/m4.h"

enum { INLINE_MASKS = 3 };

static void masks_write(Text *calls, const char *indent, Masks masks) {
    EACH (mask, masks)
        m4_call(calls, "put_stale", "cdc", indent, mask.word, c_bits(mask.bits));
}

static int touch_function(StaleWriter *writer, const Channel *channel) {
    int *number = pointer_map_slot(&writer->touched, channel);
    if (!*number) {
        Text body = {0};
        *number = (int)writer->touched.count;
        masks_write(&body, indentation(1), channel->groups);
        m4_call(&writer->touches, "put_touch_function", "dcc", *number,
                writer->names->variables[channel->variable->number], body.bytes);
    }
    return *number;
}

static void masks_gather(StaleWriter *writer, Text *calls, const char *indent, Code code,
                         Masks *masks) {
    for (const Stmt *stmt = code.first; stmt; stmt = stmt->next) {
        Access written;
        Channel *channels[2];
        int count =
            stmt_writes(stmt, &written) ? refresh_channels(writer->plan, written, channels) : 0;
        for (int at = 0; at < count; at++)
            if (channels[at]->groups.count > INLINE_MASKS)
                m4_call(calls, "put_touch", "cd", indent, touch_function(writer, channels[at]));
            else
                EACH (mask, channels[at]->groups)
                    masks_add(masks, mask);
        if (stmt_is_plain_block(stmt))
            masks_gather(writer, calls, indent, stmt->body, masks);
    }
}

void stale_write(StaleWriter *writer, Text *calls, const char *indent, Code code) {
    Masks masks = {0};
    masks_gather(writer, calls, indent, code, &masks);
    masks_write(calls, indent, masks);
}
