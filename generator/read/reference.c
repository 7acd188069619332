/* A chart may come from a stranger, so it may read only regular files under the allowed folders. A
 * reference is first turned into a local path. The real path, with symbolic links resolved, is then
 * compared with those folders. Every path that was tried is recorded, for the dependency file of a
 * build. */
#include "read/reference.h"

#include "base/map.h"
#include "base/path.h"

#include <ctype.h>
#include <errno.h>
#include <libxml/uri.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* Real paths, each ending in a slash. */
static Names allowed_folders;
static Names files_found, files_absent;
static Map files_listed;
static Map originals; /* by the paths of their copies */

static const char *folder_real(const char *path) {
    const char *real = path_resolve(string_format("%s%s.", path, *path ? "/" : ""));
    return !real || string_equal(real, "/") ? real : string_format("%s/", real);
}

void reference_allow_folder(const char *path) {
    const char *real = folder_real(path);
    if (!real)
        fail_at((Location){0}, "cannot allow the folder '%s': %s", path, strerror(errno));
    names_add(&allowed_folders, real);
}

const char *reference_allow_tree(const char *chart_path) {
    const char *identity = path_resolve(chart_path);
    const char *folder = folder_real(path_folder(chart_path));
    const char *working = folder_real("");
    if (!identity || !folder)
        return chart_path;
    names_add(&allowed_folders, folder);
    names_add(&allowed_folders, path_folder(identity));
    if (working && !string_equal(working, "/") && string_starts(folder, working))
        names_add(&allowed_folders, working);
    return identity;
}

void reference_note_copy(const char *copy, const char *original) {
    if (folder_real(path_folder(original))) /* it may have been deleted */
        reference_allow_folder(path_folder(original));
    reference_allow_tree(original);
    map_put(&originals, copy, (void *)original);
}

void reference_forget_folders(void) {
    allowed_folders = files_found = files_absent = (Names){0};
    files_listed = originals = (Map){0};
}

Names reference_files_found(void) {
    return files_found;
}

Names reference_files_absent(void) {
    return files_absent;
}

static bool is_allowed(const char *identity) {
    EACH (folder, allowed_folders)
        if (string_starts(identity, folder))
            return true;
    return false;
}

/* The length of a leading `scheme:`, or 0. A drive letter counts as one, and so does the bare colon
 * of a Qt resource. A URI parser would reject those, and names with spaces. */
static size_t scheme_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("+-.", text[length])))
        length++;
    return text[length] == ':' ? length + 1 : 0;
}

static const char *path_beside(const char *referrer, const char *name) {
    while (string_starts(name, "./"))
        name += 2;
    const char *folder = *name == '/' ? "" : path_folder(referrer);
    return string_format("%s%s", !*folder && string_equal(name, "-") ? "./" : folder, name);
}

/* The name as written if there is such a file, and otherwise read as a URI or a Windows path. */
static const char *path_find(const char *referrer, const char *name) {
    const char *path = path_beside(referrer, name);
    if (access(path, F_OK) == 0)
        return path;
    char *plain = NEW_ARRAY(char, strlen(name) + 1);
    (void)xmlURIUnescapeString(name, 0, plain);
    for (char *slash = strchr(plain, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    return path_beside(referrer, plain);
}

static const char *name_last(const char *name) {
    const char *last = name + strlen(name);
    while (last > name && !strchr("/\\:", last[-1]))
        last--;
    return last;
}

static void file_list(Names *files, const char *path) {
    if (map_add(&files_listed, path))
        PUSH(*files, path);
}

static Reference reference_check(Reference reference, const char *path, Location at) {
    struct stat status;
    const char *identity = path_resolve(path);
    if (stat(path, &status) != 0)
        reference.why_not = errno == ENOENT ? "there is no such file" : strerror(errno);
    else if (S_ISDIR(status.st_mode))
        reference.why_not = "it is a folder";
    else if (!S_ISREG(status.st_mode) || !identity)
        fail_at(at, "'%s' is a device or a pipe, which a chart may not read", path);
    else if (!is_allowed(identity))
        fail_at(at, "'%s' is outside the chart's tree; to let the chart read it, add: --allow %s",
                path, path_folder(identity));
    else if (access(path, R_OK) != 0)
        reference.why_not = strerror(errno);
    reference.path = reference.why_not ? NULL : path;
    reference.identity = identity;
    if (reference.path || !identity)
        file_list(reference.path ? &files_found : &files_absent, path);
    return reference;
}

Reference reference_resolve(const char *text, Location at) {
    Reference reference = {0};
    const char *referrer = at.source ? at.source->path : "";
    const char *hash = strrchr(text, '#');
    const char *name = hash ? string_slice(text, (size_t)(hash - text)) : text;
    reference.fragment = hash && hash[1] ? hash + 1 : NULL;
    if (!*name)
        return reference_check(reference, referrer, at);
    size_t scheme = scheme_length(name);
    if (strncasecmp(name, "file:", strlen("file:")) == 0) {
        name += scheme + (string_starts(name + scheme, "//") ? 2 : 0);
        name += string_starts(name, "localhost/") ? strlen("localhost") : 0;
    } else if (scheme && string_starts(name + scheme, "//") && name[scheme + 2] != '/') {
        reference.remote = true;
        reference.why_not = "lurch does not use the network";
        return reference;
    } else if (scheme) {
        reference.guessed = true;
        name = name_last(name);
    }
    const char *original = map_get(&originals, referrer);
    return reference_check(reference, path_find(original ? original : referrer, name), at);
}
