#include "script/token.h"

#include "script/literal.h"
#include "script/unicode.h"

#include <string.h>

/* The most bytes of source that a node's text shows. */
enum { TEXT_LIMIT = 200 };

static const uint64_t HASH_BASIS = 0xcbf29ce484222325U;
static const uint64_t HASH_PRIME = 0x100000001b3U;
static const uint64_t HASH_STRIDE = 0x9e3779b97f4a7c15U;

static const char RESERVED[] =
    "break case catch class const continue debugger default delete do else enum export extends "
    "false finally for function if import in instanceof new null return super switch this throw "
    "true try typeof var void while with";

/* Longest first. */
static const char *const LONG_SIGNS[] = {
    ">>>=", "===", "!==", "**=", "<<=", ">>=", ">>>", "&&=", "||=", "?\?=", "...", "=>", "==",
    "!=",   "<=",  ">=",  "&&",  "||",  "??",  "?.",  "++",  "--",  "+=",   "-=",  "*=", "/=",
    "%=",   "&=",  "|=",  "^=",  "<<",  ">>",  "**",  "~=",  "..",  "//",   "->",  "::"};
static const char SHORT_SIGNS[] = "()[]{}<>+-*/%&|^!~?:;,.=#";

typedef struct {
    Language language;
    const char *next;
    const char *located; /* how far `at` has been counted */
    Location at;
    Tokens tokens;
    LIST(int) open;     /* the brackets and templates that have not been closed */
    LIST(int) partners; /* by token; indices, since the list of tokens moves as it grows */
    int unpaired;       /* the first closing bracket that matched nothing, or -1 */
    bool doubtful;      /* a slash may have been misread, and with it what followed */
} Lexer;

bool token_is(const Token *token, const char *spelling) {
    return token->kind <= TOKEN_SIGN && strcmp(token->spelling, spelling) == 0;
}

bool token_among(const Token *token, const char *spellings) {
    return token->kind <= TOKEN_SIGN && string_among(token->spelling, spellings);
}

bool token_is_reserved(const Token *token) {
    return token_among(token, RESERVED);
}

bool token_is_name(const Token *token) {
    return token->kind == TOKEN_WORD && !token_is_reserved(token);
}

static Location lexer_locate(Lexer *lexer) {
    while (lexer->located < lexer->next) {
        if (unicode_next(&lexer->located) == '\n' && lexer->at.line) {
            lexer->at.line++;
            lexer->at.column = 1;
        } else if (lexer->at.column) {
            lexer->at.column++;
        }
    }
    return lexer->at;
}

static const char *line_skip(const char *text) {
    while (*text && !unicode_ends_line(unicode_peek(text)))
        unicode_next(&text);
    return text;
}

/* The end of the comment at `text`: `text` if there is none, and NULL if it has no known end. */
static const char *comment_skip(const char *text, Language language) {
    const char *closer = NULL;
    switch (language) {
    case LANGUAGE_OTHER: return text;
    case LANGUAGE_PYTHON: return *text == '#' ? line_skip(text) : text;
    case LANGUAGE_LUA:
        if (string_starts(text, "--[="))
            return NULL;
        if (!string_starts(text, "--[["))
            return string_starts(text, "--") ? line_skip(text) : text;
        closer = "]]";
        break;
    default:
        if (string_starts(text, "<!--"))
            return NULL;
        if (!string_starts(text, "/*"))
            return string_starts(text, "//") ? line_skip(text) : text;
        closer = "*/";
    }
    for (text += 2; *text; text++)
        if (string_starts(text, closer))
            return text + 2;
    return NULL;
}

/* False at a comment that cannot be skipped. */
static bool gap_skip(Lexer *lexer, Token *token) {
    for (;;) {
        const char *end = comment_skip(unicode_skip_spaces(lexer->next), lexer->language);
        if (!end || end == lexer->next)
            return end != NULL;
        token->after_space = true;
        while (lexer->next < end)
            token->after_line |= unicode_ends_line(unicode_next(&lexer->next));
    }
}

static bool is_keyword_among(const Lexer *lexer, int index, const char *words) {
    const Token *tokens = lexer->tokens.list.items;
    return index >= 0 && token_among(&tokens[index], words) &&
           !(index > 0 && token_among(&tokens[index - 1], ". ?."));
}

static bool slash_starts_regex(Lexer *lexer) {
    int last = lexer->tokens.list.count - 1;
    if (last < 0)
        return true;
    const Token *previous = &lexer->tokens.list.items[last];
    if (token_among(previous, "} ++ -- of yield await")) {
        lexer->doubtful = true;
        return false;
    }
    if (token_is(previous, ")"))
        return is_keyword_among(lexer, lexer->partners.items[last] - 1, "if for while with");
    if (previous->kind == TOKEN_TEMPLATE)
        return literal_opens_substitution(previous->spelling);
    if (previous->kind == TOKEN_SIGN)
        return !token_is(previous, "]");
    return is_keyword_among(lexer, last,
                            "case delete do else in instanceof new return throw typeof void");
}

static bool sign_exists(const char *text, const char *sign, Language language) {
    if (!string_starts(text, sign))
        return false;
    if (string_equal(sign, "?."))
        return !unicode_is_digit(unicode_peek(text + 2));
    if (string_equal(sign, "->") || string_equal(sign, "::"))
        return language == LANGUAGE_CPLUSPLUS;
    return true;
}

static TokenKind sign_scan(Lexer *lexer) {
    for (int i = 0; i < COUNT_OF(LONG_SIGNS); i++)
        if (*lexer->next == *LONG_SIGNS[i] &&
            sign_exists(lexer->next, LONG_SIGNS[i], lexer->language)) {
            lexer->next += strlen(LONG_SIGNS[i]);
            return TOKEN_SIGN;
        }
    bool known = strchr(SHORT_SIGNS, *lexer->next);
    unicode_next(&lexer->next);
    return known ? TOKEN_SIGN : TOKEN_STRAY;
}

