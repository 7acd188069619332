/* Expands <xi:include> and <state src>. libxml2's own XInclude is not used, since it would open
 * files and URLs without lurch's checks and limits. Each included file is parsed as the chart was,
 * and its elements keep their own locations.
 *
 * This pass runs before the dialect pass, so it recognises elements by their local names alone. */
#include "read/reader.h"

#include "base/limits.h"
#include "base/path.h"
#include "read/source.h"
#include "read/vocabulary.h"
#include "read/xpointer.h"

#include <string.h>

typedef struct {
    Reader *reader;
    Names open; /* the includes that are being expanded, outermost first */
} Expansion;

static void element_expand(Expansion *expansion, Element *element, int depth);
static void content_expand(Expansion *expansion, Element *host, Element *from, Elements *children,
                           int depth);

static bool is_include(const Element *element) {
    if (!string_equal(element->name, "include"))
        return false;
    return element_attribute(element, "href") || element_attribute(element, "xpointer") ||
           element_attribute(element, "src");
}

/* `reference` as it reads from outside an element whose xml:base is `base`. As in any URI, a `..`
 * cancels the folder before it, which need not exist. */
static const char *base_join(const char *base, const char *reference) {
    if (!*base || reference[strcspn(reference, ":/")] == ':')
        return reference;
    if (strstr(base, "://") && !string_starts(base, "file:"))
        return string_format("%s%s", path_folder(base), reference); /* never read */
    if (*reference == '/')
        return reference;
    const char *folder =
        string_equal(path_name(base), "..") ? string_format("%s/", base) : path_folder(base);
    size_t kept = strlen(folder);
    for (; kept && string_starts(reference, "../"); reference += strlen("../")) {
        size_t start = kept - 1;
        while (start && !strchr("/:", folder[start - 1]))
            start--;
        if (folder[start + strspn(folder + start, ".")] == '/')
            break;
        kept = start;
    }
    return string_format("%.*s%s", (int)kept, folder, reference);
}

/* Rewrites the `href` of each include, so that it is relative to its file whatever xml:base says.
 * That can multiply the text, so it counts as included. */
static void bases_apply(Reader *reader, Element *element, const char *base) {
    EACH (attribute, element->attributes)
        if (string_equal(attribute->prefix, "xml") && string_equal(attribute->name, "base") &&
            *attribute->value) {
            base = base_join(base, attribute->value);
            reader_count_included(reader, strlen(base), attribute->at);
        }
    Attribute *href = is_include(element) ? element_attribute(element, "href") : NULL;
    if (*base && href && *href->value && *href->value != '#') {
        href->value = base_join(base, href->value);
        reader_count_included(reader, strlen(href->value), href->at);
    }
    EACH (child, element->children)
        bases_apply(reader, child, base);
}

static void expansion_enter(Expansion *expansion, const char *key, const Attribute *href) {
    if (names_contain(expansion->open, key))
        fail_at(href->value_at, "include cycle: '%s' includes itself", href->value);
    if (expansion->open.count >= LIMIT_INCLUDE_NESTING)
        fail_at(href->value_at, "includes are nested deeper than the limit of %d",
                LIMIT_INCLUDE_NESTING);
    PUSH(expansion->open, key);
}

/* Loads the element that `reference` names, and expands the includes in it. It may itself be an
 * include, so the result is a holder whose children are what it expands to. NULL, with the reason
 * in `reference`, if it cannot be read. */
static Element *part_load(Expansion *expansion, const Attribute *href, Reference *reference,
                          int depth) {
    if (!reference->path)
        return NULL;
    const char *pointer = reference->fragment;
    expansion_enter(expansion, string_format("%s#%s", reference->identity, pointer ? pointer : ""),
                    href);
    Remarks *notes = &expansion->reader->chart->notes;
    Element *root = xml_parse(xml_load(reference->path, notes), notes);
    bases_apply(expansion->reader, root, "");
    Element *part = xpointer_select(root, pointer);
    Element *holder = NULL;
    if (part) {
        holder = element_new("content", part->at);
        PUSH(holder->children, part);
        element_expand(expansion, holder, depth - 1);
    } else {
        reference->why_not = string_format("'%s' is not found in it", pointer);
    }
    expansion->open.count--;
    return holder;
}

static void include_skip(Expansion *expansion, const Attribute *href, const char *why_not) {
    expansion->reader->incomplete = expansion->reader->lacks_include = true;
    reader_skip(expansion->reader, href->value_at, "the include '%s': %s", href->value, why_not);
}

static bool holds_states(Elements elements) {
    EACH (element, elements)
        if (vocabulary_among(element->name, "state parallel final"))
            return true;
    return false;
}

/* Appends the children of `part` to `children`, the new list for `host`. If they are the host's
 * first states and it names no initial one, it takes the part's `initial` too. */
