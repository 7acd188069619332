/* A checker needs only the C library, and only a few fields of a large report. So this builds no
 * tree, and finds a field by skipping the values before it. */
#include "report/json_reader.h"

enum { DEEPEST = 64 };

static const char ESCAPES[] = "\"\\/bfnrt", ESCAPED[] = "\"\\/\b\f\n\r\t";

static const char *space_skip(const char *at) {
    return at + strspn(at, " \t\r\n");
}

static bool is_code_unit(const char *at) {
    return at[0] == '\\' && at[1] == 'u' && strspn(at + 2, "0123456789abcdefABCDEF") >= 4;
}

/* These two return what follows the value and any space after it, or NULL if it is malformed. */
static const char *string_skip(const char *at) {
    if (*at++ != '"')
        return NULL;
    while (*(at += strcspn(at, "\"\\")) == '\\') {
        if (!is_code_unit(at) && !(at[1] && strchr(ESCAPES, at[1])))
            return NULL;
        at += 2;
    }
    return *at ? space_skip(at + 1) : NULL;
}

static const char *value_skip(const char *at, int depth) {
    if (*at == '"')
        return string_skip(at);
    if (*at != '{' && *at != '[') {
        size_t length = strspn(at, "+-.0123456789Eaeflnrstu"); /* a number, true, false or null */
        return length ? space_skip(at + length) : NULL;
    }
    char closing = *at == '{' ? '}' : ']';
    if (*space_skip(at + 1) == closing)
        return space_skip(space_skip(at + 1) + 1);
    do {
        at = space_skip(at + 1);
        if (closing == '}') {
            at = string_skip(at);
            at = at && *at == ':' ? space_skip(at + 1) : NULL;
        }
        at = at && depth < DEEPEST ? value_skip(at, depth + 1) : NULL;
    } while (at && *at == ',');
    return at && *at == closing ? space_skip(at + 1) : NULL;
}

const char *lurch_json_document(const char *text) {
    const char *value = space_skip(text), *end = value_skip(value, 0);
    return end && !*end ? value : NULL;
}

const char *lurch_json_member(const char *object, const char *key) {
    size_t length = strlen(key);
    for (const char *at = object && *object == '{' ? object : NULL; at && *at != '}';) {
        const char *name = space_skip(at + 1), *colon = string_skip(name);
        if (!colon)
            break;
        if (strncmp(name + 1, key, length) == 0 && name[length + 1] == '"')
            return space_skip(colon + 1);
        at = value_skip(space_skip(colon + 1), 0);
    }
    return NULL;
}

Strings lurch_json_items(const char *array) {
    Strings items = {0};
    if (!array || *array != '[' || *space_skip(array + 1) == ']')
        return items;
    for (const char *at = array; at && *at != ']'; at = value_skip(space_skip(at + 1), 0))
        PUSH(items, space_skip(at + 1));
    return items;
}

static unsigned code_unit(const char *at) {
    return (unsigned)strtoul((char[]){at[2], at[3], at[4], at[5], '\0'}, NULL, 16);
}

static char *utf8_put(char *out, unsigned point) {
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *out++ = (char)(leads[more] | point >> 6 * more);
    while (more-- > 0)
        *out++ = (char)(0x80 | (point >> 6 * more & 0x3f));
    return out;
}

const char *lurch_json_text(const char *value) {
    const char *end = value ? string_skip(value) : NULL;
    if (!end)
        return NULL;
    char *text = NEW(char, end - value), *out = text;
    for (const char *at = value + 1; *at != '"';) {
        if (*at != '\\') {
            *out++ = *at++;
        } else if (!is_code_unit(at)) {
            *out++ = ESCAPED[strchr(ESCAPES, at[1]) - ESCAPES];
            at += 2;
        } else {
            unsigned point = code_unit(at);
            bool is_pair = point >> 10 == 0xd800 >> 10 && is_code_unit(at + 6);
            if (is_pair)
                point = 0x10000 + ((point & 0x3ff) << 10) + (code_unit(at + 6) & 0x3ff);
            out = utf8_put(out, point);
            at += is_pair ? 12 : 6;
        }
    }
    return text;
}
