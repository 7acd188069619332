/* libxml2 parses the file, and its tree is then copied into Elements. It is set up so that it
 * cannot open another file or the network, and it leaves entity references in the tree, so that the
 * copy can count their expansions against a limit.
 *
 * libxml2 records no columns, and no locations for attributes. So it is given text that is already
 * UTF-8, and a hook on each start tag finds the locations in that text. */
#include "read/xml.h"

#include "base/limits.h"
#include "read/source.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#if LIBXML_VERSION >= 21200
typedef const xmlError *ErrorPointer;
#else
typedef xmlError *ErrorPointer;
#endif

/* XML_ERR_RESOURCE_LIMIT, which the headers have only from 2.13. */
enum { ERROR_RESOURCE_LIMIT = 114 };

/* Of a namespace that comes from an entity, which is copied for each name that has it. */
enum { LONGEST_SPACE = 200 };

/* The state of one parse. Only the first problem is kept, and it is reported after libxml2's memory
 * has been freed. */
typedef struct {
    const Source *source;
    xmlParserCtxt *context;
    const char *cursor; /* only moves forward, so that finding all locations is linear */
    Location cursor_at;
    size_t entity_bytes;
    int depth;                  /* of the file's own elements */
    LIST(const xmlNode *) uses; /* the references that are being expanded, outermost first */
    Remark problem;
} Parse;

static const char SPACE[] = " \t\r\n";

/* Finds the XML declaration, or returns NULL. XML allows it only at the very start, but charts
 * often have blank lines or a licence before it. */
static const char *declaration_find(const char *text) {
    while (text && string_starts(text += strspn(text, SPACE), "<!--")) {
        text = strstr(text, "-->");
        text = text ? text + strlen("-->") : NULL;
    }
    bool found = text && string_starts(text, "<?xml") && text[5] && strchr(SPACE, text[5]);
    return found && strstr(text, "?>") ? text : NULL;
}

/* The encoding that the XML declaration names. NULL for ASCII, and for any form of Unicode: files
 * often name the wrong one, and the bytes show which it is. */
static const char *declaration_encoding(const char *bytes) {
    const char *start = declaration_find(bytes);
    const char *word = start ? strstr(start, "encoding") : NULL;
    if (!word || word > strstr(start, "?>"))
        return NULL;
    word += strlen("encoding");
    word += strspn(word, " \t\r\n=\"'");
    const char *name = string_slice(word, strcspn(word, "\"'?/"));
    bool plain = !*name || !strncasecmp(name, "utf", 3) || !strcasecmp(name, "unicode") ||
                 !strcasecmp(name, "us-ascii") || !strcasecmp(name, "ascii");
    return plain ? NULL : name;
}

/* The text with its declaration overwritten by spaces, so that libxml2 objects neither to its place
 * nor to its encoding, and every location stays the same. */
static const char *declaration_blank(const Source *source, Remarks *notes) {
    const char *start = declaration_find(source->text);
    if (!start)
        return source->text;
    if (start > source->text)
        PUSH(*notes, (Remark){location_after((Location){source, 1, 1}, source->text, start),
                              "the XML declaration is not at the very start of the file"});
    size_t length = strlen(source->text);
    char *text = memcpy(NEW_ARRAY(char, length + 1), source->text, length + 1);
    const char *end = strstr(start, "?>") + strlen("?>");
    for (const char *byte = start; byte < end; byte++)
        text[byte - source->text] = *byte == '\n' ? '\n' : ' ';
    return text;
}

const Source *xml_load(const char *path, Remarks *notes) {
    Text bytes = source_bytes(path);
    return source_decode(path, bytes, declaration_encoding(text_string(&bytes)), notes);
}

static void problem_set(Parse *parse, Location at, const char *text) {
    if (!parse->problem.text)
        parse->problem = (Remark){at, text};
}

