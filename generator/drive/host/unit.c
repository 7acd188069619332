#include "drive/host/unit.h"

#include "base/path.h"
#include "base/workspace.h"
#include "drive/compiler.h"

#include <errno.h>
#include <unistd.h>

/* So that the compiler takes it for no option. */
static const char *path_argument(const char *path) {
    return strchr("-@", *path) ? string_format("./%s", path) : path;
}

static Text alone_compile(const char *path, Names compiler, const char *job) {
    Names command = command_with(compiler, string_format("%s -x c", job));
    PUSH(command, path_argument(path));
    PUSH(command, "-o");
    Text product;
    Outcome outcome = tool_run(command, &product);
    if (outcome.status)
        tool_blame(outcome, string_format("'%s' does not compile", path));
    return product;
}

Unit unit_read(const char *path, Names compiler, const char *home) {
    if (access(path, R_OK) != 0)
        fail_at((Location){0}, "cannot read '%s': %s", path, strerror(errno));
    Text text = alone_compile(path, compiler, "-E -dD");
    Unit unit = {path, compiler, scan_read(text_string(&text)), digest_new()};
    const char *folder = path_resolve("."); /* which debugging information names */
    digest_add(&unit.digest, text.bytes, text.length);
    digest_add_string(&unit.digest, folder ? folder : "");
    command_digest(&unit.digest, compiler);
    runtime_digest(&unit.digest, home, false);
    return unit;
}

Digest unit_key(const Unit *unit, const char *flags, const Text *after) {
    Digest key = unit->digest;
    digest_add_string(&key, flags);
    digest_add(&key, text_string(after), after->length);
    return key;
}

Outcome unit_compile(const Unit *unit, const char *flags, const Text *after, Text *object) {
    Text source = {0};
    text_print(&source, "#line 1 \"lurch\"\n%s", text_string(after));
    Names command = command_with(unit->compiler, flags);
    PUSH(command, string_format("-ffile-prefix-map=%s=", workspace_path("")));
    PUSH(command, "-include");
    PUSH(command, path_argument(unit->path));
    PUSH(command, tool_input("unit.c", &source));
    return tool_run(command_with(command, "-c -o"), object);
}

_Noreturn void unit_blame(const Unit *unit, Outcome outcome) {
    alone_compile(unit->path, unit->compiler, "-c");
    tool_blame(outcome, string_format("'%s' cannot be used as the chart uses it", unit->path));
}

Text unit_object(const Unit *unit, const char *flags, const Text *after) {
    Digest key = unit_key(unit, flags, after);
    Text object;
    if (product_recall(key, &object))
        return object;
    Outcome outcome = unit_compile(unit, flags, after, &object);
    if (outcome.status)
        unit_blame(unit, outcome);
    product_keep(key, &object);
    return object;
}
