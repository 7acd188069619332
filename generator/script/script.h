/* Expressions and scripts as trees. */
#ifndef SCRIPT_SCRIPT_H
#define SCRIPT_SCRIPT_H

#include "base/diagnostic.h"
#include "script/constant.h"

/* The chart's `datamodel`. A missing one, and `null`, are read as ECMAScript. */
typedef enum {
    LANGUAGE_ECMASCRIPT,
    LANGUAGE_LUA,
    LANGUAGE_PYTHON,
    LANGUAGE_CPLUSPLUS, /* also C and `native` */
    LANGUAGE_JEXL,      /* also Groovy and EL */
    LANGUAGE_OTHER
} Language;

typedef enum {
    NODE_CONSTANT, /* constant */
    NODE_NAME,     /* name */
    NODE_IN_STATE, /* In(a): an unquoted In(x.y) gives the string "x.y", with `unquoted` set */
    NODE_ARRAY,    /* [items] */
    NODE_OBJECT,   /* {names[i]: items[i]} */
    NODE_MEMBER,   /* a[b]: `a.x` has the string "x" for b */
    NODE_CALL,     /* a(items) */
    NODE_UNARY,    /* op a */
    NODE_BINARY,   /* a op b */
    NODE_CHOICE,   /* a ? b : c */
    NODE_ASSIGN,   /* a op= b, where op is OPERATOR_NONE for a plain `=` */
    NODE_UPDATE,   /* ++a, or a++ if `postfix`: op is OPERATOR_ADD or OPERATOR_SUBTRACT */
    NODE_FUNCTION, /* function name(names) a, where a is a block; arrow functions too */
    NODE_BIND,     /* b, with the temporary `name` for the value of a; a statement if b is one */
    NODE_DOCUMENT, /* XML as a value: `chart` is set if it is an <scxml> document */
    NODE_OPAQUE,   /* an expression or statement that is, or may be, legal, but is not understood */
    NODE_INVALID,  /* certainly a syntax error; `name` says why. Only ever the root of a tree. */

    /* Statements. An expression may stand as one. */
    NODE_BLOCK,   /* items */
    NODE_DECLARE, /* var name = a, where a may be NULL; `function f() {}` is one, and is hoisted */
    NODE_IF,      /* if (a) b else c, where c may be NULL */
    NODE_LOOP,    /* for (; a; c) b, where a and c may be NULL; do b while (a) if `postfix` */
    NODE_EACH,    /* for (name of a) b, or `in` if op is OPERATOR_IN; `name` is a temporary */
    NODE_TRY,     /* try a catch (name) b finally c; the temporary `name`, b and c may be NULL */
    NODE_SWITCH,  /* switch (a) items, each a NODE_CASE */
    NODE_CASE,    /* case a: b, where a is NULL for `default` */
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_RETURN, /* return a, where a may be NULL */
    NODE_THROW   /* throw a */
} NodeKind;

/* The keyword of a NODE_DECLARE. A function's declaration counts as `var`. */
typedef enum { DECLARED_VAR, DECLARED_LET, DECLARED_CONST } Declared;

/* What a NODE_BIND requires of its value, if it stands for a pattern. */
typedef enum { UNPACKS_NOTHING, UNPACKS_FIELDS, UNPACKS_ELEMENTS } Unpacks;

typedef struct Node Node;
typedef LIST(Node *) Nodes;

/* Later stages can rely on these facts about a tree from the parser:
 *
 * - No `break`, `continue` or `return` leaves an opaque statement. Where one might, the loop or the
 *   function body around it is opaque instead. Such a body is a block that returns an opaque value.
 * - The names that an opaque node mentions include `this`, and the x of `this.x` and `_data.x`.
 * - `let` and `const` have the scope of `var`. In an inner block they have new names, like `i#1`.
 * - `a ||= b` has become `a || (a = b)`, and a default parameter an `if` at the start of the body.
 * - Destructuring and `?.` have become plain stores, members and choices. A value that they use
 *   twice is held in a temporary, which is a NODE_NAME such as `#t1` that nothing can assign.
 * - A NODE_FUNCTION has a name only if it is a named function expression. */