static void children_adopt(Element *host, Elements *children, const Element *part) {
    Attribute *initial = element_attribute(part, "initial");
    initial = initial ? initial : element_attribute(part, "initialstate");
    bool decided = element_attribute(host, "initial") || element_attribute(host, "initialstate");
    EACH (child, host->children)
        decided |= initial && string_equal(child->name, "initial");
    if (initial && !decided && !holds_states(*children) && !string_equal(host->name, "parallel"))
        PUSH(host->attributes, initial);
    EACH (child, part->children)
        PUSH(*children, child);
}

/* Inserts the text of each include at its place in the text around it. */
static const char *texts_splice(const char *around, Elements includes) {
    Text text = {0};
    size_t copied = 0;
    EACH (include, includes) {
        text_print(&text, "%.*s%s", (int)(include->text_before - copied), around + copied,
                   include->text);
        copied = include->text_before;
    }
    text_print(&text, "%s", around + copied);
    return text.bytes;
}

/* Puts the content of the include's fallback in its place. False if it has none. */
static bool fallback_take(Expansion *expansion, Element *host, Element *include, Elements *children,
                          int depth) {
    EACH (fallback, include->children) {
        if (!string_equal(fallback->name, "fallback"))
            continue;
        reader_note(expansion->reader, fallback->at,
                    "an include is missing, so its fallback is used");
        content_expand(expansion, host, fallback, children, depth + 1);
        include->text = fallback->text;
        return true;
    }
    return false;
}

/* Appends the elements that it stands for to `children`, and leaves any text in its own `text`. */
static void include_expand(Expansion *expansion, Element *host, Element *include,
                           Elements *children, int depth) {
    include->text = "";
    const Attribute *href = element_attribute(include, "href");
    href = href ? href : element_attribute(include, "src");
    href = href ? href : &(Attribute){.value = "", .value_at = include->at};
    reader_depart(expansion->reader, include->at, "<%s> is read as an include",
                  element_name(include));
    Reference reference = reader_resolve(expansion->reader, href);
    if (reference.path && string_equal(element_value(include, "parse"), "text")) {
        include->text = source_load(reference.path)->text;
        return;
    }
    if (element_value(include, "xpointer"))
        reference.fragment = element_value(include, "xpointer");
    const Element *holder = part_load(expansion, href, &reference, depth + 1);
    if (!holder) {
        /* A file that lurch cannot look for may well be there for the chart's real host. */
        if (reference.path || !fallback_take(expansion, host, include, children, depth) ||
            reference.remote || reference.guessed)
            include_skip(expansion, href, reference.why_not);
        return;
    }
    include->text = holder->text;
    bool is_value = vocabulary_among(host->name, "content data assign");
    EACH (part, holder->children) {
        if (string_equal(part->name, "scxml") && !is_value)
            children_adopt(host, children, part);
        else
            PUSH(*children, part);
    }
}

static void state_source_expand(Expansion *expansion, Element *state, Elements *children,
                                int depth) {
    Attribute *href = element_attribute(state, "src");
    if (!href || !*href->value || !vocabulary_among(state->name, "state parallel"))
        return;
    reader_note(expansion->reader, href->at, "<state src> is read as an include");
    Reference reference = reader_resolve(expansion->reader, href);
    const Element *holder = part_load(expansion, href, &reference, depth + 1);
    if (!holder) {
        include_skip(expansion, href, reference.why_not);
        return;
    }
    EACH (part, holder->children) {
        if (string_equal(part->name, "scxml") || string_equal(part->name, state->name))
            children_adopt(state, children, part);
        else
            PUSH(*children, part);
    }
}

/* Appends the children of `from` to `children`, the new list for `host`, and completes its text.
 * `from` is the host, or a fallback within it. */
static void content_expand(Expansion *expansion, Element *host, Element *from, Elements *children,
                           int depth) {
    if (depth > LIMIT_NESTING)
        fail_at(from->at, "with the includes, elements are nested deeper than the limit of %d",
                LIMIT_NESTING);
    Elements texts = {0};
    state_source_expand(expansion, from, children, depth);
    EACH (child, from->children) {
        if (is_include(child)) {
            include_expand(expansion, host, child, children, depth);
            if (*child->text)
                PUSH(texts, child);
        } else {
            element_expand(expansion, child, depth + 1);
            PUSH(*children, child);
        }
    }
    if (texts.count)
        from->text = texts_splice(from->text, texts);
}

static void element_expand(Expansion *expansion, Element *element, int depth) {
    Elements children = {0};
    content_expand(expansion, element, element, &children, depth);
    element->children = children;
}

void includes_expand(Reader *reader, Element *root) {
    bases_apply(reader, root, "");
    element_expand(&(Expansion){.reader = reader}, root, 1);
}
