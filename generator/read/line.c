#include "read/line.h"

#include "base/limits.h"
#include "script/unicode.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char SPACE[] = " \t\r\n";

Line line_start(const char *text, Location at) {
    Line line = {text, at};
    line_move(&line, text);
    return line;
}

void line_move(Line *line, const char *next) {
    next += strspn(next, SPACE);
    line->at = location_after(line->at, line->next, next);
    line->next = next;
}

bool line_accept(Line *line, const char *text) {
    if (!string_starts(line->next, text))
        return false;
    line_move(line, line->next + strlen(text));
    return true;
}

/* Describes a character that word processors and web pages put in place of a space or a quote. NULL
 * for any other. */
static const char *lookalike_name(uint32_t character) {
    if (character >= 0x2018 && character <= 0x201f)
        return "a curly quote";
    if (character > '~' && (unicode_is_space(character) || character == 0x200b))
        return "not a plain space";
    return NULL;
}

/* This is only a warning, since a name may hold any character. It is given once for each file. */
static void lookalikes_warn(const char *word, Location at) {
    static const Source *warned;
    for (; *word && warned != at.source; at.column++) {
        uint32_t character = unicode_next(&word);
        const char *name = lookalike_name(character);
        if (name) {
            warn_at(at, string_format("U+%04X is %s, and is read as a part of the word",
                                      (unsigned)character, name));
            warned = at.source;
        }
    }
}

const char *line_until(Line *line, const char *stops, const char *what) {
    size_t length = strcspn(line->next, stops);
    if (!length)
        line_fail(line, what);
    const char *taken = string_slice(line->next, length);
    lookalikes_warn(taken, line->at);
    line_move(line, line->next + length);
    return taken;
}

const char *line_word(Line *line, const char *what) {
    char quote = *line->next;
    if (quote != '\'' && quote != '"')
        return line_until(line, SPACE, what);
    Text word = {0};
    const char *next = line->next + 1;
    for (; *next != quote; next++) {
        if (!*next)
            fail_at(line->at, "the string has no closing quote");
        next += *next == '\\' && (next[1] == quote || next[1] == '\\');
        text_append(&word, next, 1);
    }
    line_move(line, next + 1);
    return text_string(&word);
}

const char *line_word_spell(const char *word) {
    if (!strchr("'\"+@#", *word) && !strpbrk(word, SPACE))
        return word;
    Text spelt = {0};
    for (; *word; word++)
        text_print(&spelt, "%s%c", strchr("\"\\", *word) ? "\\" : "", *word);
    return string_format("\"%s\"", text_string(&spelt));
}

int64_t line_integer(Line *line, const char *what) {
    char *end;
    long long number = strtoll(line->next, &end, 10);
    if (end == line->next || !(strchr(SPACE, *end) || string_starts(end, "..")))
        line_fail(line, what);
    if ((double)number > LIMIT_WHOLE_NUMBER || (double)number < -LIMIT_WHOLE_NUMBER)
        fail_at(line->at, "the number is past the limit of %.0f", LIMIT_WHOLE_NUMBER);
    line_move(line, end);
    return number;
}

Node *line_expression(Line *line, const char *end) {
    Location at = line->at;
    if (line->next >= end)
        fail_at(at, "expected an expression");
    const char *text = string_slice(line->next, (size_t)(end - line->next));
    line_move(line, end);
    return script_parse_strictly(text, at);
}

static bool is_in_word(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || (byte & 0x80);
}

/* `last` is the byte before the text, spaces aside. */
static bool word_stands_at(const char *text, const char *word, char last) {
    return (is_in_word(last) || (last && strchr(")]'\"", last))) && !is_in_word(text[-1]) &&
           !is_in_word(text[strlen(word)]);
}

const char *line_find(const Line *line, const char *sign) {
    char quote = '\0', last = '\0';
    int depth = 0;
    for (const char *text = line->next; *text; text++) {
        if (quote && *text == '\\' && text[1])
            text++;
        else if (quote)
            quote = *text == quote ? '\0' : quote;
        else if (string_starts(text, sign) &&
                 (is_in_word(*sign) ? depth <= 0 && word_stands_at(text, sign, last)
                                    : depth <= 0 || *sign != '}'))
            return text;
        else if (strchr("'\"`", *text))
            quote = *text;
        else
            depth += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
        last = strchr(SPACE, *text) ? last : *text;
    }
    return NULL;
}

_Noreturn void line_fail(const Line *line, const char *what) {
    if (!*line->next)
        fail_at(line->at, "expected %s", what);
    if (*line->next == '#')
        fail_at(line->at, "expected %s; a comment must have a line of its own", what);
    fail_at(line->at, "expected %s, but found '%.*s'", what, (int)strcspn(line->next, SPACE),
            line->next);
}

void line_finish(const Line *line) {
    if (*line->next)
        line_fail(line, "the end of the line");
}
