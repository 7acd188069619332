#include "emit/c_host.h"

#include "emit/m4.h"
#include "model/effects.h"

#include <ctype.h>

enum { IMAGE_WIDTH = 88 };

/* As string literals, in which m4 finds nothing to act on. */
static const char *image_spell(const Text *image) {
    Text text = {0};
    for (size_t at = 0; at < image->length;) {
        text_add(&text, at ? "\n        \"" : "        \"");
        for (size_t start = text.length; at < image->length && text.length - start < IMAGE_WIDTH;) {
            unsigned char byte = (unsigned char)image->bytes[at++];
            if (byte < 128 && isalpha(byte))
                text_append(&text, (const char *)&byte, 1);
            else
                text_print(&text, "\\%o", byte);
        }
        text_add(&text, "\"");
    }
    return text_string(&text);
}

static void image_define(Text *input, const HostImage *image) {
    Text lines = {0};
    EACH (line, image->lines)
        m4_call(&lines, "put_host_line", "dcd", (int)line.offset, c_string(line.file), line.line);
    m4_define_table(input, "host_lines", &lines, image->lines.count);
    m4_define_code(input, "image", image_spell(&image->bytes));
    m4_define_number(input, "image_size", (int64_t)image->bytes.length);
    m4_define_number(input, "host_link", image->link);
    m4_define_number(input, "host_data", image->data);
    m4_define_number(input, "host_size", image->size);
    m4_define_number(input, "host_end", image->end);
    m4_define_flag(input, "sanitized", image->sanitizers.count > 0);
}

static bool reads(Expr *condition, const Variable *variable) {
    Accesses all = expr_reads(condition);
    EACH (read, all)
        if (read.variable == variable)
            return true;
    return false;
}

void c_host_define(Text *input, const Model *model, const CExpressions *expressions,
                   Exprs conditions) {
    const ModelHost *host = model->host;
    m4_define_flag(input, "hosting", host != NULL);
    m4_define_flag(input, "peeking", host && host->in_settings);
    if (!host)
        return;
    Text sites = {0}, peeks = {0};
    Names cuts = {0};
    EACH (site, host->sites)
        m4_call(&sites, "put_host_site", "ddbc", site.entry, site.fault, site.writes,
                c_string(site.symbol ? site.symbol->name : "lurch_send"));
    EACH (condition, conditions)
        if (reads(condition, host->data))
            m4_call(&peeks, "put_peek", "d", condition_at);
    for (int cut = 0; cut < LURCH_HOST_CUTS; cut++)
        PUSH(cuts, string_format("%d", host->cuts[cut]));
    const char *field = expressions->names.variables[host->data->number];
    m4_define_calls(input, "host_sites", &sites);
    m4_define_calls(input, "peeks", &peeks);
    m4_define_code(input, "host_cuts", names_join(cuts, ", "));
    m4_define_code(input, "host_field", field);
    m4_define_code(input, "host_keys", string_format("KEYS_%s", field));
    m4_define_number(input, "host_choice", host->choice);
    image_define(input, &host->image);
}
