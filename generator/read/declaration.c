#include "read/declaration.h"

#include "read/source.h"

#include <string.h>
#include <strings.h>

static const char SPACE[] = " \t\r\n";

/* The XML declaration, even after blank lines or comments; NULL if there is none. */
static const char *declaration_find(const char *text) {
    while (text && string_starts(text += strspn(text, SPACE), "<!--")) {
        text = strstr(text, "-->");
        text = text ? text + strlen("-->") : NULL;
    }
    bool found = text && string_starts(text, "<?xml") && text[5] && strchr(SPACE, text[5]);
    return found && strstr(text, "?>") ? text : NULL;
}

const char *declaration_encoding(const char *bytes) {
    const char *start = declaration_find(bytes);
    const char *word = start ? strstr(start, "encoding") : NULL;
    if (!word || word > strstr(start, "?>"))
        return NULL;
    word += strlen("encoding");
    word += strspn(word, " \t\r\n=\"'");
    const char *name = string_slice(word, strcspn(word, "\"'?/"));
    bool plain = !*name || !strncasecmp(name, "utf", 3) || !strcasecmp(name, "unicode") ||
                 !strcasecmp(name, "us-ascii") || !strcasecmp(name, "ascii");
    return plain ? NULL : name;
}

const char *declaration_blank(const Source *source, Remarks *notes) {
    const char *start = declaration_find(source->text);
    if (!start)
        return source->text;
    if (start > source->text)
        PUSH(*notes, (Remark){location_after((Location){source, 1, 1}, source->text, start),
                              "the XML declaration is not at the very start of the file"});
    size_t length = strlen(source->text);
    char *text = memcpy(NEW_ARRAY(char, length + 1), source->text, length + 1);
    const char *end = strstr(start, "?>") + strlen("?>");
    for (const char *byte = start; byte < end; byte++)
        text[byte - source->text] = *byte == '\n' ? '\n' : ' ';
    return text;
}
