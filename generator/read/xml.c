#include "read/xml.h"

#include "base/limits.h"
#include "read/declaration.h"
#include "read/source.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <stdlib.h>
#include <string.h>

#if LIBXML_VERSION >= 21200
typedef const xmlError *ErrorPointer;
#else
typedef xmlError *ErrorPointer;
#endif

/* The first problem is kept, and raised only once libxml2's memory is freed. */
typedef struct {
    const Source *source;
    xmlParserCtxt *context;
    const char *cursor; /* only moves on, so that finding every place takes one pass */
    Location cursor_at;
    size_t entity_bytes;
    Remark problem;
} Parse;

const Source *xml_load(const char *path, Remarks *notes) {
    Text bytes = source_bytes(path);
    return source_decode(path, bytes, declaration_encoding(text_string(&bytes)), notes);
}

static void problem_set(Parse *parse, Location at, const char *text) {
    if (!parse->problem.text)
        parse->problem = (Remark){at, text};
}

static Location place_of(Parse *parse, const char *byte) {
    if (byte > parse->cursor) {
        parse->cursor_at = location_after(parse->cursor_at, parse->cursor, byte);
        parse->cursor = byte;
    }
    return parse->cursor_at;
}

static const char *error_advice(int code) {
    switch (code) {
    case XML_ERR_LT_IN_ATTRIBUTE: return "; write '<' as '&lt;'";
    case XML_ERR_NAME_REQUIRED:
    case XML_ERR_ENTITYREF_SEMICOL_MISSING:
        return "; in text, write '&' as '&amp;' and '<' as '&lt;'";
    default: return "";
    }
}

/* These have the same codes as other errors. */
static bool is_about_length(const char *message) {
    return strstr(message, "too big") || strstr(message, "too long") ||
           strstr(message, "huge text") || strstr(message, "Huge input");
}

static void error_take(void *context, ErrorPointer error) {
    Parse *parse = ((xmlParserCtxt *)context)->_private;
    if (!parse || parse->problem.text)
        return;
    if (error->level != XML_ERR_FATAL && error->code != XML_WAR_UNDECLARED_ENTITY &&
        error->code != XML_ERR_NO_MEMORY)
        return;
    bool in_file = context == parse->context && parse->context->inputNr == 1;
    Location at = in_file ? (Location){parse->source, error->line, error->int2} : parse->cursor_at;
    const char *message = string_squeeze(error->message ? error->message : "");
    if (error->code == XML_ERR_ENTITY_LOOP || strstr(message, "amplification"))
        problem_set(parse, at, "the entities refer to themselves, or pass the limit on expansion");
    else if (error->code == XML_ERR_NAME_TOO_LONG)
        problem_set(parse, at,
                    string_format("a name is longer than libxml2's limit of %d bytes",
                                  XML_MAX_NAME_LENGTH));
    else if (is_about_length(message))
        problem_set(
            parse, at,
            string_format("a text, comment or attribute is longer than libxml2's limit of %d bytes",
                          XML_MAX_TEXT_LENGTH));
    else
        problem_set(parse, at,
                    string_format("malformed XML: %s%s", message, error_advice(error->code)));
}

static char *heap_copy(const char *string) {
    size_t size = strlen(string) + 1;
    return memcpy(heap_alloc(size), string, size);
}

static xmlParserInput *loader_refuse(const char *url, const char *id, xmlParserCtxt *context) {
    (void)url, (void)id, (void)context;
    return NULL;
}

/* libxml2 keeps no places for attributes, so they are found in the tag, which it has checked. */
static Element *tag_locate(Parse *parse, const char *tag) {
    Element *element = NEW(Element);
    element->at = place_of(parse, tag);
    const char *next = tag + strcspn(tag, " \t\n>");
    while (*(next += strspn(next, " \t\n/")) && *next != '>') {
        const char *quote = next + strcspn(next, "\"'");
        const char *end = *quote ? strchr(quote + 1, *quote) : NULL;
        if (!end)
            break;
        if (!string_starts(next, "xmlns") || !strchr(":= \t\n", next[strlen("xmlns")])) {
            Attribute *attribute = NEW(Attribute);
            attribute->at = place_of(parse, next);
            attribute->value_at = place_of(parse, quote + 1);
            PUSH(element->attributes, attribute);
        }
        next = end + 1;
    }
    element->text_at = place_of(parse, *next == '>' ? next + 1 : next);
    return element;
}

static const char *nesting_message(void) {
    return string_format("elements are nested deeper than the limit of %d", LIMIT_NESTING);
}

static void expansion_charge(Parse *parse, size_t length, Location at) {
    parse->entity_bytes += length + 1;
    if (parse->entity_bytes > LIMIT_ENTITY_BYTES)
        problem_set(
            parse, at,
            string_format("entity expansion passes the limit of %d bytes", LIMIT_ENTITY_BYTES));
}

/* The attributes that the file's own DTD supplies count as written, and expand as entities do. */
static void tag_start(void *pointer, const xmlChar *name, const xmlChar *prefix,
                      const xmlChar *space, int space_count, const xmlChar **spaces,
                      int attribute_count, int default_count, const xmlChar **attributes) {
    xmlParserCtxt *context = pointer;
    Parse *parse = context->_private;
    for (int at = attribute_count - default_count; parse && at < attribute_count; at++)
        expansion_charge(parse, (size_t)(attributes[5 * at + 4] - attributes[5 * at + 3]),
                         parse->cursor_at);
    bool overspent = parse && parse->problem.text;
    xmlSAX2StartElementNs(context, name, prefix, space, space_count, spaces, attribute_count,
                          overspent ? default_count : 0, attributes);
    if (!parse || context != parse->context || context->inputNr != 1 || !context->node)
        return;
    const char *tag = parse->source->text + xmlByteConsumed(context);
    while (tag > parse->cursor && *--tag != '<') {
    }
    context->node->_private = tag_locate(parse, tag);
    if (context->nodeNr > LIMIT_NESTING) {
        problem_set(parse, ((Element *)context->node->_private)->at, nesting_message());
        xmlStopParser(context);
    }
}

