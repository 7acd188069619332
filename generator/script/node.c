/* Making, walking and searching the trees of scripts, and renaming the variables in them. */
#include "script/script.h"

#include "base/map.h"
#include "script/token.h"
#include "script/unicode.h"

#include <string.h>

static Node *node_new(NodeKind kind, const char *text, Location at) {
    Node *node = NEW(Node);
    *node = (Node){.kind = kind, .at = at, .text = text};
    return node;
}

Node *node_constant(Constant constant, Location at) {
    Node *node = node_new(NODE_CONSTANT, source_abridge(constant_show(constant)), at);
    node->constant = constant;
    return node;
}

const char *node_string(const Node *node) {
    return node && node->kind == NODE_CONSTANT ? node->constant.string : NULL;
}

Node *node_invalid(const char *text, Location at, const char *why) {
    Node *node = node_new(NODE_INVALID, text, at);
    node->name = why;
    return node;
}

Node *node_unknown(const char *text, Location at) {
    return node_new(NODE_OPAQUE, text, at);
}

static void mention_add(Node *node, Map *seen, const char *name) {
    if (*name && map_add(seen, name))
        PUSH(node->names, name);
}

Node *node_opaque(const char *text, Location at) {
    Node *node = node_new(NODE_OPAQUE, source_abridge(text), at);
    Map seen = {0};
    while (*text) {
        const char *start = text;
        text = unicode_skip_word(start);
        if (text == start) {
            unicode_next(&text);
        } else if (unicode_is_letter(unicode_peek(start))) {
            const char *name = string_slice(start, (size_t)(text - start));
            /* In many languages, `$x` is the variable x. */
            if (name[0] != '$' || name[1])
                mention_add(node, &seen, name);
            mention_add(node, &seen, name + strspn(name, "$"));
            node->holds_this |= *text != '.' && string_equal(name, "this");
            node->holds_global_object |= *text != '.' && string_equal(name, "globalThis");
        }
    }
    return node;
}

void node_each_child(const Node *node, NodeVisitor *visit, void *context) {
    Node *const operands[] = {node->a, node->b, node->c};
    for (int i = 0; i < COUNT_OF(operands); i++)
        if (operands[i])
            visit(operands[i], context);
    EACH (item, node->items)
        visit(item, context);
}

typedef struct {
    NodeVisitor *visit;
    void *context;
} Walk;

static void walk_from(Node *node, void *context) {
    const Walk *walk = context;
    walk->visit(node, walk->context);
    node_each_child(node, walk_from, context);
}

void node_walk(Node *node, NodeVisitor *visit, void *context) {
    if (node)
        walk_from(node, &(Walk){visit, context});
}

typedef struct {
    NodeKind kind;
    const char *name;
    bool found;
} Search;

static void node_search(Node *node, void *context) {
    Search *search = context;
    search->found |=
        node->kind == search->kind && (!search->name || string_equal(node->name, search->name) ||
                                       names_contain(node->names, search->name));
}

bool node_contains_named(Node *node, NodeKind kind, const char *name) {
    Search search = {kind, name, false};
    node_walk(node, node_search, &search);
    return search.found;
}

bool node_contains(Node *node, NodeKind kind) {
    return node_contains_named(node, kind, NULL);
}

typedef enum { CLASS_PURE_EXPRESSION, CLASS_SIDE_EFFECT, CLASS_STATEMENT } NodeClass;

/* The class of a node of this kind by itself, whatever its children are. */
static NodeClass kind_class(NodeKind kind) {
    switch (kind) {
    case NODE_CONSTANT:
    case NODE_NAME:
    case NODE_IN_STATE:
    case NODE_ARRAY:
    case NODE_OBJECT:
    case NODE_MEMBER:
    case NODE_UNARY:
    case NODE_BINARY:
    case NODE_CHOICE:
    case NODE_FUNCTION:
    case NODE_BIND:
    case NODE_DOCUMENT:
    case NODE_INVALID: return CLASS_PURE_EXPRESSION;
    case NODE_CALL:
    case NODE_ASSIGN:
    case NODE_UPDATE:
    case NODE_OPAQUE: return CLASS_SIDE_EFFECT;
    case NODE_BLOCK:
    case NODE_DECLARE:
    case NODE_IF:
    case NODE_LOOP:
    case NODE_EACH:
    case NODE_TRY:
    case NODE_SWITCH:
    case NODE_CASE:
    case NODE_BREAK:
    case NODE_CONTINUE:
    case NODE_RETURN:
    case NODE_THROW: break;
    }
    return CLASS_STATEMENT;
}

bool node_is_statement(const Node *node) {
    return node->kind == NODE_BIND ? node_is_statement(node->b)
                                   : kind_class(node->kind) == CLASS_STATEMENT;
}

static void side_effect_search(Node *node, void *found) {
    *(bool *)found |= kind_class(node->kind) == CLASS_SIDE_EFFECT;
}

