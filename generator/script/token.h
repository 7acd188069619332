/* The words and signs of a script. */
#ifndef SCRIPT_TOKEN_H
#define SCRIPT_TOKEN_H

#include "script/script.h"

#include <stdint.h>

typedef enum {
    TOKEN_WORD, /* a name or a reserved word */
    TOKEN_SIGN,
    TOKEN_LITERAL,  /* a number, a string or a regular expression */
    TOKEN_TEMPLATE, /* a piece of a template string, with the signs that bound it */
    /* The last token is one of these. */
    TOKEN_END,
    TOKEN_OPEN_STRING, /* a string that does not end */
    TOKEN_STRAY        /* no token starts like this */
} TokenKind;

typedef struct Token {
    TokenKind kind;
    Location at;
    const char *spelling;
    Constant value;              /* of a literal or a template; undefined if it is not understood */
    const struct Token *partner; /* of a bracket, or NULL if it has none */
    bool after_space, after_line;
    uint64_t hash; /* of all the tokens before it */
} Token;

typedef struct {
    LIST(Token) list;
    const Token *unpaired; /* a bracket that certainly has no partner, or NULL */
} Tokens;

Tokens tokens_read(const char *text, Location at, Language language);

/* The source from `first` up to `end`, squeezed, and abridged in constant time if it is long. */
const char *tokens_text(const Token *first, const Token *end);
/* The same for text that is not made of tokens. */
const char *source_abridge(const char *text);

/* Whether the token is this word or sign. */
bool token_is(const Token *token, const char *spelling);
/* Whether it is one of the words or signs, which have one space between them. */
bool token_among(const Token *token, const char *spellings);
/* Whether ECMAScript keeps the word from being a name. */
bool token_is_reserved(const Token *token);
bool token_is_name(const Token *token);

#endif
