/* The lexer, which splits a script into tokens. */
#ifndef SCRIPT_TOKEN_H
#define SCRIPT_TOKEN_H

#include "script/script.h"

#include <stdint.h>

typedef enum {
    TOKEN_WORD, /* a name or a reserved word */
    TOKEN_PUNCTUATOR,
    TOKEN_LITERAL,  /* a number, a string or a regular expression */
    TOKEN_TEMPLATE, /* a piece of a template string: from "`" or "}" up to "`" or "${" */
    /* The last token, and no other, has one of the next three kinds. */
    TOKEN_END,
    TOKEN_UNCLOSED_STRING,
    TOKEN_INVALID /* text that starts no token */
} TokenKind;

typedef struct Token {
    TokenKind kind;
    Location at;
    const char *spelling;
    Constant value;              /* of a literal or a template; undefined if not understood */
    const struct Token *partner; /* the matching bracket, or NULL */
    bool after_space, after_line;
    uint64_t hash; /* a rolling hash of all the tokens before this one */
} Token;

typedef struct {
    LIST(Token) list;
    const Token *unpaired; /* a bracket that certainly has no match, or NULL */
    bool doubtful; /* a slash was taken for a division, but may start a regular expression */
} Tokens;

Tokens tokens_read(const char *text, Location at, Language language);

/* The source from `first` up to `end`, on one line. A long text is cut short and ends in a hash of
 * the whole, so that different texts stay different. This takes nearly constant time. */
const char *tokens_text(const Token *first, const Token *end);
/* The same for text that is not made of tokens. */
const char *source_abridge(const char *text);

/* Whether the token is this word or punctuator. */
bool token_is(const Token *token, const char *spelling);
/* The same for a list of spellings, with one space between them. */
bool token_among(const Token *token, const char *spellings);
bool token_is_reserved(const Token *token);
/* A word that ECMAScript does not reserve. */
bool token_is_name(const Token *token);
/* Whether a piece of a template string ends in "${". */
bool token_opens_substitution(const Token *token);

#endif
