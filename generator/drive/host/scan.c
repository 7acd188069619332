#include "drive/host/scan.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    Scan scan;
    Map system_files;
    const char *file;
    int line, depth;
    bool is_own;
} Scanner;

bool c_word_starts(char byte) {
    return isalpha((unsigned char)byte) || byte == '_';
}

size_t c_word_length(const char *text) {
    size_t length = 0;
    while (c_word_starts(text[length]) || isdigit((unsigned char)text[length]))
        length++;
    return length;
}

/* Appends the byte of the escape after a backslash, and returns the escape's end. */
static const char *escape_read(const char *next, Text *value) {
    static const char LETTERS[] = "abefnrtv", BYTES[] = "\a\b\033\f\n\r\t\v";
    const char *letter = *next ? strchr(LETTERS, *next) : NULL, *end = next + (*next != 0);
    char byte = *(letter ? &BYTES[letter - LETTERS] : next);
    if (*next == 'x') {
        byte = (char)strtol(next + 1, (char **)&end, 16);
    } else if (isdigit((unsigned char)*next)) {
        size_t digits = strspn(next, "01234567");
        end = next + (digits < 3 ? digits : 3);
        byte = (char)strtol(string_slice(next, (size_t)(end - next)), NULL, 8);
    }
    text_append(value, &byte, 1);
    return end;
}

/* Reads a string or a character constant, and returns its end. */
static const char *quoted_read(const char *next, Text *value) {
    char quote = *next++;
    while (*next && *next != quote && *next != '\n')
        if (*next == '\\')
            next = escape_read(next + 1, value);
        else
            text_append(value, next++, 1);
    return next + (*next == quote);
}

/* `# LINE "FILE" FLAG...`, where flag 1 enters the file and flag 3 marks it as the system's. gcc
 * also gives flag 3 alone, to what a system's macro puts in the user's file. */
static void marker_read(Scanner *scanner, const char *next) {
    Text name = {0};
    scanner->line = (int)strtol(next + 1, (char **)&next, 10) - 1;
    next = quoted_read(next + 1, &name);
    const char *file = scanner->file = text_string(&name);
    bool enters = string_starts(next, " 1"), is_first = !scanner->scan.files.count;
    if (string_starts(next, " 1 3"))
        map_add(&scanner->system_files, file);
    scanner->is_own = !map_get(&scanner->system_files, file) && !string_equal(file, "<built-in>");
    if (*file == '<' || !(enters || is_first))
        return;
    if (names_add(&scanner->scan.files, file) && scanner->is_own)
        PUSH(scanner->scan.own_files, file);
}

static void token_add(Scanner *scanner, CToken token) {
    Scan *scan = &scanner->scan;
    CToken *last = scan->tokens.count ? &scan->tokens.items[scan->tokens.count - 1] : NULL;
    if (!scanner->is_own) {
        if (token.kind == C_WORD)
            map_add(&scan->system_words, token.text);
    } else if (token.kind == C_STRING && last && last->kind == C_STRING &&
               last->in_macro == token.in_macro) {
        last->text = string_format("%s%s", last->text, token.text);
    } else {
        if (token.kind == C_WORD && !map_get(&scan->words, token.text))
            map_put(&scan->words, token.text, (void *)token.file);
        PUSH(scan->tokens, token);
    }
}

static void tokens_read(Scanner *scanner, const char *next, bool in_macro) {
    for (bool spaced = true; *next && *next != '\n';) {
        const char *start = next;
        CToken token = {C_OTHER, NULL, scanner->file, scanner->line, 0, spaced, in_macro};
        spaced = isspace((unsigned char)*next);
        Text value = {0};
        next = strchr("\"'", *next) ? quoted_read(next, &value)
                                    : next + (c_word_length(next) ? c_word_length(next) : 1);
        if (spaced)
            continue;
        token.kind = *start == '"' ? C_STRING : c_word_starts(*start) ? C_WORD : C_OTHER;
        token.text =
            *start == '"' ? text_string(&value) : string_slice(start, (size_t)(next - start));
        scanner->depth -= !in_macro && *start == '}';
        token.depth = scanner->depth;
        scanner->depth += !in_macro && *start == '{';
        token_add(scanner, token);
    }
}

Scan scan_read(const char *text) {
    static const char DEFINE[] = "#define ", VERSION[] = "\n#define __GNUC__ ";
    Scanner scanner = {0};
    for (const char *line = text; *line; scanner.line++) {
        if (string_starts(line, "# ") && isdigit((unsigned char)line[2]))
            marker_read(&scanner, line);
        else if (string_starts(line, DEFINE))
            tokens_read(&scanner, line + strlen(DEFINE), true);
        else if (*line != '#')
            tokens_read(&scanner, line, false);
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    const char *version = strstr(text, VERSION);
    if (version && !strstr(text, "\n#define __clang__ "))
        scanner.scan.gcc_version = (int)strtol(version + strlen(VERSION), NULL, 10);
    return scanner.scan;
}

int scan_find_declared(const Scan *scan, const char *word) {
    EACH (token, scan->tokens)
        if (token.kind == C_WORD && !token.depth && !token.in_macro &&
            string_equal(token.text, word))
            return token_at;
    return -1;
}

static bool ends_declaration(const CToken *token) {
    return token->in_macro ||
           (token->kind == C_OTHER && !token->depth && string_among(token->text, "; }"));
}

const char *scan_declaration(const Scan *scan, int token) {
    const CToken *tokens = scan->tokens.items;
    Text text = {0};
    while (token > 0 && !ends_declaration(&tokens[token - 1]))
        token--;
    for (; token < scan->tokens.count && !ends_declaration(&tokens[token]); token++) {
        const char *word = string_equal(tokens[token].text, "_Bool") ? "bool" : tokens[token].text;
        bool spaced = tokens[token].spaced && text.length && text.bytes[text.length - 1] != '(' &&
                      !string_among(word, ", )");
        if (!string_equal(word, "extern"))
            text_print(&text, tokens[token].kind == C_STRING ? "%s\"%s\"" : "%s%s",
                       spaced ? " " : "", word);
    }
    return text_string(&text);
}
