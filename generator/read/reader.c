#include "read/reader.h"

#include "base/limits.h"

#include <sys/stat.h>

void reader_note(Reader *reader, Location at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = string_vformat(format, arguments);
    va_end(arguments);
    if (map_add(&reader->noted, text))
        PUSH(reader->chart->notes, (Remark){at, text});
    PUSH(reader->chart->departures, (Remark){at, text});
}

void reader_depart(Reader *reader, Location at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    PUSH(reader->chart->departures, (Remark){at, string_vformat(format, arguments)});
    va_end(arguments);
}

void reader_skip(Reader *reader, Location at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = string_vformat(format, arguments);
    va_end(arguments);
    PUSH(reader->chart->skipped, (Remark){at, text});
}

void reader_count_included(Reader *reader, size_t bytes, Location at) {
    reader->included->bytes += bytes;
    if (reader->included->bytes > LIMIT_FILE_BYTES)
        fail_at(at, "the chart's includes are larger than the limit of %d MB in all",
                LIMIT_FILE_MEGABYTES);
}

Reference reader_resolve(Reader *reader, const Attribute *attribute) {
    Location at = attribute->value_at;
    Reference reference = reference_resolve(attribute->value, at);
    struct stat status;
    if (!reference.path || stat(reference.path, &status) != 0)
        return reference;
    if (++reader->included->files > LIMIT_INCLUDES)
        fail_at(at, "the chart has more includes than the limit of %d", LIMIT_INCLUDES);
    reader_count_included(reader, (size_t)status.st_size, at);
    if (reference.guessed)
        reader_note(reader, at, "a resource that is named by a scheme is read from '%s'",
                    reference.path);
    return reference;
}
