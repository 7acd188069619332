#include "drive/output.h"

#include "base/diagnostic.h"
#include "base/file.h"
#include "base/path.h"
#include "base/workspace.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void output_require_apart(const char *path, Names inputs) {
    EACH (input, inputs)
        if (path && !string_equal(path, "-") &&
            file_is_same(path, string_equal(input, "-") ? "/dev/stdin" : input))
            fail_at((Location){0}, "writing '%s' " OUTPUT_WOULD_OVERWRITE " '%s'", path, input);
}

static mode_t mode_allowed(mode_t mode) {
    mode_t mask = umask(0);
    umask(mask);
    return mode & ~mask;
}

bool output_replace(const char *path, const Text *content, mode_t mode) {
    char *draft = (char *)string_format("%s.lurch-XXXXXX", path_folder(path));
    workspace_adopt(draft);
    int descriptor = mkstemp(draft);
    if (descriptor < 0)
        return false;
    (void)fchmod(descriptor, mode_allowed(mode)); /* some file systems keep no modes */
    close(descriptor);
    return file_store(draft, content->bytes, content->length, mode) && rename(draft, path) == 0;
}

static void standard_output_write(const char *bytes, size_t length) {
    if (fwrite(bytes, 1, length, stdout) != length || fflush(stdout) != 0)
        fail_tool("cannot write to standard output: %s", strerror(errno));
}

void output_print(const char *text) {
    standard_output_write(text, strlen(text));
}

void output_write(const char *path, const Text *content, mode_t mode) {
    if (string_equal(path, "-")) {
        standard_output_write(content->bytes, content->length);
        return;
    }
    struct stat status;
    bool is_special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    const char *resolved = path_resolve(path);
    if (!(is_special ? file_store(path, content->bytes, content->length, mode)
                     : output_replace(resolved ? resolved : path, content, mode)))
        fail_tool("cannot write '%s': %s", path, strerror(errno));
    workspace_clear();
}
