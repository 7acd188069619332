#include "convert/markup.h"

#include "base/diagnostic.h"

#include <stdlib.h>
#include <string.h>

static const char *entity_of(char byte) {
    switch (byte) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return "&quot;";
    case '\'': return "&#39;";
    case '\r': return "&#13;";
    default: return NULL;
    }
}

/* The bytes in the character at `text` if XML forbids it, and otherwise 0. */
static int forbidden_length(const char *text) {
    if ((unsigned char)*text < ' ')
        return !strchr("\t\n\r", *text);
    return string_starts(text, "\xef\xbf\xbe") || string_starts(text, "\xef\xbf\xbf") ? 3 : 0;
}

static void text_escape(Text *out, const char *text) {
    while (*text) {
        int forbidden = forbidden_length(text);
        const char *substitute = forbidden ? "\xef\xbf\xbd" : entity_of(*text);
        text_append(out, substitute ? substitute : text, substitute ? strlen(substitute) : 1);
        text += forbidden ? forbidden : 1;
    }
}

void markup_print(Text *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *mark; (mark = strchr(format, '%'));) {
        text_append(out, format, (size_t)(mark - format));
        char *conversion = (char *)mark + 1;
        int precision = *conversion == '.' ? (int)strtol(conversion + 1, &conversion, 10) : 0;
        REQUIRE(*conversion && strchr("sdf", *conversion));
        if (*conversion == 's')
            text_escape(out, va_arg(arguments, const char *));
        else if (*conversion == 'd')
            text_print(out, "%d", va_arg(arguments, int));
        else
            text_print(out, "%.*f", precision, va_arg(arguments, double));
        format = conversion + 1;
    }
    text_append(out, format, strlen(format));
    va_end(arguments);
}
