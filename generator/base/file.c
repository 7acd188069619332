#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool descriptor_load(int descriptor, Text *text) {
    char block[1 << 16];
    ssize_t count;
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0)
        text_reserve(text, (size_t)status.st_size);
    while ((count = read(descriptor, block, sizeof block)) > 0)
        text_append(text, block, (size_t)count);
    return count == 0;
}

/* Closes the file, and keeps the first error. */
static bool descriptor_finish(int descriptor, bool succeeded) {
    int error = errno;
    bool closed = close(descriptor) == 0;
    if (!succeeded)
        errno = error;
    return succeeded && closed;
}

bool file_load(const char *path, Text *text) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor >= 0 && descriptor_finish(descriptor, descriptor_load(descriptor, text));
}

bool file_store(const char *path, const char *bytes, size_t length, mode_t mode) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
    if (descriptor < 0)
        return false;
    for (ssize_t count; length && (count = write(descriptor, bytes, length)) > 0; bytes += count)
        length -= (size_t)count;
    return descriptor_finish(descriptor, length == 0);
}

void standard_streams_hold(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            (void)open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

bool file_is_same(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
