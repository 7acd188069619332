/* A slice is written as any checker is. C has no namespaces, so each name that it declares at file
 * scope then gets a suffix. Those are the names outside all brackets, or in an enum, that a
 * bracket, an `=` or the end of a declarator follows. No other name has `__s` in it. */
#include "emit/c_slice.h"

#include "base/map.h"
#include "emit/c_expr.h"
#include "emit/m4.h"

#include <ctype.h>

static const char *suffix_of(int number) {
    return string_format("__s%d", number + 1);
}

const char *c_slice_name(int number) {
    return string_format("slice%s", suffix_of(number));
}

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

/* A word, a string, a comment, a line for the preprocessor, `->`, or else one byte. */
static size_t token_length(const char *text) {
    size_t length = 1;
    if (*text == '#' || string_starts(text, "//"))
        return strcspn(text, "\n");
    if (*text == '"') {
        while (text[length] != '"')
            length += 1 + (text[length] == '\\');
        return length + 1;
    }
    while (is_word_byte(*text) && is_word_byte(text[length]))
        length++;
    return length + string_starts(text, "->");
}

static Map declared_names(const char *text) {
    Map names = {0};
    bool in_enum = false;
    int depth = 0;
    for (size_t length; *text; text += length) {
        length = token_length(text);
        depth += (strchr("({[", *text) != NULL) - (strchr(")}]", *text) != NULL);
        in_enum &= *text != '}';
        if (!is_word_byte(*text) || isdigit((unsigned char)*text) || (depth > 0 && !in_enum))
            continue;
        const char *word = string_slice(text, length), *after = text + length;
        in_enum |= string_equal(word, "enum");
        if (strchr("([=,;}", after[strspn(after, " \n")]) &&
            !string_among(word, "UNUSED __attribute__"))
            map_add(&names, word);
    }
    return names;
}

/* A state's name stands without its prefix in ENTER(variable, name). */
static Text names_suffix(const char *text, const char *suffix) {
    Map declared = declared_names(text);
    Text renamed = {0};
    bool is_member = false, in_enter = false;
    for (size_t length; *text; text += length) {
        length = token_length(text);
        const char *word = is_word_byte(*text) ? string_slice(text, length) : NULL;
        if (string_starts(text, "#define KEY"))
            text_print(&renamed, "#undef %.*s\n", (int)strcspn(text + strlen("#define "), " "),
                       text + strlen("#define "));
        if (in_enter && *text == ')')
            text_add(&renamed, suffix);
        text_append(&renamed, text, length);
        if (word && !is_member && !in_enter && map_get(&declared, word))
            text_add(&renamed, suffix);
        in_enter = (in_enter && *text != ')') || string_equal(word, "ENTER");
        is_member = *text == '.' || string_starts(text, "->");
    }
    return renamed;
}

static void strings_define(Text *input, const char *name, Names strings) {
    Names spelt = {0};
    EACH (string, strings)
        PUSH(spelt, c_string(string));
    PUSH(spelt, "NULL");
    m4_define(input, name, c_list(spelt, 1, 50));
}

CSource c_slice_emit(const SlicedModel *sliced, int number, const char *templates) {
    Text input = {0};
    Names claims = {0};
    EACH (claim, sliced->claims)
        PUSH(claims, string_format("%d", claim));
    m4_define(&input, "suffix", suffix_of(number));
    m4_define(&input, "sliced_claims", c_list(claims, 1, 50));
    m4_define_number(&input, "sliced_count", claims.count);
    strings_define(&input, "kept_regions", sliced->regions);
    strings_define(&input, "kept_data", sliced->data);
    strings_define(&input, "kept_timers", sliced->timers);
    CSource source = c_model_emit(sliced->model, FORM_SLICE, input, templates);
    source.text = names_suffix(text_string(&source.text), suffix_of(number));
    return source;
}
