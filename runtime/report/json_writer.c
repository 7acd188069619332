#include "report/json_writer.h"

enum { DEEPEST_LINE = 3 };

/* The length of the well-formed UTF-8 sequence at `text`, or 0. */
static int sequence_length(const unsigned char *text) {
    int lead = text[0], length = lead < 0x80   ? 1
                                 : lead < 0xc2 ? 0
                                 : lead < 0xe0 ? 2
                                 : lead < 0xf0 ? 3
                                               : 4;
    for (int i = 1; i < length; i++)
        if ((text[i] & 0xc0) != 0x80)
            return 0;
    int top = length > 2 ? lead << 8 | text[1] : 0;
    bool barred =
        top >> 5 == 0xe080 >> 5 || top >> 5 == 0xeda0 >> 5 || top >> 4 == 0xf08 || top >= 0xf490;
    return barred ? 0 : length;
}

/* How many bytes at `text` need no escape. */
static size_t plain_length(const unsigned char *text) {
    const unsigned char *at = text;
    for (int length; *at >= ' ' && *at != '"' && *at != '\\' && (length = sequence_length(at));)
        at += length;
    return (size_t)(at - text);
}

static void write_string(FILE *out, const char *text) {
    fputc('"', out);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = plain_length(at);
        if (*at == '"' || *at == '\\')
            fprintf(out, "\\%c", *at);
        else if (length == 0)
            fprintf(out, "\\u%04x", *at < ' ' ? *at : 0xfffd);
        else
            fwrite(at, 1, length, out);
        at += MAX(length, 1);
    }
    fputc('"', out);
}

static void begin_value(Json *json, const char *key) {
    if (json->after_value)
        fputc(',', json->out);
    if (json->depth > 0 && json->depth <= DEEPEST_LINE)
        fprintf(json->out, "\n%*s", json->depth, "");
    else if (json->after_value)
        fputc(' ', json->out);
    if (key) {
        write_string(json->out, key);
        fputs(": ", json->out);
    }
    json->after_value = true;
}

void lurch_json_open(Json *json, const char *key, char bracket) {
    begin_value(json, key);
    fputc(bracket, json->out);
    json->depth++;
    json->after_value = false;
}

void lurch_json_close(Json *json, char bracket) {
    fprintf(json->out, "%c%s", bracket, --json->depth ? "" : "\n");
    json->after_value = true;
}

void lurch_json_string(Json *json, const char *key, const char *text) {
    begin_value(json, key);
    if (text)
        write_string(json->out, text);
    else
        fputs("null", json->out);
}

void lurch_json_strings(Json *json, const char *key, const char *const *texts, int count) {
    lurch_json_open(json, key, '[');
    for (int i = 0; i < count; i++)
        lurch_json_string(json, NULL, texts[i]);
    lurch_json_close(json, ']');
}

void lurch_json_count(Json *json, const char *key, uint64_t count) {
    begin_value(json, key);
    fprintf(json->out, "%ju", (uintmax_t)count);
}

void lurch_json_number(Json *json, const char *key, double number) {
    begin_value(json, key);
    fprintf(json->out, "%.15g", number);
}

void lurch_json_bool(Json *json, const char *key, bool value) {
    begin_value(json, key);
    fputs(value ? "true" : "false", json->out);
}

void lurch_json_place(Json *json, LurchPlace at) {
    lurch_json_string(json, "file", at.file ? at.file : "");
    lurch_json_count(json, "line", MAX(at.line, 0));
}

void lurch_json_remarks(Json *json, const char *key, const LurchRemark *remarks, int count) {
    lurch_json_open(json, key, '[');
    for (int i = 0; i < count; i++) {
        lurch_json_open(json, NULL, '{');
        lurch_json_place(json, remarks[i].at);
        lurch_json_string(json, "text", remarks[i].text);
        lurch_json_close(json, '}');
    }
    lurch_json_close(json, ']');
}
