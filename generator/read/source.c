#include "read/source.h"

#include "base/limits.h"
#include "base/map.h"

#include <errno.h>
#include <iconv.h>
#include <libxml/encoding.h>
#include <libxml/xmlstring.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

const char *source_name(const char *path) {
    return string_equal(path, "-") ? "<stdin>" : path;
}

static Source *source_new(const char *path) {
    Source *source = NEW(Source);
    source->path = source_name(path);
    return source;
}

static _Noreturn void fail_unreadable(Location at, int error) {
    if (error == ENOMEM || error == EMFILE || error == ENFILE || error == EIO)
        fail_tool("cannot read '%s': %s", at.source->path, strerror(error));
    fail_at(at, "cannot read the file: %s", strerror(error));
}

static Text bytes_read(const char *path) {
    Location at = {.source = source_new(path)};
    FILE *file = string_equal(path, "-") ? stdin : fopen(path, "rb");
    if (!file)
        fail_unreadable(at, errno);
    Text bytes = {0};
    char buffer[BUFSIZ];
    while (bytes.length <= LIMIT_FILE_BYTES && !feof(file) && !ferror(file))
        text_append(&bytes, buffer, fread(buffer, 1, sizeof buffer, file));
    int error = ferror(file) ? errno : 0;
    if (file != stdin)
        (void)fclose(file);
    if (error)
        fail_unreadable(at, error);
    if (bytes.length > LIMIT_FILE_BYTES)
        fail_at(at, "the file is larger than the limit of %d MB", LIMIT_FILE_MEGABYTES);
    return bytes;
}

/* A pipe gives its bytes only once, and `lurch diff` reads its files several times. */
Text source_bytes(const char *path) {
    static Map pipes;
    struct stat status;
    if (!string_equal(path, "-") && (stat(path, &status) != 0 || !S_ISFIFO(status.st_mode)))
        return bytes_read(path);
    Text *kept = map_get_or_new(&pipes, path, sizeof *kept), bytes = {0};
    *kept = kept->length ? *kept : bytes_read(path);
    text_append(&bytes, text_string(kept), kept->length);
    return bytes;
}

/* The encoding that the start of the file shows, or NULL. libxml2 reads the byte-order mark. It is
 * given three bytes, since with four it would also take "<?xm" for a sign of UTF-8. */
static const char *encoding_detect(Text bytes) {
    const char *start = text_string(&bytes);
    int length = bytes.length < 3 ? (int)bytes.length : 3;
    /* lurch accepts two forms that libxml2 cannot tell: UTF-32, and UTF-16 with no mark. */
    if (bytes.length >= 4 &&
        (!memcmp(start, "\xff\xfe\0\0", 4) || !memcmp(start, "\0\0\xfe\xff", 4)))
        return "UTF-32";
    if (bytes.length >= 2 && !start[0] != !start[1])
        return start[0] ? "UTF-16LE" : "UTF-16BE";
    return xmlGetCharEncodingName(xmlDetectCharEncoding((const xmlChar *)start, length));
}

/* On failure, `text` holds what came before the first bad byte. */
static bool bytes_convert(Text bytes, const char *encoding, Text *text, Location at) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    bool opened = converter != (iconv_t)-1; /* NOLINT(performance-no-int-to-ptr): its error value */
    if (!opened && errno != EINVAL)
        fail_unreadable(at, errno);
    if (!opened)
        fail_at(at, "the encoding '%s' is not known; save the file as UTF-8", encoding);
    size_t room = 4 * bytes.length; /* no character takes more in UTF-8 */
    char *start = NEW_ARRAY(char, room + 1), *end = start;
    bool valid = iconv(converter, &bytes.bytes, &bytes.length, &end, &room) != (size_t)-1;
    (void)iconv_close(converter);
    *text = (Text){.bytes = start, .length = (size_t)(end - start)};
    return valid;
}

/* Turns CR and CR LF into LF, in place. It also drops a byte-order mark from the start of any line,
 * since files that were concatenated have one where each begins. */
static const char *newlines_unify(char *text) {
    char *kept = text;
    for (const char *next = text; *next; next++) {
        if ((kept == text || kept[-1] == '\n') && string_starts(next, BYTE_ORDER_MARK))
            next += strlen(BYTE_ORDER_MARK) - 1;
        else if (*next != '\r')
            *kept++ = *next;
        else if (next[1] != '\n')
            *kept++ = '\n';
    }
    *kept = '\0';
    return text;
}

static Location end_of(const Source *source, Text text) {
    return location_after((Location){source, 1, 1}, text.bytes, text.bytes + strlen(text.bytes));
}

const Source *source_decode(const char *path, Text bytes, const char *declared, Remarks *notes) {
    Source *source = source_new(path);
    Location whole = {.source = source};
    const char *detected = encoding_detect(bytes);
    const char *encoding = detected ? detected : declared;
    Text text;
    if (!bytes_convert(bytes, encoding ? encoding : "UTF-8", &text, whole)) {
        Location at = end_of(source, text);
        if (encoding)
            fail_at(at, "the bytes here are not %s, as the file says that they are", encoding);
        if (notes)
            PUSH(*notes, (Remark){at, "the file is not UTF-8, and is read as Latin-1"});
        if (!bytes_convert(bytes, "WINDOWS-1252", &text, whole))
            (void)bytes_convert(bytes, "ISO-8859-1", &text, whole);
    }
    if (strlen(text.bytes) < text.length)
        fail_at(end_of(source, text), "this is not a text file: it holds a zero byte");
    source->text = newlines_unify(text.bytes);
    return source;
}

const Source *source_load(const char *path) {
    return source_decode(path, source_bytes(path), NULL, NULL);
}

Remarks source_lines(const Source *source) {
    Remarks lines = {0};
    const char *start = source->text;
    for (int line = 1; *start; line++) {
        const char *first = start + strspn(start, " \t");
        const char *end = first + strcspn(first, "\n");
        const char *last = end;
        while (last > first && (last[-1] == ' ' || last[-1] == '\t'))
            last--;
        Location at = {source, line, (int)(first - start) + 1};
        if (last > first && *first != '#')
            PUSH(lines, (Remark){at, string_slice(first, (size_t)(last - first))});
        start = *end ? end + 1 : end;
    }
    return lines;
}
