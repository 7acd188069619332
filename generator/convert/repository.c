#include "convert/repository.h"

#include "base/path.h"

#include <unistd.h>

/* The nearest folder at or above this one that has a `.git`, which in a worktree is a file. */
static const char *root_above(const char *folder) {
    while (*folder && access(string_format("%s.git", folder), F_OK) != 0)
        folder = path_folder(string_slice(folder, strlen(folder) - 1));
    return *folder ? folder : NULL;
}

Repository repository_find(const Source *source) {
    const char *working = path_resolve(".");
    if (working && !string_equal(working, "/"))
        working = string_format("%s/", working);
    const char *chart = source ? path_resolve(source->path) : NULL;
    const char *root = working ? root_above(working) : NULL;
    const char *charts_root = chart ? root_above(path_folder(chart)) : NULL;
    if (charts_root && !(root && string_starts(chart, root)))
        root = charts_root;
    return (Repository){.root = root ? root : working};
}

/* Without empty steps, `.`, and each `..` that has a folder before it. */
static const char *path_tidy(const char *path) {
    bool absolute = *path == '/';
    Names steps = {0};
    while (*(path += strspn(path, "/"))) {
        const char *step = string_slice(path, strcspn(path, "/"));
        path += strlen(step);
        bool up = string_equal(step, "..");
        if (up && steps.count && !string_equal(steps.items[steps.count - 1], ".."))
            steps.count--;
        else if (!string_equal(step, ".") && !(up && absolute))
            PUSH(steps, step);
    }
    return string_format("%s%s", absolute ? "/" : "", names_join(steps, "/"));
}

const char *repository_path(Repository *repository, const char *path) {
    const char **known = map_get_or_new(&repository->paths, path, sizeof *known);
    if (!*known) {
        const char *real = path_resolve(path), *root = repository->root;
        real = real ? real : path_tidy(path);
        *known = root && string_starts(real, root) ? real + strlen(root) : real;
    }
    return *known;
}

const char *repository_chart_name(Repository *repository, const char *path) {
    path = repository_path(repository, path);
    const char *ending = strrchr(path, '.');
    return string_equal(ending, ".scxml") ? string_slice(path, (size_t)(ending - path)) : path;
}

/* The files that come before the options, and that of --settings. */
static Names files_among(Names arguments) {
    static const char joined[] = "--settings=";
    Names files = {0};
    bool in_options = false;
    EACH (word, arguments) {
        in_options |= *word == '-';
        if (!in_options || (word_at && string_equal(arguments.items[word_at - 1], "--settings")))
            PUSH(files, word);
        else if (strncmp(word, joined, strlen(joined)) == 0)
            PUSH(files, word + strlen(joined));
    }
    return files;
}

const char *repository_run_name(Repository *repository, const Run *run) {
    const Source *first = run->model.at.source;
    Names parts = {0};
    PUSH(parts, first ? repository_chart_name(repository, first->path) : run->model.name);
    Names others = files_among(run->model.arguments);
    EACH (path, others)
        PUSH(parts, repository_chart_name(repository, path));
    return names_join(parts, "+");
}