static Location location_of(Parse *parse, const char *byte) {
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

/* Whether a comment, a section, or a tag with the text after it, is longer than libxml2 allows. */
static bool has_long_piece(const char *text) {
    while (*text) {
        const char *closing = string_starts(text, "<!--")        ? "-->"
                              : string_starts(text, "<![CDATA[") ? "]]>"
                              : string_starts(text, "<?")        ? "?>"
                                                                 : "<";
        const char *end = strstr(text + 1, closing);
        end = end ? end : text + strlen(text);
        if (end - text > XML_MAX_TEXT_LENGTH)
            return true;
        text = end;
    }
    return false;
}

/* No code means only that a text is too long. Each of these may, in some version of libxml2. */
static bool may_be_about_length(int code) {
    switch (code) {
    case ERROR_RESOURCE_LIMIT:
    case XML_ERR_INTERNAL_ERROR:
    case XML_ERR_NO_MEMORY:
    case XML_ERR_ATTRIBUTE_NOT_FINISHED:
    case XML_ERR_CDATA_NOT_FINISHED:
    case XML_ERR_COMMENT_NOT_FINISHED:
    case XML_ERR_ENTITY_NOT_FINISHED:
    case XML_ERR_PI_NOT_FINISHED: return true;
    default: return false;
    }
}

static const char *error_text(const Parse *parse, ErrorPointer error) {
    if (may_be_about_length(error->code) && has_long_piece(parse->source->text))
        return string_format(
            "a text, comment or attribute is longer than libxml2's limit of %d bytes",
            XML_MAX_TEXT_LENGTH);
    if (error->code == XML_ERR_ENTITY_LOOP || error->code == ERROR_RESOURCE_LIMIT)
        return "the entities refer to themselves, or pass the limit on expansion";
    if (error->code == XML_ERR_NAME_TOO_LONG)
        return string_format("a name is longer than libxml2's limit of %d bytes",
                             XML_MAX_NAME_LENGTH);
    return string_format("malformed XML: %s%s",
                         string_squeeze(error->message ? error->message : ""),
                         error_advice(error->code));
}

/* False while libxml2 is reading the text of an entity. */
static bool is_in_file(const Parse *parse, const xmlParserCtxt *context) {
    return parse && context == parse->context && context->inputNr == 1;
}

static void error_record(void *context, ErrorPointer error) {
    Parse *parse = ((xmlParserCtxt *)context)->_private;
    if (!parse || parse->problem.text)
        return;
    if (error->level != XML_ERR_FATAL && error->code != XML_WAR_UNDECLARED_ENTITY &&
        error->code != XML_ERR_NO_MEMORY)
        return;
    Location at = {parse->source, error->line, error->int2};
    problem_set(parse, is_in_file(parse, context) ? at : parse->cursor_at,
                error_text(parse, error));
}

static char *heap_copy(const char *string) {
    size_t size = strlen(string) + 1;
    return memcpy(heap_alloc(size), string, size);
}

static xmlParserInput *loader_refuse(const char *url, const char *id, xmlParserCtxt *context) {
    (void)url, (void)id, (void)context;
    return NULL;
}

/* Makes an Element with the locations of the start tag and its attributes. libxml2 has already
 * checked the tag's syntax. */
static Element *tag_locate(Parse *parse, const char *tag) {
    Element *element = NEW(Element);
    element->at = location_of(parse, tag);
    const char *next = tag + strcspn(tag, " \t\n>");
    while (*(next += strspn(next, " \t\n/")) && *next != '>') {
        const char *quote = next + strcspn(next, "\"'");
        const char *end = *quote ? strchr(quote + 1, *quote) : NULL;
        if (!end)
            break;
        if (!string_starts(next, "xmlns") || !strchr(":= \t\n", next[strlen("xmlns")])) {
            Attribute *attribute = NEW(Attribute);
            attribute->at = location_of(parse, next);
            attribute->value_at = location_of(parse, quote + 1);
            PUSH(element->attributes, attribute);
        }
        next = end + 1;
    }
    element->text_at = location_of(parse, *next == '>' ? next + 1 : next);
    return element;
}

static const char *nesting_message(void) {
    return string_format("elements are nested deeper than the limit of %d", LIMIT_NESTING);
}

static void expansion_count(Parse *parse, size_t length, Location at) {
    parse->entity_bytes += length + 1;
    if (parse->entity_bytes > LIMIT_ENTITY_BYTES)
        problem_set(
            parse, at,
            string_format("entity expansion passes the limit of %d bytes", LIMIT_ENTITY_BYTES));
}

/* libxml2 calls this for each start tag. Default attributes from the file's own DTD are kept, and
 * count against the limit on entity expansion, since they too multiply the text. */
static void tag_start(void *pointer, const xmlChar *name, const xmlChar *prefix,
                      const xmlChar *space, int space_count, const xmlChar **spaces,
                      int attribute_count, int default_count, const xmlChar **attributes) {
    xmlParserCtxt *context = pointer;
    Parse *parse = context->_private;
    for (int at = attribute_count - default_count; parse && at < attribute_count; at++)
        expansion_count(parse, (size_t)(attributes[5 * at + 4] - attributes[5 * at + 3]),
                        parse->cursor_at);
    bool failed = parse && parse->problem.text;
    bool in_file = is_in_file(parse, context);
    /* The namespaces in an entity depend on where it is used, and each version of libxml2 has its
     * own way to get them wrong. So it is given none, and the copy looks them up. */
    for (int at = 0; !in_file && at < attribute_count; at++)
        attributes[5 * at + 2] = NULL;
    xmlSAX2StartElementNs(context, name, prefix, in_file ? space : NULL, space_count, spaces,
                          attribute_count, failed ? default_count : 0, attributes);
    if (!in_file || !context->node)
        return;
    const xmlParserInput *input = context->input;
    const char *tag = parse->source->text + input->consumed + (input->cur - input->base);
    while (tag > parse->cursor && *--tag != '<') {
    }
    context->node->_private = tag_locate(parse, tag);
    if (++parse->depth > LIMIT_NESTING) {
        problem_set(parse, ((Element *)context->node->_private)->at, nesting_message());
        xmlStopParser(context);
    }
}

static void tag_end(void *pointer, const xmlChar *name, const xmlChar *prefix,
                    const xmlChar *space) {
    xmlParserCtxt *context = pointer;
    if (context->node && context->node->_private) {
        ((Element *)context->node->_private)->last_line = xmlSAX2GetLineNumber(context);
        ((Parse *)context->_private)->depth--;
    }
    xmlSAX2EndElementNs(context, name, prefix, space);
}

static const char *string_keep(const xmlChar *string) {
    return string_copy((const char *)string);
}

/* Older versions of libxml2 leave an entity unexpanded in xmlns:p="&name;". */
static const char *space_keep(const xmlNode *node, const xmlNs *space) {
    const char *name = space ? string_keep(space->href) : NULL;
    if (!name || *name != '&' || name[strlen(name) - 1] != ';')
        return name && *name ? name : NULL;
    const xmlEntity *entity =
        xmlGetDocEntity(node->doc, (const xmlChar *)string_slice(name + 1, strlen(name) - 2));
    return entity && entity->length <= LONGEST_SPACE && entity->content
               ? string_keep(entity->content)
               : name;
}

/* The namespace that the prefix has at a node of the entity that is being copied, or NULL. */
static const char *space_find(const Parse *parse, const xmlNode *node, const char *prefix) {
    for (int use = parse->uses.count;; node = parse->uses.items[--use]->parent) {
        const xmlNs *found = xmlSearchNs(node->doc, (xmlNode *)node, (const xmlChar *)prefix);
        if (found)
            return space_keep(node, found);
        if (use == 0)
            return NULL;
    }
}

/* libxml2 leaves a prefix that has no namespace in the name. */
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
        attribute->space = space_keep(node, from->ns);
        if (parse->uses.count && attribute->prefix)
            attribute->space = space_find(parse, node, attribute->prefix);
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
    element->space = space_keep(node, node->ns);
    if (parse->uses.count)
        element->space = space_find(parse, node, element->prefix);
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
    expansion_count(parse, (size_t)entity->length, into->at);
    size_t start = text->length;
    PUSH(parse->uses, use);
    nodes_copy(parse, entity->children, into, text, depth + 1);
    parse->uses.count--;
    /* In an attribute, XML reads a line break or a tab as a space. */
    for (size_t at = start;
         use->parent && use->parent->type == XML_ATTRIBUTE_NODE && at < text->length; at++)
        if (strchr(SPACE, text->bytes[at]))
            text->bytes[at] = ' ';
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
            const char ends[] = {*next, '<', '\0'}, *before = next - 1;
            while (strchr(SPACE, *before))
                before--;
            count += *before == '='; /* the strings of a script may follow a `<` too */
            next += 1 + strcspn(next + 1, ends);
            next += *next == ends[0];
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
    parse.context->sax->endElementNs = tag_end;
    parse.context->sax->serror = error_record;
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

Element *element_new(const char *name, Location at) {
    Element *element = NEW(Element);
    *element = (Element){.name = name, .standard = true, .at = at, .text_at = at, .text = ""};
    return element;
}

bool element_is(const Element *element, const char *standard_name) {
    return element->standard && string_equal(element->name, standard_name);
}

const char *element_name(const Element *element) {
    return element->prefix ? string_format("%s:%s", element->prefix, element->name) : element->name;
}

bool element_has_text(const Element *element) {
    return element->text[strspn(element->text, SPACE)] != '\0';
}

Element *element_child(const Element *element, const char *standard_name) {
    EACH (child, element->children)
        if (element_is(child, standard_name))
            return child;
    return NULL;
}

Attribute *element_attribute(const Element *element, const char *name) {
    EACH (attribute, element->attributes)
        if (!attribute->prefix && string_equal(attribute->name, name))
            return attribute;
    return NULL;
}

const char *element_value(const Element *element, const char *name) {
    const Attribute *attribute = element_attribute(element, name);
    return attribute ? attribute->value : NULL;
}

void element_set(Element *element, const char *name, const char *value, Location at) {
    Attribute *attribute = element_attribute(element, name);
    if (!attribute) {
        attribute = NEW(Attribute);
        PUSH(element->attributes, attribute);
    }
    *attribute = (Attribute){.name = name, .value = value, .at = at, .value_at = at};
}

Remarks attribute_words(const Attribute *attribute) {
    static const char SEPARATORS[] = " \t\n,";
    Remarks words = {0};
    if (!attribute)
        return words;
    Location at = attribute->value_at;
    for (const char *next = attribute->value; *next;) {
        size_t length = strcspn(next, SEPARATORS);
        const char *after = next + length + strspn(next + length, SEPARATORS);
        PUSH(words, (Remark){at, string_slice(next, length)});
        at = location_after(at, next, after);
        next = after;
    }
    return words;
}
