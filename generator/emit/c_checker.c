#include "emit/c_checker.h"

#include "emit/c_state.h"
#include "emit/c_step.h"
#include "emit/c_tables.h"
#include "emit/m4.h"

void c_byte_spell(Text *output, unsigned char byte) {
    bool starts_trigraph =
        byte == '?' && output->length && output->bytes[output->length - 1] == '?';
    if (byte == '"' || starts_trigraph)
        text_print(output, "\\%c", byte);
    else if (byte < ' ' || byte > '~' || byte == '\\')
        text_print(output, "\\%03o", byte);
    else
        text_append(output, (const char *)&byte, 1);
}

CSource c_checker_emit(const Model *model, const char *templates) {
    Identifiers names = identifiers_make(model);
    Text input = {0};
    c_tables_define(&input, model, c_state_define(&input, model, &names));
    int64_t weight = c_step_define(&input, model, &names);
    Names parts = string_words("c_code c_state c_step c_tables");
    return (CSource){m4_run(&input, templates, parts, c_byte_spell), weight, false};
}
