#include "base/path.h"

#include "base/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_folder(const char *path) {
    return string_slice(path, (size_t)(path_name(path) - path));
}

const char *path_resolve(const char *path) {
    char real[PATH_MAX];
    return string_copy(realpath(path, real));
}

const char *program_find(const char *name) {
    if (strchr(name, '/'))
        return path_resolve(name);
    const char *folders = getenv("PATH");
    for (folders = folders ? folders : "/bin:/usr/bin";; folders++) {
        int length = (int)strcspn(folders, ":");
        const char *path = length ? string_format("%.*s/%s", length, folders, name) : name;
        if (access(path, X_OK) == 0)
            return path_resolve(path);
        folders += length;
        if (!*folders)
            return NULL;
    }
}
