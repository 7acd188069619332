/* A pointer is an id, or a list of parts such as `element(menu/2)`, of which the first that selects
 * anything counts. Within `element()`, an id or nothing says where to start, and each `/N` goes to
 * the Nth child element. With no id, `/1` is the root. */
#include "read/xpointer.h"

#include <stdlib.h>

static Element *element_find(Element *element, const char *id) {
    EACH (attribute, element->attributes)
        if (string_equal(attribute->name, "id") && string_equal(attribute->value, id) &&
            (!attribute->prefix || string_equal(attribute->prefix, "xml")))
            return element;
    EACH (child, element->children) {
        Element *found = element_find(child, id);
        if (found)
            return found;
    }
    return NULL;
}

/* Whether an XPointer selects all the children of the root: a path of two steps, whose second is
 * `*` or `node()`. */
static bool points_at_children(const char *pointer) {
    const char *path = strstr(pointer, "xpointer(/");
    const char *step = path ? strchr(path + strlen("xpointer(/"), '/') : NULL;
    return step && step[-1] != '/' && !strchr(path, '[') &&
           (string_equal(step, "/*)") || string_equal(step, "/node())"));
}

/* `steps` is what follows `element(`. */
static Element *steps_follow(Element *root, const char *steps) {
    size_t length = strcspn(steps, "/)");
    Element *element = length ? element_find(root, string_slice(steps, length)) : NULL;
    if (length && !element)
        return NULL;
    Elements among = element ? element->children : (Elements){&root, 1, 0};
    for (steps += length; *steps == '/';) {
        char *end;
        long number = strtol(steps + 1, &end, 10);
        if (number < 1 || number > among.count)
            return NULL;
        element = among.items[number - 1];
        among = element->children;
        steps = end;
    }
    return *steps == ')' ? element : NULL;
}

Element *xpointer_select(Element *root, const char *pointer) {
    enum { MOST_PARTS = 16 }; /* each may search the whole file */
    if (!pointer)
        return root;
    if (!strchr(pointer, '('))
        return element_find(root, pointer);
    const char *part = pointer;
    for (int i = 0; i < MOST_PARTS && (part = strstr(part, "element(")); i++) {
        part += strlen("element(");
        Element *element = steps_follow(root, part);
        if (element)
            return element;
    }
    if (!points_at_children(pointer))
        return element_find(root, pointer);
    root->name = "scxml"; /* which an include replaces by its children */
    root->attributes.count = 0;
    return root;
}
