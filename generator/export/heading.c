#include "export/heading.h"

#include "emit/m4.h"

void heading_define(Text *input, const Model *model) {
    Text notes = {0};
    EACH (remark, model->guessed)
        m4_call(&notes, "put_note", "ct", "Guessed", comment_make(remark.at, remark.text));
    EACH (remark, model->skipped)
        m4_call(&notes, "put_note", "ct", "Skipped", comment_make(remark.at, remark.text));
    EACH (assumption, model->assumptions)
        m4_call(&notes, "put_note", "ct", "Assumed", assumption);
    m4_define(input, "name", m4_encode(comment_make((Location){0}, model->name)));
    m4_define(input, "semantics", model->semantics);
    m4_define_calls(input, "notes", &notes);
}

/* A backslash could join the next line to the comment, and so could its trigraph. */
void comment_byte_spell(Text *output, unsigned char byte) {
    bool starts_trigraph =
        byte == '?' && output->length && output->bytes[output->length - 1] == '?';
    if (byte < ' ' || byte > '~' || byte == '\\' || starts_trigraph)
        text_print(output, "<%02x>", byte);
    else
        text_print(output, "%c", byte);
}
