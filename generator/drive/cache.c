#include "drive/cache.h"

#include "base/file.h"
#include "drive/digest.h"
#include "drive/output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char ENTRY_PREFIX[] = "checker-", DRAFT_PREFIX[] = ".lurch-";

/* A draft as old as this was left by a run that was killed. */
enum { DRAFT_SECONDS = 3600 };

typedef struct {
    const char *path;
    struct timespec used;
    off_t size;
} Entry;

typedef LIST(Entry) Entries;

static const char *folder_choose(void) {
    const char *chosen = getenv("LURCH_CACHE"), *shared = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (chosen && *chosen)
        return chosen;
    if (shared && *shared == '/')
        return string_format("%s/lurch", shared);
    return home && *home == '/' ? string_format("%s/.cache/lurch", home) : NULL;
}

static bool is_private(const struct stat *status) {
    return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

/* A command may compile twice, and says this once. */
static void unusable_warn(const char *folder, const char *why) {
    static bool warned;
    if (!warned)
        warn_tool("cannot use the cache '%s': %s; set LURCH_CACHE to a folder of your own", folder,
                  why);
    warned = true;
}

/* Why the folder cannot be made or trusted, or NULL. */
static const char *folder_make(const char *folder) {
    for (const char *slash = folder; (slash = strchr(slash + 1, '/'));)
        mkdir(string_slice(folder, (size_t)(slash - folder)), 0700);
    struct stat status;
    if ((mkdir(folder, 0700) != 0 && errno != EEXIST) || stat(folder, &status) != 0)
        return strerror(errno);
    if (!S_ISDIR(status.st_mode))
        return "it is not a folder";
    return is_private(&status) ? NULL : "another user may write to it";
}

const char *cache_open(void) {
    const char *folder = folder_choose();
    const char *why_not = folder ? folder_make(folder) : NULL;
    if (why_not)
        unusable_warn(folder, why_not);
    return why_not ? NULL : folder;
}

static const char *entry_path(const char *folder, const char *key) {
    return string_format("%s/%s%s", folder, ENTRY_PREFIX, key);
}

static const char *checksum(const char *key, const char *bytes, size_t length) {
    Digest digest = digest_new();
    digest_add_string(&digest, key);
    digest_add(&digest, bytes, length);
    return digest_hex(digest);
}

static bool entry_is_sound(int descriptor, const char *key) {
    struct stat status;
    Text content = {0};
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) || !is_private(&status) ||
        status.st_size > CACHE_BYTES || !descriptor_load(descriptor, &content) ||
        content.length <= DIGEST_DIGITS)
        return false;
    size_t length = content.length - DIGEST_DIGITS;
    return string_equal(content.bytes + length, checksum(key, content.bytes, length));
}

int cache_get(const char *folder, const char *key) {
    const char *path = entry_path(folder, key);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return -1;
    bool sound = entry_is_sound(descriptor, key);
    if (!sound) {
        warn_tool("'%s' in the cache is damaged, and is not used", path);
        unlink(path);
    }
    if (!sound || access(path, X_OK) != 0) {
        close(descriptor);
        return -1;
    }
    futimens(descriptor, NULL);
    return descriptor;
}

static bool is_entry_name(const char *name) {
    return string_starts(name, ENTRY_PREFIX) &&
           strlen(name) == strlen(ENTRY_PREFIX) + DIGEST_DIGITS;
}

/* Removes abandoned drafts on the way. A file of any other name is not ours. */
static Entries entries_list(const char *folder) {
    Entries entries = {0};
    DIR *listing = opendir(folder);
    if (!listing)
        return entries;
    for (const struct dirent *file; (file = readdir(listing));) {
        const char *path = string_format("%s/%s", folder, file->d_name);
        struct stat status;
        if (lstat(path, &status) != 0)
            continue;
        if (is_entry_name(file->d_name))
            PUSH(entries, (Entry){path, status.st_mtim, status.st_size});
        if (string_starts(file->d_name, DRAFT_PREFIX) &&
            time(NULL) - status.st_mtime > DRAFT_SECONDS)
            unlink(path);
    }
    closedir(listing);
    return entries;
}

static int newest_first(const void *a, const void *b) {
    struct timespec left = ((const Entry *)a)->used, right = ((const Entry *)b)->used;
    if (left.tv_sec != right.tv_sec)
        return left.tv_sec < right.tv_sec ? 1 : -1;
    return (left.tv_nsec < right.tv_nsec) - (left.tv_nsec > right.tv_nsec);
}

static void cache_trim(const char *folder) {
    Entries entries = entries_list(folder);
    if (!entries.items)
        return;
    qsort(entries.items, (size_t)entries.count, sizeof *entries.items, newest_first);
    off_t size = 0;
    EACH (entry, entries) {
        size += entry.size;
        if (entry_at >= CACHE_ENTRIES || size > CACHE_BYTES)
            unlink(entry.path);
    }
}

void cache_put(const char *folder, const char *key, const Text *executable) {
    Text content = {0};
    text_append(&content, executable->bytes, executable->length);
    text_print(&content, "%s", checksum(key, executable->bytes, executable->length));
    if (!output_replace(entry_path(folder, key), &content, 0700))
        unusable_warn(folder, strerror(errno));
    cache_trim(folder);
}
