/* Files for tests to read, in a directory that lasts as long as the test program. */
#include "suite.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_DIRECTORIES = 16 };

static char directory[4096];
static pid_t creator;

static int entry_remove(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void scratch_remove(void) {
    if (getpid() == creator) /* and not a child that a test forked */
        (void)nftw(directory, entry_remove, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_directory(void) {
    if (creator)
        return directory;
    const char *parent = getenv("TMPDIR");
    (void)snprintf(directory, sizeof directory, "%s/lurch-unit-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(directory))
        fail_tool("cannot create %s", directory);
    creator = getpid();
    (void)atexit(scratch_remove);
    return directory;
}

const char *scratch_bytes(const char *name, const void *bytes, size_t length) {
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
        (void)mkdir(string_format("%s/%.*s", scratch_directory(), (int)(slash - name), name), 0700);
    const char *path = string_format("%s/%s", scratch_directory(), name);
    FILE *file = fopen(path, "wb");
    if (!file)
        fail_tool("cannot create %s", path);
    size_t written = fwrite(bytes, 1, length, file);
    if (fclose(file) != 0 || written != length)
        fail_tool("cannot write %s", path);
    return path;
}

const char *scratch_file(const char *name, const char *text) {
    return scratch_bytes(name, text, strlen(text));
}
