#include "script/scope.h"

#include "base/map.h"
#include "script/unicode.h"

typedef struct {
    Map new_names;
    bool captured;
} Renaming;

static const char *renamed(const Renaming *renaming, const char *name) {
    const char *const *new_name = map_get(&renaming->new_names, name);
    return new_name ? *new_name : name;
}

static void name_visit(Renaming *renaming, const char **name, bool in_function) {
    const char *new_name = renamed(renaming, *name);
    renaming->captured |= in_function && new_name != *name;
    *name = new_name;
}

/* `In(s)` was taken for the state s, but here it is a variable. */
static void unquoted_visit(Renaming *renaming, Node *node, bool in_function) {
    const char *id = node->a->constant.string;
    const char *head = string_slice(id, (size_t)(unicode_skip_word(id) - id));
    if (renamed(renaming, head) == head)
        return;
    renaming->captured |= in_function || !string_equal(head, id);
    node->unquoted = false;
    *node->a = (Node){.kind = NODE_NAME, .at = node->a->at, .text = id, .name = head};
}

static void rename_under(Renaming *renaming, Node *node, bool in_function) {
    if (!node)
        return;
    in_function |= node->kind == NODE_FUNCTION;
    if (node->kind == NODE_NAME || node->kind == NODE_DECLARE)
        name_visit(renaming, &node->name, in_function);
    for (int i = 0; node->kind == NODE_OPAQUE && i < node->names.count; i++)
        name_visit(renaming, &node->names.items[i], in_function);
    if (node->unquoted)
        unquoted_visit(renaming, node, in_function);
    rename_under(renaming, node->a, in_function);
    rename_under(renaming, node->b, in_function);
    rename_under(renaming, node->c, in_function);
    EACH (item, node->items)
        rename_under(renaming, item, in_function);
}

bool scope_rename(Node *node, Names names, const char *suffix) {
    Renaming renaming = {0};
    const char **new_names = NEW_ARRAY(const char *, names.count);
    EACH (name, names) {
        new_names[name_at] = string_format("%s%s", name, suffix);
        map_put(&renaming.new_names, name, (void *)&new_names[name_at]);
    }
    rename_under(&renaming, node, false);
    return !renaming.captured;
}
