/* A build system that misreads a name rebuilds nothing, and an old checker then passes. So a name
 * is written in a way that each reader of the form understands, or else refused. */
#include "drive/depfile.h"

#include "base/diagnostic.h"

#include <string.h>

static const char UNWRITABLE[] = "\n\r\t;|\\";

/* What needs a backslash. Make expands wildcards, but a name with * or ? still matches itself. */
static const char IN_PREREQUISITE[] = " #:[", IN_TARGET[] = " #:[%";

static Text list_text(Names read, Names absent) {
    Text text = {0};
    EACH (path, absent)
        names_add(&read, path);
    EACH (path, read) {
        if (strchr(path, '\n'))
            fail_at((Location){0}, "a dependency file cannot name %s, which holds a line break",
                    string_quote(path));
        text_print(&text, "%s\n", path);
    }
    return text;
}

/* `special` are the characters that need a backslash in this part of a rule. GNU Make does not look
 * for an assignment's = inside a function. */
static const char *name_escape(const char *name, const char *special, bool for_gnu_make) {
    if (strpbrk(name, UNWRITABLE) || (!for_gnu_make && strchr(name, '=')))
        fail_at((Location){0},
                "a dependency file cannot name %s, as Make would misread it; use a relative path, "
                "or give --depfile a name that ends in %s",
                string_quote(name), strpbrk(name, UNWRITABLE) ? ".files" : ".mk or .files");
    Text text = {0};
    for (; *name; name++)
        if (*name == '$')
            text_add(&text, "$$");
        else if (*name == '=')
            text_add(&text, "$(strip =)");
        else
            text_print(&text, "%s%c", strchr(special, *name) ? "\\" : "", *name);
    return text_string(&text);
}

static void rule_add(Text *text, const char *target, Names read, bool for_gnu_make) {
    text_print(text, "%s:", target);
    EACH (path, read)
        text_print(text, " \\\n  %s", name_escape(path, IN_PREREQUISITE, for_gnu_make));
}

static Text gnu_make_text(const char *target, Names read, Names absent) {
    Text text = {0};
    rule_add(&text, name_escape(target, IN_TARGET, true), read, true);
    EACH (path, absent)
        if (!strpbrk(path, UNWRITABLE) && !strpbrk(path, " ()#:"))
            text_print(&text, " \\\n  $(wildcard %s)", name_escape(path, "*?[", true));
    text_add(&text, "\n");
    /* With these, a file that has since been removed causes a rebuild and not an error. */
    EACH (path, read)
        text_print(&text, "%s:\n", name_escape(path, IN_TARGET, true));
    return text;
}

/* As `cc -MD -MP` writes it. In a target, Make needs a backslash before % and [, which Ninja and
 * CMake take for a part of the name. So such a target gets a rule in each spelling. */
static Text compiler_text(const char *target, Names read) {
    Text text = {0};
    rule_add(&text, name_escape(target, IN_TARGET, false), read, false);
    if (strpbrk(target, "%["))
        rule_add(&text, string_format("\n%s", name_escape(target, " #:", false)), read, false);
    text_add(&text, "\n");
    EACH (path, read)
        text_print(&text, "%s:\n", name_escape(path, IN_TARGET, false));
    return text;
}

Text depfile_text(const char *path, const char *target, Names read, Names absent) {
    const char *ending = strrchr(path, '.');
    return string_equal(ending, ".files") ? list_text(read, absent)
           : string_equal(ending, ".mk")  ? gnu_make_text(target, read, absent)
                                          : compiler_text(target, read);
}
