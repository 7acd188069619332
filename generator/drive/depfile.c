#include "drive/depfile.h"

#include "base/diagnostic.h"

#include <string.h>

static const char UNWRITABLE[] = "\n\r\t;=|\\";

/* `special` are the characters that need a backslash in this part of a rule. */
static const char *name_escape(const char *name, const char *special) {
    if (strpbrk(name, UNWRITABLE))
        fail_at((Location){0},
                "a dependency file cannot name %s, as Make cannot read ; = | \\ or a control "
                "character in a name",
                string_quote(name));
    Text text = {0};
    for (; *name; name++)
        text_print(&text, "%s%c", *name == '$' ? "$" : strchr(special, *name) ? "\\" : "", *name);
    return text_string(&text);
}

Text depfile_text(const char *target, Names read, Names absent, bool for_gnu_make) {
    Text text = {0};
    text_print(&text, "%s:", name_escape(target, " #:%"));
    EACH (path, read)
        text_print(&text, " \\\n  %s", name_escape(path, " #:"));
    EACH (path, absent)
        if (for_gnu_make && !strpbrk(path, UNWRITABLE) && !strpbrk(path, " ()#:"))
            text_print(&text, " \\\n  $(wildcard %s)", name_escape(path, "*?["));
    text_print(&text, "\n");
    /* With these, a file that has since been removed causes a rebuild and not an error. */
    EACH (path, read)
        text_print(&text, "%s:\n", name_escape(path, " #:%"));
    return text;
}
