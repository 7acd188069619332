#include "lower/events/input_setting.h"

#include <string.h>

const char *setting_quote(const char *string) {
    Text text = {0};
    for (; *string; string++)
        text_print(&text, "%s%c", strchr("'\\", *string) ? "\\" : "", *string);
    return string_format("'%s'", text_string(&text));
}

static Fields members_of(const Input *input) {
    return input->payload ? field_and_members(input->payload) : (Fields){0};
}

static void field_spell(Text *line, const Field *field) {
    const char *key = strchr(field->path + strlen("_event."), '.');
    Constants samples = field_samples(field);
    if (!samples.count && key)
        PUSH(samples, constant_number(0));
    if (samples.count)
        text_print(line, " %s=", key ? key + 1 : field->path);
    EACH (sample, samples)
        text_print(line, "%s%s", sample_at ? "," : "",
                   sample.kind == CONSTANT_STRING ? setting_quote(sample.string)
                                                  : constant_to_string(sample));
}

const char *input_setting_spell(const Input *input, bool with_fields) {
    const char *name = input->setting ? input->setting->event : input_name(input);
    Fields fields = with_fields ? members_of(input) : (Fields){0};
    Text line = {0};
    text_print(&line, "input %s", strpbrk(name, " '\"") ? setting_quote(name) : name);
    EACH (field, fields)
        if (!field->object)
            field_spell(&line, field);
    if (input->setting && input->setting->when)
        text_print(&line, " when %s", input->setting->when->text);
    return text_string(&line);
}

bool input_has_opaque_member(const Input *input) {
    Fields fields = members_of(input);
    EACH (field, fields)
        if (field->opaque && field != input->payload)
            return true;
    return false;
}
