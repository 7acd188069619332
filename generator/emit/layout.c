#include "emit/layout.h"

#include <string.h>

enum { LONGEST_COMMENT = 70, INDENT_WIDTH = 4 };

const char *indentation(int depth) {
    static const char spaces[] = "                                                                ";
    int width = depth * INDENT_WIDTH, widest = (int)sizeof spaces - 1;
    return spaces + (width < widest ? widest - width : 0);
}

const char *comment_make(Location at, const char *text) {
    if (strnlen(text, LONGEST_COMMENT + 1) > LONGEST_COMMENT)
        text = string_format("%s...", string_slice(text, LONGEST_COMMENT));
    text = string_squeeze(text);
    return at.line ? string_format("line %d%s%s", at.line, *text ? ": " : "", text) : text;
}
