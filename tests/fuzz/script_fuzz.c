#include "fuzz.h"

/* The first byte picks the language, so that a seed starts with a digit. */
void fuzz_one(const char *bytes, size_t length) {
    if (length == 0)
        return;
    Language language = (unsigned char)bytes[0] % (LANGUAGE_OTHER + 1);
    const char *text = string_slice(bytes + 1, length - 1);
    Location at = {.line = 1, .column = 1};
    Remarks notes = {0};
    fuzz_check_tree(node_opaque(text, at));
    fuzz_check_tree(script_parse_expression(text, at, language, &notes));
    fuzz_check_tree(script_parse_program(text, at, language, &notes));
    fuzz_check_tree(script_parse_content(text, at, language));
    fuzz_check_tree(script_parse_strictly(text, at));
}
