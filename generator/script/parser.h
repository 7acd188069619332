/* A recursive-descent parser for ECMAScript, and for the parts of other languages that mean the
 * same. Each rule is a function, with its grammar in the comment above it.
 *
 * Legal syntax that lurch does not model becomes a NODE_OPAQUE, which records the names in it. Text
 * that fits no rule is rejected by a longjmp, and script.c then decides whether it is a mistake or
 * may be another language. */
#ifndef SCRIPT_PARSER_H
#define SCRIPT_PARSER_H

#include "script/token.h"

enum { JUMP_BREAK = 1, JUMP_CONTINUE = 2, JUMP_RETURN = 4 };

/* What is known so far of the function, or the program, that is being read. */
typedef struct {
    int jumps;              /* the JUMP_ kinds that leave the current statement */
    int opaque_jumps;       /* those of them that leave an opaque statement */
    Names variables;        /* declared by `var` in the statements that are understood */
    Names opaque_variables; /* declared by `var` inside opaque statements */
    Names lexicals;         /* declared by `let` and `const` in the blocks that are open */
    Names labels;
    int functions; /* how many are declared so far */
} Body;

typedef struct {
    Language language;
    Tokens tokens;
    const Token *next;
    int depth;
    int renamed;     /* how many scopes have had their variables renamed */
    int temporaries; /* how many have been made */
    Body body;
    Remarks notes; /* on departures from the language that were accepted */
    jmp_buf rejected;
    const char *expected; /* after a rejection, what should have come next */
    bool lacks_operand;   /* after a rejection, whether that was an operand */
    bool may_be_valid;    /* after a rejection, whether the text may only be beyond these rules */
} Parser;

typedef Node *Rule(Parser *parser);

/* Parses the whole text by the rule. If it is rejected, the result is NULL and `next` is the token
 * at fault. */
Node *parser_run(Parser *parser, const char *text, Location at, Rule *rule);
_Noreturn void parser_reject(Parser *parser, const char *expected);
/* The same, for text that the language allows. */
_Noreturn void parser_decline(Parser *parser, const char *expected);
/* Adds one to the depth, and fails past the limit on nesting. */
void parser_enter(Parser *parser);
/* Applies a rule that may recurse, one level deeper. */
Node *parser_descend(Parser *parser, Rule *rule);

static inline bool parser_is_ecmascript(const Parser *parser) {
    return parser->language == LANGUAGE_ECMASCRIPT;
}

/* The token after the next, or the last one. */
const Token *parser_second(const Parser *parser);
bool parser_accept(Parser *parser, const char *spelling);
void parser_expect(Parser *parser, const char *spelling);
const char *parser_expect_name(Parser *parser);
/* Steps over the bracket that must come next, and all up to its partner. */
void parser_skip_brackets(Parser *parser, const char *opener);
/* Adds a note at the next token, unless the same string constant has been noted. */
void parser_note(Parser *parser, const char *text);

/* Each makes a node of the tokens from `first` up to the next. */
Node *parser_node(Parser *parser, const Token *first, Node node);
Node *parser_constant(Parser *parser, const Token *first, Constant value);
Node *parser_opaque(Parser *parser, const Token *first);
/* `value == undefined` or `value === undefined`, as `op` says. */
Node *parser_test_absent(Parser *parser, const Token *first, Operator op, Node *value);
/* The NODE_NAME of a new temporary. `text` stands for it in messages. */
Node *parser_temporary(Parser *parser, Location at, const char *text);

/* parse_expression.c */
Node *parse_expression(Parser *parser);
/* An expression with no comma operator. */
Node *parse_value(Parser *parser);
/* An assignment or any other expression. Outside ECMAScript, only a statement may assign. */
Node *parse_assignment(Parser *parser);
Node *parse_unary(Parser *parser);
/* True for a variable or a member, and false for a target that makes the assignment opaque.
 * Rejects anything else. */
bool target_check(Parser *parser, const Node *target);
/* Whether the token is a binary operator, or a compound assignment such as `+=`. */
bool token_is_infix(const Token *token, Language language);

/* parse_operand.c */
/* A primary expression, with the member accesses and calls that follow it. */
Node *parse_chain(Parser *parser);
Node *parse_literal(Parser *parser);
/* A word, as a string. */
Node *parse_member_name(Parser *parser);

/* parse_pattern.c */
/* Whether a target declares its names, and how. All zeros is for an assignment. */
typedef struct {
    bool declares;
    Declared declared;
} Storing;

/* Whether brackets come next that could be a pattern with no rest element. */
bool at_pattern(const Parser *parser);
/* A name, a member or a pattern, as a store that lacks its value. Each of these three returns NULL
 * for an assignment to something that is opaque. */
Node *parse_target(Parser *parser, Storing storing);
Node *store_complete(Parser *parser, const Token *first, const Node *store, Node *value);
/* element = target ("=" value)?, as a complete store of the given value. */
Node *parse_element(Parser *parser, Storing storing, Node *value);

/* parse_function.c */
bool at_function(const Parser *parser);
bool at_arrow(const Parser *parser);
/* A function is opaque if it is async or a generator, or has a rest among its parameters. Even
 * then `*name` is set to its name, or to NULL if it has none. */
Node *parse_function(Parser *parser, const char **name);
Node *parse_arrow(Parser *parser);
/* A function from its parameters on. `first` is the token at which it began. */
Node *parse_method(Parser *parser, const Token *first, const char *name);
/* A class is always opaque. */
Node *parse_class(Parser *parser, const char **name);

/* parse_statement.c */
/* Takes a name, and records it as a variable of the function, or if `lexical` of the block. */
const char *parse_declared_name(Parser *parser, bool lexical);
/* The statements of a function or a program, up to a closing brace or the end. */
Node *parse_body(Parser *parser, int allowed_jumps);
Node *parse_program(Parser *parser);

#endif
