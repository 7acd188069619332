#include "convert/markup.h"

#include "script/unicode.h"

#include <libxml/chvalid.h>
#include <libxml/parser.h>
#include <stdlib.h>
#include <string.h>

static const char *forbidden_replace(const char *text) {
    Text legal = {0};
    while (*text) {
        const char *start = text;
        uint32_t character = unicode_next(&text);
        if (xmlIsCharQ(character))
            text_append(&legal, start, (size_t)(text - start));
        else
            text_print(&legal, u8"\uFFFD");
    }
    return text_string(&legal);
}

static void text_escape(Text *out, const char *text) {
    xmlChar *escaped = xmlEncodeSpecialChars(NULL, (const xmlChar *)forbidden_replace(text));
    if (!escaped)
        fail_tool("out of memory");
    text_append(out, (const char *)escaped, (size_t)xmlStrlen(escaped));
    xmlFree(escaped);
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
