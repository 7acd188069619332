#include "emit/m4.h"

#include "base/child.h"
#include "base/file.h"
#include "base/workspace.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_COMMENT = 70, INDENT_WIDTH = 4 };

/* The builtins that reach outside m4. */
static const char REMOVED_BUILTINS[] =
    "syscmd esyscmd include sinclude mkstemp maketemp debugfile builtin undivert";

static const char HEX_DIGITS[] = "0123456789abcdef";

static bool is_plain(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
           (byte >= '-' && byte <= ':') || (byte >= '<' && byte <= '>') || byte == ' ' ||
           byte == '+';
}

static void encoded_add(Text *text, const char *user_text) {
    for (;;) {
        const char *plain = user_text;
        while (is_plain(*user_text))
            user_text++;
        text_append(text, plain, (size_t)(user_text - plain));
        unsigned char byte = (unsigned char)*user_text++;
        if (!byte)
            return;
        text_append(text, (char[]){'@', HEX_DIGITS[byte >> 4], HEX_DIGITS[byte & 15]}, 3);
    }
}

const char *m4_encode(const char *user_text) {
    Text text = {0};
    encoded_add(&text, user_text);
    return text_string(&text);
}

void m4_call(Text *calls, const char *macro, const char *types, ...) {
    va_list arguments;
    va_start(arguments, types);
    text_add(calls, macro);
    text_add(calls, "(`");
    for (const char *type = types; *type; type++) {
        if (type > types)
            text_add(calls, "',`");
        switch (*type) {
        case 'd': text_add_number(calls, va_arg(arguments, int)); break;
        case 'l': text_add_number(calls, va_arg(arguments, int64_t)); break;
        case 'b': text_add(calls, va_arg(arguments, int) ? "true" : "false"); break;
        case 't': encoded_add(calls, va_arg(arguments, const char *)); break;
        default: text_add(calls, va_arg(arguments, const char *));
        }
    }
    text_add(calls, "')");
    va_end(arguments);
}

void m4_define(Text *input, const char *name, const char *body) {
    text_print(input, "m4_define(`the_%s',`", name);
    text_add(input, body);
    text_add(input, "')m4_dnl\n");
}

void m4_define_code(Text *input, const char *name, const char *code) {
    text_print(input, "m4_define(`the_%s',``%s'')m4_dnl\n", name, code);
}

void m4_define_calls(Text *input, const char *name, const Text *calls) {
    m4_define(input, name, text_string(calls));
}

void m4_define_number(Text *input, const char *name, int64_t number) {
    m4_define(input, name, string_format("%" PRId64, number));
}

void m4_define_flag(Text *input, const char *name, bool flag) {
    m4_define(input, name, flag ? "true" : "false");
}

void m4_define_table(Text *input, const char *name, const Text *rows, int count) {
    m4_define_calls(input, name, rows);
    m4_define_number(input, string_format("%s_count", name), count);
}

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

static int hex_value(char digit) {
    return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

/* Replaces each @XX with the byte as the target language spells it. */
static Text output_decode(const char *encoded, ByteSpeller *spell) {
    Text output = {0};
    text_reserve(&output, strlen(encoded));
    for (;;) {
        size_t plain = strcspn(encoded, "@");
        text_append(&output, encoded, plain);
        encoded += plain;
        if (!*encoded)
            return output;
        REQUIRE(encoded[1] && encoded[2]);
        spell(&output, (unsigned char)(hex_value(encoded[1]) << 4 | hex_value(encoded[2])));
        encoded += 3;
    }
}

static Names m4_command(void) {
    const char *program = getenv("M4");
    Names command = {0}, removed = string_words(REMOVED_BUILTINS);
    PUSH(command, program && *program ? program : "m4");
    PUSH(command, "--prefix-builtins");
    PUSH(command, "--fatal-warnings");
    EACH (builtin, removed)
        PUSH(command, string_format("--undefine=m4_%s", builtin));
    PUSH(command, "--");
    return command;
}

static const char *template_path(const char *folder, const char *name) {
    const char *path = string_format("%s/%s.m4", folder, name);
    if (access(path, R_OK) != 0)
        fail_tool("cannot read '%s', which is part of lurch: %s", path, strerror(errno));
    return path;
}

Text m4_run(const Text *input, const char *folder, Names templates, ByteSpeller *spell) {
    static const char ENDING[] = "@00\n"; /* which end.m4 writes, and nothing else can */
    const char *input_path = workspace_path("input.m4"), *output_path = workspace_path("output");
    if (!file_store(input_path, input->bytes, input->length, 0600))
        fail_tool("cannot write '%s': %s", input_path, strerror(errno));
    Names command = m4_command();
    PUSH(command, template_path(folder, "begin"));
    PUSH(command, input_path);
    EACH (name, templates)
        PUSH(command, template_path(folder, name));
    PUSH(command, template_path(folder, "end"));
    outcome_require(child_run(command, output_path), "the macro processor", command.items[0],
                    "install GNU m4, or set M4 to its path");
    Text output = {0};
    char *ending = file_load(output_path, &output) ? strstr(text_string(&output), ENDING) : NULL;
    if (!ending)
        fail_tool("'%s' did not work as GNU m4 does; set M4 to its path", command.items[0]);
    *ending = '\0';
    workspace_clear();
    return output_decode(output.bytes, spell);
}
