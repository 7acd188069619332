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
    NODE_DOCUMENT, /* XML as a value: `chart` is set if it is an <scxml> document */
    NODE_OPAQUE,   /* an expression or statement that is, or may be, legal, but is not understood */
    NODE_INVALID,  /* certainly a syntax error; `name` says why. Only ever the root of a tree. */

    /* Statements. An expression may stand as one. */
    NODE_BLOCK,   /* items */
    NODE_DECLARE, /* var name = a, where a may be NULL; `function f() {}` is one, and is hoisted */
    NODE_IF,      /* if (a) b else c, where c may be NULL */
    NODE_LOOP,    /* for (; a; c) b, where a and c may be NULL; do b while (a) if `postfix` */
    NODE_SWITCH,  /* switch (a) items, each a NODE_CASE */
    NODE_CASE,    /* case a: b, where a is NULL for `default` */
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_RETURN, /* return a, where a may be NULL */
    NODE_THROW   /* throw a */
} NodeKind;

typedef struct Node Node;
typedef LIST(Node *) Nodes;

/* A NODE_OPAQUE statement never jumps out of itself: where it might, the loop or the function body
 * around it is opaque instead: such a body is a block that returns one opaque value. `let` and
 * `const` become `var`, and in an inner block get a name such as `i#1`. An opaque node mentions
 * `this` as a name, and also the x of `this.x` and `_data.x`. `a ||= b` becomes `a || (a = b)`, and
 * a default parameter an `if` at the start of the body. Only a function expression has a name. */
struct Node {
    NodeKind kind;
    Location at;
    const char *text; /* the source, squeezed; for an expression without its outer parentheses */
    Operator op;
    Constant constant;
    const char *name;
    Node *a, *b, *c;
    Nodes items;
    Names names; /* also, for NODE_OPAQUE, every identifier that it mentions */
    bool postfix, unquoted;
    int height; /* from the parser: no path down from here is longer */
    struct Chart *chart;
};

/* Neither fails: what is not understood comes back as NODE_OPAQUE or NODE_INVALID. `at` is where
 * the text starts. Other languages give ECMAScript's nodes only for syntax that means the same;
 * whether an operation agrees on its operands' types is left to the lowering. Each accepted
 * departure from the language, such as `and` or `ge`, adds to `notes`. */
Node *script_parse_expression(const char *text, Location at, Language language, Remarks *notes);
Node *script_parse_program(const char *text, Location at, Language language, Remarks *notes);

/* For settings: the whole text must be understood, or it fails with the place and the cause. */
Node *script_parse_strictly(const char *text, Location at);

/* The value of text inside <data>, <assign> or <content>: JSON, or else the squeezed string. */
Node *script_parse_content(const char *text, Location at, Language language);

Node *node_constant(Constant constant, Location at);
/* A NODE_OPAQUE that mentions every identifier in the text. */
Node *node_opaque(const char *text, Location at);

/* Calls `visit` on the node and on everything below it, parents first. NULL is skipped. */
void node_walk(Node *node, void (*visit)(Node *node, void *context), void *context);
bool node_contains(Node *node, NodeKind kind);
/* Whether a node of the kind has this for its `name`, or among its `names`. */
bool node_contains_named(Node *node, NodeKind kind, const char *name);
/* False only for an expression that certainly changes nothing. */
bool node_may_act(Node *node);

#endif
