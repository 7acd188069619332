/* Reads the expressions, scripts and values that elements hold, from attributes, from their
 * content, or from the file that `src` names. A value that cannot be read becomes an unknown
 * one. */
#include "read/markup.h"
#include "read/reader.h"

#include "read/vocabulary.h"

#include <string.h>

typedef Node *ScriptParser(const char *text, Location at, Language language, Remarks *notes);

static Node *script_read(Reader *reader, ScriptParser *parse, const char *text, Location at) {
    Remarks notes = {0};
    Node *node = parse(text, at, reader->chart->language, &notes);
    EACH (note, notes)
        reader_note(reader, note.at, "%s", note.text);
    const SyntaxError *error = node->error;
    if (error && (reader->names_language || error->in_any_language))
        PUSH(
            reader->chart->syntax_errors,
            (Remark){error->at, string_format("syntax error in '%s': %s", node->text, error->why)});
    PUSH(reader->scripts, node);
    return node;
}

static Node *expression_parse(Reader *reader, const char *text, Location at) {
    return script_read(reader, script_parse_expression, text, at);
}

Node *expression_read(Reader *reader, const Element *element, const char *name) {
    const Attribute *attribute = element_attribute(element, name);
    return attribute ? expression_parse(reader, attribute->value, attribute->value_at) : NULL;
}

Node *expression_require(Reader *reader, const Element *element, const char *name) {
    Node *node = expression_read(reader, element, name);
    return node ? node
                : node_invalid(string_format("<%s>", element->name), element->at,
                               string_format("<%s> has no '%s'", element->name, name));
}

Node *condition_read(Reader *reader, const Element *element) {
    Node *condition = expression_read(reader, element, "cond");
    const Attribute *guard = element_attribute(element, UNKNOWN_GUARD);
    if (!guard || (condition && condition->kind == NODE_INVALID))
        return condition;
    Node *unknown = node_unknown(string_squeeze(guard->value), guard->value_at);
    if (!condition)
        return unknown;
    Node *both = NEW(Node);
    *both = (Node){
        NODE_BINARY,  condition->at,  string_format("(%s) && (%s)", condition->text, unknown->text),
        OPERATOR_AND, .a = condition, .b = unknown};
    return both;
}

Node *pair_read(Reader *reader, const Element *element, const char *name) {
    const Attribute *literal = element_attribute(element, name);
    Node *computed = expression_read(reader, element, string_format("%sexpr", name));
    if (computed && literal)
        reader_skip(reader, literal->at, "'%s', because <%s> also has '%sexpr'", name,
                    element->name, name);
    if (computed || !literal)
        return computed;
    if (*literal->value != '\'' && *literal->value != '"' && !string_starts(literal->value, "${"))
        return node_constant(constant_string(literal->value), literal->value_at);
    reader_note(reader, literal->at, "a quoted '%s' on <%s> is read as '%sexpr'", name,
                element->name, name);
    return expression_parse(reader, literal->value, literal->value_at);
}

static Node *document_read(Reader *reader, Elements elements) {
    Element *first = elements.items[0];
    Node *node = NEW(Node);
    *node = (Node){NODE_DOCUMENT, first->at, .text = string_format("<%s>", element_name(first))};
    if (elements.count == 1 && vocabulary_among(first->name, "scxml"))
        node->chart = reader->read_nested(reader, first);
    else
        node->markup = markup_spell(elements);
    return node;
}

/* The file that `src` names, or NULL with a note. */
static const Source *source_read(Reader *reader, const Attribute *src) {
    Reference reference = reader_resolve(reader, src);
    if (reference.path)
        return xml_load(reference.path, &reader->chart->notes);
    /* The form itself is standard, so this is no departure. */
    const char *note = string_format("'%s' is not read: %s", src->value, reference.why_not);
    if (map_add(&reader->noted, note))
        PUSH(reader->chart->notes, (Remark){src->value_at, note});
    return NULL;
}

static Node *node_unread(const Element *element, const Attribute *src) {
    return node_unknown(string_format("<%s src=\"%s\">", element->name, src->value), element->at);
}

