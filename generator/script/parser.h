/* What the grammar rules for expressions and for statements share. */
#ifndef SCRIPT_PARSER_H
#define SCRIPT_PARSER_H

#include "script/token.h"

enum { JUMP_BREAK = 1, JUMP_CONTINUE = 2, JUMP_RETURN = 4 };

/* What is known so far of the function, or the program, that is being read. */
typedef struct {
    int jumps;        /* the kinds that leave the current statement */
    int hidden_jumps; /* those of them that leave an opaque statement */
    Names variables;  /* declared by `var` in the statements that are understood */
    Names hidden_variables;
    Names lexicals; /* declared by `let` and `const` in the blocks that are open */
    Names labels;
    int functions; /* declared so far */
} Body;

typedef struct {
    Language language;
    Tokens tokens;
    const Token *next;
    int depth;
    int renamed;
    Body body;
    Remarks notes;
    jmp_buf rejected;
    const char *expected; /* after a rejection, what should have come next */
    bool lacks_operand;
} Parser;

typedef Node *Rule(Parser *parser);

/* Reads all the text by the rule. NULL if it is rejected, and then `next` is where. */
Node *parser_run(Parser *parser, const char *text, Location at, Rule *rule);
_Noreturn void parser_reject(Parser *parser, const char *expected);
/* Applies a rule that may recurse. */
Node *parser_descend(Parser *parser, Rule *rule);

static inline bool parser_is_native(const Parser *parser) {
    return parser->language == LANGUAGE_ECMASCRIPT;
}

/* The token after the next, or the last one. */
const Token *parser_second(const Parser *parser);
bool parser_accept(Parser *parser, const char *spelling);
void parser_expect(Parser *parser, const char *spelling);
const char *parser_expect_name(Parser *parser);
/* Steps over the bracket that must come next, and all up to its partner. */
void parser_skip_brackets(Parser *parser, const char *opener);
void parser_note(Parser *parser, const char *text);

/* Each makes a node of the tokens from `first` up to the next. */
Node *parser_node(Parser *parser, const Token *first, Node node);
Node *parser_constant(Parser *parser, const Token *first, Constant value);
Node *parser_opaque(Parser *parser, const Token *first);

#endif