struct Node {
    NodeKind kind;
    Location at;
    const char *text; /* the source on one line, without any outer parentheses */
    Operator op;
    Declared declared;
    Constant constant;
    const char *name;
    Node *a, *b, *c;
    Nodes items;
    Names names; /* also, for NODE_OPAQUE, every identifier that it mentions */
    /* These two are for NODE_OPAQUE. Each says that it uses the whole object, or a member by a
     * computed key. The `this` of a function inside it does not count. */
    bool holds_this, holds_global_object;
    bool postfix, unquoted;
    Unpacks unpacks;
    bool is_callback; /* a function that is written as the argument of `map` or its like */
    bool captures;    /* such a function, if it may use a variable of an inner block */
    bool transient;   /* the value is taken apart or walked at once, and so is seldom kept */
    const char *compared_with; /* the string that `==` or its like compares it with, or NULL */
    int height;                /* the parser's upper bound on the depth of the tree below */
    const char *markup;        /* the whole of a custom action or a NODE_DOCUMENT; otherwise NULL */
    struct Chart *chart;
    const struct SyntaxError *error; /* at the root, if the text is not valid in its language */
};

typedef struct SyntaxError {
    Location at;
    const char *why;
    bool in_any_language; /* it is a mistake even if the chart's language is not the one assumed */
} SyntaxError;

/* These two fail only past a limit: text that is not understood comes back as NODE_OPAQUE or
 * NODE_INVALID. `at` is where the text starts. Each accepted departure from the language, such as
 * `and` or `ge`, is added to `notes`, which may be NULL.
 *
 * Another language gives ECMAScript's nodes only for syntax that means the same in both. Whether an
 * operator also means the same for the types of its operands is left to the lowering. */
Node *script_parse_expression(const char *text, Location at, Language language, Remarks *notes);
Node *script_parse_program(const char *text, Location at, Language language, Remarks *notes);

/* For settings: the whole text must be understood, or it fails with the place and the cause. */
Node *script_parse_strictly(const char *text, Location at);

/* The value of text inside <data>, <assign> or <content>: JSON, or else the text as a string, with
 * its white space normalised. */
Node *script_parse_content(const char *text, Location at, Language language);

Node *node_constant(Constant constant, Location at);
/* A NODE_OPAQUE that mentions every identifier in the text, and so may change any of them. */
Node *node_opaque(const char *text, Location at);
/* A NODE_OPAQUE that mentions nothing: an unknown value, which `text` describes. */
Node *node_unknown(const char *text, Location at);
Node *node_invalid(const char *text, Location at, const char *why);

/* The value of a string constant. NULL for any other node, and for NULL. */
const char *node_string(const Node *node);
bool node_is_statement(const Node *node);

typedef void NodeVisitor(Node *node, void *context);
/* Calls `visit` on each child: `a`, `b` and `c` where they are set, and then the items. */
void node_each_child(const Node *node, NodeVisitor *visit, void *context);
/* Calls `visit` on the node and on everything below it, parents first. NULL is skipped. */
void node_walk(Node *node, NodeVisitor *visit, void *context);
bool node_contains(Node *node, NodeKind kind);
/* Whether a node of the kind has this for its `name`, or among its `names`. */
bool node_contains_named(Node *node, NodeKind kind, const char *name);
/* False only for an expression that certainly changes nothing. */
bool node_has_side_effects(Node *node);

/* Each NODE_DECLARE in a script or a function's body, but not in the functions within it. */
Nodes declarations_in(Node *body);
/* The variables that a function declares, its parameters first. */
Names function_locals(const Node *function);
/* The `f` of a call `a.f()`. NULL for any other node. */
const char *node_method_name(const Node *node);
/* Whether it calls a method such as `map`, which for an array calls its first argument at once. */
bool node_calls_back(const Node *node);
/* Whether a function expression may use its own name. */
bool function_names_itself(const Node *function);

/* The parser reads an unquoted `In(x.y)` as `In('x.y')`. This undoes that throughout the tree,
 * wherever x is one of these variables. */
void node_restore_unquoted(Node *node, Names variables);

/* Appends the suffix to each use of these variables in the tree. Returns false if that changes its
 * meaning, as where a function other than a callback captures one of them. The tree must then be
 * discarded. */
bool node_rename(Node *node, Names names, const char *suffix);

/* Names for the global scope. A member of one, such as `this.x`, may be a variable of the chart. */
#define GLOBAL_OBJECTS "this _data _G globalThis global self window"

#endif