static Node *value_load(Reader *reader, const Element *element, const Attribute *src) {
    const Source *source = source_read(reader, src);
    if (!source)
        return node_unread(element, src);
    Location start = {source, 1, 1};
    if (source->text[strspn(source->text, " \t\n")] != '<')
        return script_parse_content(source->text, start, reader->chart->language);
    Element *root = element_new("document", start);
    if (strstr(source->text, "<scxml")) {
        root = xml_parse(source, &reader->chart->notes);
        includes_expand(reader, root);
    }
    return document_read(reader, (Elements){&root, 1, 1});
}

Node *value_read(Reader *reader, const Element *element) {
    const Attribute *src = element_attribute(element, "src");
    const Attribute *unknown = element_attribute(element, UNKNOWN_VALUE);
    if (element_attribute(element, "expr"))
        return expression_read(reader, element, "expr");
    if (src)
        return value_load(reader, element, src);
    if (element->children.count)
        return document_read(reader, element->children);
    if (element_has_text(element))
        return script_parse_content(element->text, element->text_at, reader->chart->language);
    return unknown ? node_unknown(string_squeeze(unknown->value), unknown->value_at) : NULL;
}

Node *program_read(Reader *reader, const Element *script) {
    const char *text = script->text;
    Location at = script->text_at;
    const Attribute *src = element_attribute(script, "src");
    if (src) {
        const Source *source = source_read(reader, src);
        if (!source) {
            Node *unread = node_unread(script, src);
            unread->names = node_opaque(text, at)->names;
            return unread;
        }
        if (element_has_text(script))
            reader_skip(reader, at, "the text of a <script> that also has 'src'");
        text = source->text;
        at = (Location){source, 1, 1};
    }
    EACH (child, script->children)
        reader_skip(reader, child->at, "<%s> inside <script>", element_name(child));
    return script_read(reader, script_parse_program, text, at);
}

static void namelist_read(Reader *reader, const Attribute *list, Payload *payload) {
    Remarks names = attribute_words(list);
    EACH (name, names) {
        if (!*name.text)
            continue;
        Node *value = expression_parse(reader, name.text, name.at);
        if (value->kind != NODE_NAME && value->kind != NODE_MEMBER && value->kind != NODE_OPAQUE)
            value = node_invalid(name.text, name.at, "an entry of 'namelist' is no location");
        PUSH(payload->parameters, (Parameter){name.text, value, true});
    }
}

static Parameter parameter_read(Reader *reader, const Element *param) {
    const Attribute *name = element_attribute(param, "name");
    Node *value = value_read(reader, param);
    bool is_location = !value;
    value = value ? value : expression_read(reader, param, "location");
    if (!name)
        return (Parameter){"", node_invalid("<param>", param->at, "<param> has no 'name'"), false};
    if (!value) {
        reader_note(reader, param->at, "a <param> with no value passes the variable of its name");
        value = expression_parse(reader, name->value, name->value_at);
    }
    return (Parameter){name->value, value, is_location};
}

Payload payload_read(Reader *reader, const Element *element) {
    Payload payload = {0};
    Elements others = {0};
    namelist_read(reader, element_attribute(element, "namelist"), &payload);
    EACH (child, element->children) {
        if (element_is(child, "param")) {
            Parameter parameter = parameter_read(reader, child);
            PUSH(payload.parameters, parameter);
        } else if (element_is(child, "content") && !payload.content) {
            payload.content = value_read(reader, child);
        } else if (child->standard && !vocabulary_among(child->name, "finalize scxml")) {
            reader_skip(reader, child->at, "<%s> inside <%s>", child->name, element->name);
        } else if (!element_is(child, "finalize")) {
            PUSH(others, child);
        }
    }
    if (!others.count)
        return payload;
    bool is_content = !payload.content && (!payload.parameters.count || others.items[0]->standard);
    reader_note(reader, others.items[0]->at, "<%s> directly inside <%s> is %s",
                element_name(others.items[0]), element->name,
                is_content ? "read as its <content>" : "ignored");
    if (is_content)
        payload.content = document_read(reader, others);
    return payload;
}
