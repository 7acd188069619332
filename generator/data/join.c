/* The text is built one element at a time. After each element, all the texts that are possible so
 * far are listed while generating, and a table leads from the old text and the element to the new
 * text. So the expression is a chain of lookups, one for each place in the array.
 *
 * The texts multiply with each element. But in `q.join('') == '12'`, all those that do not start
 * '12' give the same answer, so one of them stands for the rest, and the lists stay short. */
#include "data/join.h"

#include "data/entry.h"
#include "data/field.h"
#include "data/pass.h"

#include <string.h>

enum { MOST_TEXTS = 1024, MOST_ROWS = 16384, LONGEST_TEXT = 2000 };

/* The texts that are possible at one point. NULL is for no element yet, which differs from an empty
 * text in that no separator follows it. */
typedef struct {
    Names texts;
    Map numbers; /* of each text, its place in the list plus one */
    int none;    /* the same for NULL, or 0 */
} Texts;

typedef struct {
    const char *separator;
    const char *wanted; /* the string that the result is compared with, or NULL */
    Texts so_far;
    Expr *which; /* of those texts it is at run time */
} Joining;

static int text_number(Texts *all, const char *text) {
    int *number = text ? map_get_or_new(&all->numbers, text, sizeof(int)) : &all->none;
    if (!*number) {
        PUSH(all->texts, text);
        *number = all->texts.count;
    }
    return *number - 1;
}

static const char *text_extend(const Joining *joining, const char *text, Constant element) {
    const char *longer =
        string_format("%s%s%s", text ? text : "", text ? joining->separator : "",
                      element.kind <= CONSTANT_NULL ? "" : constant_to_string(element));
    bool is_lost = joining->wanted && !string_starts(joining->wanted, longer);
    return is_lost ? string_format("%s...", joining->wanted) : longer;
}

/* Each old text has a row for each value of the element, and one more if that may be absent. False
 * if they are too many. */
static bool entry_join(Joining *joining, Entry entry) {
    Constants elements;
    Expr *element;
    if (entry.value.type.numbers.approximate || !value_enumerate(entry.value, &elements, &element))
        return false;
    int width = elements.count + (!elements.count || !expr_always(entry.present, 1));
    int count = width * joining->so_far.texts.count;
    if (count > MOST_ROWS)
        return false;
    double *rows = arena_alloc(&code_arena, sizeof *rows * (size_t)count);
    Texts next = {0};
    for (int row = 0; row < count; row++) {
        const char *text = joining->so_far.texts.items[row / width];
        if (row % width < elements.count)
            text = text_extend(joining, text, elements.items[row % width]);
        rows[row] = text_number(&next, text);
        if (next.texts.count > MOST_TEXTS || (text && strlen(text) > LONGEST_TEXT))
            return false;
    }
    Variable *table = pass_variable("joined", ROLE_TABLE, 0, next.texts.count - 1);
    table->length = count;
    table->table = rows;
    Expr *first = expr_binary(EXPR_MULTIPLY, joining->which, expr_integer(width));
    Expr *offset = expr_select(entry.present, element, expr_integer(width - 1));
    joining->which = expr_element(table, expr_binary(EXPR_ADD, first, offset));
    joining->so_far = next;
    return true;
}

Value arrays_join(const Node *call, Value arrays, Values arguments) {
    Value given = arguments.count ? arguments.items[0] : value_undefined();
    Constant separator;
    fields_note_other_use(given, call->at);
    if (type_is_empty(given.type))
        return value_nothing();
    if (!value_is_constant(given, &separator) || given.type.numbers.approximate ||
        arrays_length(arrays)->high > MOST_UNROLLED)
        return value_unknown();
    Joining joining = {
        .separator = separator.kind == CONSTANT_UNDEFINED ? "," : constant_to_string(separator),
        .wanted = call->compared_with,
        .which = expr_integer(0)};
    text_number(&joining.so_far, NULL);
    Listing listing = arrays_list(arrays, GAPS_ARE_UNDEFINED);
    EACH (entry, listing.entries) {
        fields_note_other_use(entry.value, call->at);
        if (!entry_join(&joining, entry))
            return value_unknown();
    }
    Values results = {0};
    EACH (text, joining.so_far.texts)
        PUSH(results, value_string(text ? text : ""));
    return value_by_key(joining.which, NULL, results);
}