bool node_has_side_effects(Node *node) {
    bool found = false;
    node_walk(node, side_effect_search, &found);
    return found;
}

/* Adds the declarations among the statements to a list of Nodes. It enters no expression, and so
 * no nested function. */
static void declarations_gather(Node *node, void *context) {
    Nodes *found = context;
    if (node->kind == NODE_DECLARE)
        PUSH(*found, node);
    if (node_is_statement(node))
        node_each_child(node, declarations_gather, found);
}

Nodes declarations_in(Node *body) {
    Nodes found = {0};
    declarations_gather(body, &found);
    return found;
}

Names function_locals(const Node *function) {
    Names locals = {0};
    Nodes declared = declarations_in(function->a);
    EACH (parameter, function->names)
        PUSH(locals, parameter);
    EACH (each, declared)
        names_add(&locals, each->name);
    return locals;
}

const char *node_method_name(const Node *node) {
    return node->kind == NODE_CALL && node->a->kind == NODE_MEMBER ? node_string(node->a->b) : NULL;
}

bool node_calls_back(const Node *node) {
    return node->items.count && string_among(node_method_name(node),
                                             "every filter find findIndex forEach map reduce some");
}

bool function_names_itself(const Node *function) {
    return function->name && (node_contains_named(function->a, NODE_NAME, function->name) ||
                              node_contains_named(function->a, NODE_OPAQUE, function->name));
}

/* Text that is no expression, such as `a::b`, can only be the id of a state. */
static void unquoted_id_restore(Node *node, void *variables) {
    if (node->kind != NODE_IN_STATE || !node->unquoted)
        return;
    const char *id = node->a->constant.string;
    if (!names_contain(*(Names *)variables, string_slice(id, (size_t)(unicode_skip_word(id) - id))))
        return;
    Node *argument = script_parse_expression(id, node->a->at, LANGUAGE_ECMASCRIPT, NULL);
    if (argument->kind == NODE_OPAQUE || argument->kind == NODE_INVALID)
        return;
    node->unquoted = false;
    node->a = argument;
}

void node_restore_unquoted(Node *node, Names variables) {
    node_walk(node, unquoted_id_restore, &variables);
}

typedef struct {
    Map old_names;
    const char *suffix;
    int functions; /* how many lie around the node that is being visited, apart from callbacks */
    int renamed;   /* how many uses so far */
    bool unsafe;   /* the renaming changes what the code means */
} Renaming;

static void name_rename(Renaming *renaming, const char **name) {
    if (!map_get(&renaming->old_names, *name))
        return;
    /* A closure keeps its own copy of a block's variable, which a `var` cannot stand for. */
    renaming->unsafe |= renaming->functions > 0;
    renaming->renamed++;
    *name = string_format("%s%s", *name, renaming->suffix);
}

static void names_rename(Renaming *renaming, Names names) {
    for (int i = 0; i < names.count; i++)
        name_rename(renaming, &names.items[i]);
}

/* A callback's own variables are renamed with the rest, and so still hide those outside it. */
static void function_enter(Renaming *renaming, Node *function) {
    if (!function->is_callback) {
        renaming->functions++;
        return;
    }
    names_rename(renaming, function->names);
    if (function->name)
        name_rename(renaming, &function->name);
}

static void rename_from(Node *node, void *context) {
    Renaming *renaming = context;
    int functions = renaming->functions, renamed = renaming->renamed;
    switch (node->kind) {
    case NODE_NAME:
    case NODE_DECLARE: name_rename(renaming, &node->name); break;
    case NODE_OPAQUE: names_rename(renaming, node->names); break;
    case NODE_FUNCTION: function_enter(renaming, node); break;
    case NODE_IN_STATE:
    case NODE_BIND:
    case NODE_CONSTANT:
    case NODE_ARRAY:
    case NODE_OBJECT:
    case NODE_MEMBER:
    case NODE_CALL:
    case NODE_UNARY:
    case NODE_BINARY:
    case NODE_CHOICE:
    case NODE_ASSIGN:
    case NODE_UPDATE:
    case NODE_DOCUMENT:
    case NODE_INVALID:
    case NODE_BLOCK:
    case NODE_IF:
    case NODE_LOOP:
    case NODE_EACH:
    case NODE_TRY:
    case NODE_SWITCH:
    case NODE_CASE:
    case NODE_BREAK:
    case NODE_CONTINUE:
    case NODE_RETURN:
    case NODE_THROW: break;
    }
    node_each_child(node, rename_from, renaming);
    node->captures |= node->is_callback && renaming->renamed > renamed;
    renaming->functions = functions;
}

bool node_rename(Node *node, Names names, const char *suffix) {
    Renaming renaming = {.suffix = suffix};
    EACH (name, names)
        map_add(&renaming.old_names, name);
    rename_from(node, &renaming);
    return !renaming.unsafe;
}