static const char *string_keep(const xmlChar *string) {
    return string_copy((const char *)string);
}

/* libxml2 leaves a prefix that was never declared in the name. */
static const char *name_split(const xmlChar *whole, const xmlNs *space, const char **prefix) {
    const char *name = string_keep(whole);
    const char *colon = space ? NULL : strchr(name, ':');
    *prefix = colon ? string_slice(name, (size_t)(colon - name)) : NULL;
    if (space)
        *prefix = string_keep(space->prefix);
    return colon ? colon + 1 : name;
}

static void nodes_copy(Parse *parse, const xmlNode *node, Element *into, Text *text, int depth);

static void attributes_copy(Parse *parse, const xmlNode *node, Element *element, int depth) {
    int count = 0;
    for (const xmlAttr *from = node->properties; from; from = from->next, count++) {
        if (count == element->attributes.count) {
            Attribute *added = NEW(Attribute);
            added->at = added->value_at = element->at;
            PUSH(element->attributes, added);
        }
        Attribute *attribute = element->attributes.items[count];
        Text value = {0};
        nodes_copy(parse, from->children, element, &value, depth);
        attribute->name = name_split(from->name, from->ns, &attribute->prefix);
        attribute->value = text_string(&value);
    }
    element->attributes.count = count;
}

static Element *element_copy(Parse *parse, const xmlNode *node, Location around, int depth) {
    Element *element = node->_private;
    if (!element) {
        element = NEW(Element);
        element->at = element->text_at = around;
    }
    element->name = name_split(node->name, node->ns, &element->prefix);
    element->space = node->ns ? string_keep(node->ns->href) : NULL;
    attributes_copy(parse, node, element, depth);
    Text text = {0};
    nodes_copy(parse, node->children, element, &text, depth + 1);
    element->text = text_string(&text);
    return element;
}

static void entity_copy(Parse *parse, const xmlNode *use, Element *into, Text *text, int depth) {
    const xmlEntity *entity = xmlGetDocEntity(use->doc, use->name);
    if (!entity || entity->etype != XML_INTERNAL_GENERAL_ENTITY) {
        problem_set(parse, into->at,
                    string_format("'&%s;' is an external entity, which lurch never reads; "
                                  "use <xi:include>",
                                  (const char *)use->name));
        return;
    }
    expansion_charge(parse, (size_t)entity->length, into->at);
    nodes_copy(parse, entity->children, into, text, depth + 1);
}

static void nodes_copy(Parse *parse, const xmlNode *node, Element *into, Text *text, int depth) {
    if (node && depth > LIMIT_NESTING + 1)
        problem_set(parse, into->at, nesting_message());
    for (; node && !parse->problem.text; node = node->next) {
        if (node->type == XML_ELEMENT_NODE) {
            Element *child = element_copy(parse, node, into->at, depth);
            child->text_before = text->length;
            PUSH(into->children, child);
        } else if (node->type == XML_ENTITY_REF_NODE) {
            entity_copy(parse, node, into, text, depth);
        } else if (node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE) {
            if (node->content)
                text_append(text, (const char *)node->content, (size_t)xmlStrlen(node->content));
        }
    }
}

/* libxml2 takes quadratic time over a tag's attributes, so they are counted before it starts. */
static void attributes_count(const Source *source) {
    for (const char *tag = strchr(source->text, '<'); tag; tag = strchr(tag + 1, '<')) {
        int count = 0;
        const char *next = tag + 1;
        if (*next == '!' || *next == '?')
            continue;
        while (*(next += strcspn(next, "<>\"'")) == '"' || *next == '\'') {
            const char ends[] = {*next, '<', '\0'};
            next += 1 + strcspn(next + 1, ends);
            next += *next == ends[0];
            count++;
        }
        if (count > LIMIT_ATTRIBUTES)
            fail_at(location_after((Location){source, 1, 1}, source->text, tag),
                    "the element has more attributes than the limit of %d", LIMIT_ATTRIBUTES);
    }
}

Element *xml_parse(const Source *source, Remarks *notes) {
    Parse parse = {.source = source, .cursor = source->text, .cursor_at = {source, 1, 1}};
    const char *text = declaration_blank(source, notes);
    if (!text[strspn(text, " \t\n")])
        fail_at((Location){.source = source}, "the file is empty");
    attributes_count(source);
    (void)xmlMemSetup(free, heap_alloc, heap_resize, heap_copy);
    xmlSetExternalEntityLoader(loader_refuse);
    parse.context = xmlCreateMemoryParserCtxt(text, (int)strlen(text));
    REQUIRE(parse.context);
    (void)xmlCtxtUseOptions(parse.context, XML_PARSE_NONET | XML_PARSE_IGNORE_ENC);
    parse.context->_private = &parse;
    parse.context->sax->startElementNs = tag_start;
    parse.context->sax->serror = error_take;
    (void)xmlParseDocument(parse.context);
    const xmlNode *top = xmlDocGetRootElement(parse.context->myDoc);
    if (!top || !parse.context->wellFormed)
        problem_set(&parse, parse.cursor_at, "malformed XML");
    Element *root = parse.problem.text ? NULL : element_copy(&parse, top, parse.cursor_at, 1);
    xmlFreeDoc(parse.context->myDoc);
    xmlFreeParserCtxt(parse.context);
    if (parse.problem.text)
        fail_at(parse.problem.at, "%s", parse.problem.text);
    return root;
}
