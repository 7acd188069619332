#include "read/markup.h"

#include "base/text.h"
#include "script/token.h"

#include <stdlib.h>

static int strings_compare(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void element_spell(Text *text, const Element *element) {
    Names attributes = {0};
    EACH (attribute, element->attributes)
        PUSH(attributes, string_format(" %s=%s", attribute->name, string_quote(attribute->value)));
    if (attributes.count)
        qsort(attributes.items, (size_t)attributes.count, sizeof *attributes.items,
              strings_compare);
    const char *inside = string_squeeze(element->text);
    bool is_empty = !*inside && !element->children.count;
    text_print(text, "<%s%s%s>%s", element_name(element), names_join(attributes, ""),
               is_empty ? "/" : "", inside);
    EACH (child, element->children)
        element_spell(text, child);
    if (!is_empty)
        text_print(text, "</%s>", element_name(element));
}

const char *markup_spell(Elements elements) {
    Text text = {0};
    EACH (element, elements)
        element_spell(&text, element);
    return source_abridge(text_string(&text));
}
