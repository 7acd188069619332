/* Writes JSON, minding the commas. A key is NULL within an array. */
#ifndef RUNTIME_JSON_WRITER_H
#define RUNTIME_JSON_WRITER_H

#include "support/support.h"

typedef struct {
    FILE *out;
    int depth;
    bool after_value;
} Json;

void lurch_json_open(Json *json, const char *key, char bracket);
void lurch_json_close(Json *json, char bracket);
/* NULL is null. Bytes that are not UTF-8 become U+FFFD. */
void lurch_json_string(Json *json, const char *key, const char *text);
void lurch_json_strings(Json *json, const char *key, const char *const *texts, int count);
void lurch_json_count(Json *json, const char *key, uint64_t count);
void lurch_json_number(Json *json, const char *key, double number);
void lurch_json_bool(Json *json, const char *key, bool value);
/* As the members `file` and `line` of the open object. */
void lurch_json_place(Json *json, LurchPlace at);
void lurch_json_remarks(Json *json, const char *key, const LurchRemark *remarks, int count);

#endif
