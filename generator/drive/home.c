#include "drive/home.h"

#include "base/diagnostic.h"
#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool is_home(const char *folder) {
    return access(string_format("%s/liblurch.a", folder), F_OK) == 0;
}

Home home_find(const char *program) {
    const char *executable = path_resolve("/proc/self/exe");
    if (!executable)
        executable = program_find(program);
    if (!executable)
        fail_tool("cannot tell where '%s' is installed", program);
    const char *beside = string_slice(executable, strlen(path_folder(executable)) - 1);
    const char *installed = string_format("%s/../lib/lurch", beside);
    if (!is_home(beside) && !is_home(installed))
        fail_tool("liblurch.a, which is part of lurch, is in neither '%s' nor '%s'", beside,
                  installed);
    const char *folder = is_home(beside) ? beside : installed;
    return (Home){folder, string_format("%s/templates", folder)};
}

Text home_load(const char *path) {
    Text content = {0};
    if (!file_load(path, &content))
        fail_tool("cannot read '%s', which is part of lurch: %s", path, strerror(errno));
    return content;
}

/* Each file is put in once, so a header has no more need of its include guard. */
static const char *without_guard(const char *name, const char *text) {
    const char *guard = strstr(text, "\n#ifndef "), *end = strrchr(text, '#');
    if (!string_equal(strrchr(name, '.'), ".h") || !guard)
        return text;
    const char *body = strstr(guard, "\n\n");
    return string_format("%.*s%.*s", (int)(guard - text), text, (int)(end - body - 2), body + 1);
}

static void embed(Text *out, const char *text, Home home, Names *embedded) {
    static const char INCLUDE[] = "#include \"";
    for (size_t length; *text; text += length) {
        length = strcspn(text, "\n");
        length += text[length] == '\n';
        if (string_starts(text, "/* clang-format "))
            continue;
        if (!string_starts(text, INCLUDE)) {
            text_append(out, text, length);
            continue;
        }
        const char *name = text + strlen(INCLUDE);
        name = string_slice(name, strcspn(name, "\""));
        if (names_add(embedded, name)) {
            Text file = home_load(string_format("%s/standalone/%s", home.folder, name));
            embed(out, without_guard(name, text_string(&file)), home, embedded);
        } else {
            length += text[length] == '\n'; /* and the blank line after it */
        }
    }
}

Text home_embed_runtime(Home home, Text source) {
    Text out = {0};
    embed(&out, text_string(&source), home, &(Names){0});
    return out;
}