static const Token *innermost_open(const Lexer *lexer) {
    int depth = lexer->open.count;
    return depth ? &lexer->tokens.list.items[lexer->open.items[depth - 1]] : NULL;
}

static bool at_template(const Lexer *lexer) {
    const Token *open = innermost_open(lexer);
    return *lexer->next == '`' || (*lexer->next == '}' && open && open->kind == TOKEN_TEMPLATE);
}

static TokenKind token_scan(Lexer *lexer, Constant *value) {
    uint32_t first = unicode_peek(lexer->next);
    bool native = lexer->language == LANGUAGE_ECMASCRIPT;
    if (!first)
        return TOKEN_END;
    if (unicode_is_letter(first)) {
        lexer->next = unicode_skip_word(lexer->next);
        return TOKEN_WORD;
    }
    if (unicode_is_digit(unicode_peek(lexer->next + (first == '.')))) {
        *value = literal_scan_number(&lexer->next, lexer->language);
        return TOKEN_LITERAL;
    }
    if (first == '"' || first == '\'')
        return literal_scan_string(&lexer->next, lexer->language, value) ? TOKEN_LITERAL
                                                                         : TOKEN_OPEN_STRING;
    if (native && at_template(lexer))
        return literal_scan_template(&lexer->next, value) ? TOKEN_TEMPLATE : TOKEN_STRAY;
    if (native && first == '/' && slash_starts_regex(lexer))
        return literal_scan_regex(&lexer->next) ? TOKEN_LITERAL : TOKEN_STRAY;
    return sign_scan(lexer);
}

static void brackets_pair(Lexer *lexer, const Token *token, int index) {
    const Token *open = innermost_open(lexer);
    bool template = token->kind == TOKEN_TEMPLATE;
    if (template && token->spelling[0] == '}') {
        lexer->open.count--;
    } else if (token_among(token, ") ] }")) {
        const char *opener = token_is(token, ")") ? "(" : token_is(token, "]") ? "[" : "{";
        if (open && token_is(open, opener)) {
            int partner = lexer->open.items[--lexer->open.count];
            lexer->partners.items[partner] = index;
            lexer->partners.items[index] = partner;
        } else if (lexer->unpaired < 0) {
            lexer->unpaired = index;
        }
    }
    if (template ? literal_opens_substitution(token->spelling) : token_among(token, "( [ {"))
        PUSH(lexer->open, index);
}

static uint64_t hash_of(const char *text) {
    uint64_t hash = HASH_BASIS;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * HASH_PRIME;
    return hash;
}

static Token token_read(Lexer *lexer) {
    Token token = {0};
    bool skipped = gap_skip(lexer, &token);
    const char *start = lexer->next;
    token.at = lexer_locate(lexer);
    token.kind = skipped ? token_scan(lexer, &token.value) : TOKEN_STRAY;
    if (token.kind == TOKEN_OPEN_STRING && lexer->doubtful)
        token.kind = TOKEN_STRAY;
    token.spelling = string_slice(start, (size_t)(lexer->next - start));
    return token;
}

Tokens tokens_read(const char *text, Location at, Language language) {
    Lexer lexer = {.language = language, .next = text, .located = text, .at = at, .unpaired = -1};
    Token token;
    uint64_t hash = 0;
    do {
        token = token_read(&lexer);
        token.hash = hash;
        hash = (hash + hash_of(token.spelling)) * HASH_STRIDE;
        PUSH(lexer.tokens.list, token);
        PUSH(lexer.partners, -1);
        brackets_pair(&lexer, &token, lexer.tokens.list.count - 1);
    } while (token.kind < TOKEN_END);

    Token *tokens = lexer.tokens.list.items;
    EACH (partner, lexer.partners)
        tokens[partner_at].partner = partner < 0 ? NULL : &tokens[partner];
    if (token.kind == TOKEN_END && !lexer.doubtful)
        lexer.tokens.unpaired =
            lexer.unpaired < 0 ? innermost_open(&lexer) : &tokens[lexer.unpaired];
    return lexer.tokens;
}

static uint64_t tokens_hash(const Token *first, const Token *end) {
    uint64_t before = first->hash;
    uint64_t stride = HASH_STRIDE;
    for (ptrdiff_t count = end - first; count; count /= 2, stride *= stride)
        if (count % 2)
            before *= stride;
    return end->hash - before;
}

static const char *abridged(const char *text, uint64_t hash) {
    int kept = TEXT_LIMIT;
    while (kept > 0 && (text[kept] & 0xc0) == 0x80)
        kept--;
    return string_format("%.*s... #%08x", kept, text, (unsigned)(hash ^ hash >> 32));
}

const char *tokens_text(const Token *first, const Token *end) {
    char text[TEXT_LIMIT + 2];
    size_t length = 0;
    for (const Token *token = first; token < end && length <= TEXT_LIMIT; token++) {
        if (token > first && token->after_space)
            text[length++] = ' ';
        for (const char *at = token->spelling; *at && length <= TEXT_LIMIT; at++)
            text[length++] = (char)((unsigned char)*at < ' ' ? ' ' : *at);
    }
    text[length] = '\0';
    return length > TEXT_LIMIT ? abridged(text, tokens_hash(first, end))
                               : string_slice(text, length);
}

const char *source_abridge(const char *text) {
    text = string_squeeze(text);
    return strlen(text) > TEXT_LIMIT ? abridged(text, hash_of(text)) : text;
}
