/* Reads a whole script into an array of tokens, and pairs up its brackets, so that the parser can
 * look ahead freely and skip what it does not understand. It reads ECMAScript, and those comments,
 * literals and punctuators of the other languages that the parser needs.
 *
 * Whether "/" divides or starts a regular expression is decided from the token before it. Where
 * that token does not settle it, the lexer assumes division and reports no later mistake as
 * certain. */
#include "script/token.h"

#include "script/number.h"
#include "script/unicode.h"

#include <string.h>

/* The most bytes of source that a node's text shows. */
enum { TEXT_LIMIT = 200 };

static const uint64_t HASH_MULTIPLIER = 0x9e3779b97f4a7c15U;

static const char RESERVED[] =
    "break case catch class const continue debugger default delete do else enum export extends "
    "false finally for function if import in instanceof new null return super switch this throw "
    "true try typeof var void while with";

/* Longest first. */
static const char *const LONG_PUNCTUATORS[] = {
    ">>>=", "===", "!==", "**=", "<<=", ">>=", ">>>", "&&=", "||=", "?\?=", "...", "=>", "==",
    "!=",   "<=",  ">=",  "&&",  "||",  "??",  "?.",  "++",  "--",  "+=",   "-=",  "*=", "/=",
    "%=",   "&=",  "|=",  "^=",  "<<",  ">>",  "**",  "~=",  "..",  "//",   "->",  "::"};
static const char SHORT_PUNCTUATORS[] = "()[]{}<>+-*/%&|^!~?:;,.=#";

typedef struct {
    Language language;
    const char *next;
    const char *located; /* the position that `at` describes */
    Location at;
    Tokens tokens;
    LIST(int) open;     /* the brackets and templates that have not been closed */
    LIST(int) partners; /* each token's partner, as an index since the tokens move */
    int unpaired;       /* the first closing bracket that matched nothing, or -1 */
} Lexer;

bool token_is(const Token *token, const char *spelling) {
    return token->kind <= TOKEN_PUNCTUATOR && string_equal(token->spelling, spelling);
}

bool token_among(const Token *token, const char *spellings) {
    return token->kind <= TOKEN_PUNCTUATOR && string_among(token->spelling, spellings);
}

bool token_is_reserved(const Token *token) {
    return token_among(token, RESERVED);
}

bool token_is_name(const Token *token) {
    return token->kind == TOKEN_WORD && !token_is_reserved(token);
}

bool token_opens_substitution(const Token *token) {
    return token->spelling[strlen(token->spelling) - 1] == '{';
}

/* The functions that scan a literal start at its first character and advance past it. They return
 * false if it does not end. Its value is NOT_UNDERSTOOD where a Constant cannot hold it, or where
 * it may mean something else in the script's language. */
static const Constant NOT_UNDERSTOOD = {.kind = CONSTANT_UNDEFINED};

/* Stands for a character that is not understood. No Constant can hold a zero, so the whole string
 * is then NOT_UNDERSTOOD. */
enum { UNREADABLE = 0 };

static Constant number_scan(const char **text, Language language) {
    const char *start = *text;
    bool may_be_octal = start[0] == '0' && unicode_is_digit(unicode_peek(start + 1));
    double number = number_scan_literal(text);
    const char *end = *text;
    *text = unicode_skip_word(end);
    bool may_be_wider = language != LANGUAGE_ECMASCRIPT && number > NUMBER_MAX_SAFE;
    return may_be_octal || may_be_wider || *text != end ? NOT_UNDERSTOOD : constant_number(number);
}

static uint32_t hex_scan(const char **text, int count) {
    uint32_t character = 0;
    for (; count > 0; count--, ++*text) {
        int digit = unicode_digit_value(unicode_peek(*text));
        if (digit >= 16)
            return UNREADABLE;
        character = character * 16 + (uint32_t)digit;
    }
    return character;
}

static uint32_t code_point_scan(const char **text) {
    if (**text != '{')
        return hex_scan(text, 4);
    ++*text;
    double character = number_scan_digits(text, 16);
    if (**text != '}' || !(character < UNICODE_BROKEN))
        return UNREADABLE;
    ++*text;
    return (uint32_t)character;
}

static uint32_t escape_meaning(uint32_t character, const char **text) {
    switch (character) {
    case 'b': return '\b';
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'v': return '\v';
    case 'x': return hex_scan(text, 2);
    case 'u': return code_point_scan(text);
    default: return unicode_is_digit(character) ? UNREADABLE : character;
    }
}

/* Reads CR and CR LF as LF. */
static uint32_t character_scan(const char **text) {
    uint32_t character = unicode_next(text);
    if (character != '\r')
        return character;
    *text += **text == '\n';
    return '\n';
}

static void escape_scan(const char **text, Language language, Units *units) {
    if (!**text)
        return;
    bool shared = language != LANGUAGE_JEXL && language != LANGUAGE_OTHER &&
                  strchr("nrt\\'\"", **text) != NULL;
    uint32_t character = character_scan(text);
    if (language != LANGUAGE_ECMASCRIPT && !shared)
        units_append(units, UNREADABLE);
    else if (!unicode_ends_line(character))
        units_append(units, escape_meaning(character, text));
}

static Constant string_value(Units units) {
    const char *string = units_to_string(units, 0, units.count);
    return string ? constant_string(string) : NOT_UNDERSTOOD;
}

static bool string_scan(const char **text, Language language, Constant *value) {
    uint32_t quote = unicode_next(text);
    Units units = {0};
    while (**text && **text != '\n' && **text != '\r') {
        uint32_t character = unicode_next(text);
        if (character == quote) {
            bool is_character = language == LANGUAGE_CPLUSPLUS && quote == '\'';
            *value = is_character ? NOT_UNDERSTOOD : string_value(units);
            return true;
        }
        bool may_interpolate = language == LANGUAGE_JEXL && quote == '"' && character == '$';
        if (character == '\\')
            escape_scan(text, language, &units);
        else
            units_append(&units, may_interpolate ? UNREADABLE : character);
    }
    return false;
}

static bool template_scan(const char **text, Constant *value) {
    Units units = {0};
    for (++*text; **text;) {
        uint32_t character = character_scan(text);
        if (character == '`' || (character == '$' && **text == '{')) {
            *text += character == '$';
            *value = string_value(units);
            return true;
        }
        if (character == '\\')
            escape_scan(text, LANGUAGE_ECMASCRIPT, &units);
        else
            units_append(&units, character);
    }
    return false;
}

static bool regex_scan(const char **text) {
    bool in_class = false;
    for (++*text; **text && !unicode_ends_line(unicode_peek(*text));) {
        uint32_t character = unicode_next(text);
        if (character == '\\' && **text) {
            unicode_next(text);
        } else if (character == '[' || character == ']') {
            in_class = character == '[';
        } else if (character == '/' && !in_class) {
            *text = unicode_skip_word(*text);
            return true;
        }
    }
    return false;
}

static Location lexer_locate(Lexer *lexer) {
    lexer->at = location_after(lexer->at, lexer->located, lexer->next);
    lexer->located = lexer->next;
    return lexer->at;
}

static const char *line_skip(const char *text) {
    while (*text && !unicode_ends_line(unicode_peek(text)))
        unicode_next(&text);
    return text;
}

/* The end of the comment that starts at `text`. It is `text` itself if no comment starts there, and
 * NULL if the end is missing or cannot be told. */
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
    case LANGUAGE_ECMASCRIPT:
    case LANGUAGE_CPLUSPLUS:
    case LANGUAGE_JEXL:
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
static bool spaces_and_comments_skip(Lexer *lexer, Token *token) {
    for (;;) {
        const char *end = comment_skip(unicode_skip_spaces(lexer->next), lexer->language);
        if (!end || end == lexer->next)
            return end != NULL;
        token->after_space = true;
        while (lexer->next < end)
            token->after_line |= unicode_ends_line(unicode_next(&lexer->next));
    }
}

/* After a dot, a reserved word is the name of a member and no keyword. */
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
        lexer->tokens.doubtful = true;
        return false;
    }
    if (token_is(previous, ")"))
        return is_keyword_among(lexer, lexer->partners.items[last] - 1, "if for while with");
    if (previous->kind == TOKEN_TEMPLATE)
        return token_opens_substitution(previous);
    if (previous->kind == TOKEN_PUNCTUATOR)
        return !token_is(previous, "]");
    return is_keyword_among(lexer, last,
                            "case delete do else in instanceof new return throw typeof void");
}

static bool punctuator_matches(const char *text, const char *spelling, Language language) {
    if (!string_starts(text, spelling))
        return false;
    if (string_equal(spelling, "?."))
        return !unicode_is_digit(unicode_peek(text + 2));
    if (string_equal(spelling, "->") || string_equal(spelling, "::"))
        return language == LANGUAGE_CPLUSPLUS;
    return true;
}

static TokenKind punctuator_scan(Lexer *lexer) {
    for (int i = 0; i < COUNT_OF(LONG_PUNCTUATORS); i++)
        if (*lexer->next == *LONG_PUNCTUATORS[i] &&
            punctuator_matches(lexer->next, LONG_PUNCTUATORS[i], lexer->language)) {
            lexer->next += strlen(LONG_PUNCTUATORS[i]);
            return TOKEN_PUNCTUATOR;
        }
    bool known = strchr(SHORT_PUNCTUATORS, *lexer->next);
    unicode_next(&lexer->next);
    return known ? TOKEN_PUNCTUATOR : TOKEN_INVALID;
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
    bool ecmascript = lexer->language == LANGUAGE_ECMASCRIPT;
    if (!first)
        return TOKEN_END;
    if (unicode_is_letter(first)) {
        lexer->next = unicode_skip_word(lexer->next);
        return TOKEN_WORD;
    }
    if (unicode_is_digit(unicode_peek(lexer->next + (first == '.')))) {
        *value = number_scan(&lexer->next, lexer->language);
        return TOKEN_LITERAL;
    }
    if (first == '"' || first == '\'')
        return string_scan(&lexer->next, lexer->language, value) ? TOKEN_LITERAL
                                                                 : TOKEN_UNCLOSED_STRING;
    if (ecmascript && at_template(lexer))
        return template_scan(&lexer->next, value) ? TOKEN_TEMPLATE : TOKEN_INVALID;
    if (ecmascript && first == '/' && slash_starts_regex(lexer))
        return regex_scan(&lexer->next) ? TOKEN_LITERAL : TOKEN_INVALID;
    return punctuator_scan(lexer);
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
    if (template ? token_opens_substitution(token) : token_among(token, "( [ {"))
        PUSH(lexer->open, index);
}

static Token token_read(Lexer *lexer) {
    Token token = {0};
    bool skipped = spaces_and_comments_skip(lexer, &token);
    const char *start = lexer->next;
    token.at = lexer_locate(lexer);
    token.kind = skipped ? token_scan(lexer, &token.value) : TOKEN_INVALID;
    if (token.kind == TOKEN_UNCLOSED_STRING && lexer->tokens.doubtful)
        token.kind = TOKEN_INVALID;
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
        hash = (hash + string_hash(token.spelling)) * HASH_MULTIPLIER;
        PUSH(lexer.tokens.list, token);
        PUSH(lexer.partners, -1);
        brackets_pair(&lexer, &token, lexer.tokens.list.count - 1);
    } while (token.kind < TOKEN_END);

    Token *tokens = lexer.tokens.list.items;
    EACH (partner, lexer.partners)
        tokens[partner_at].partner = partner < 0 ? NULL : &tokens[partner];
    if (token.kind == TOKEN_END && !lexer.tokens.doubtful)
        lexer.tokens.unpaired =
            lexer.unpaired < 0 ? innermost_open(&lexer) : &tokens[lexer.unpaired];
    return lexer.tokens;
}

/* The hash of a range of tokens, from the rolling hashes at its two ends, as in Rabin-Karp. */
static uint64_t tokens_hash(const Token *first, const Token *end) {
    uint64_t before = first->hash;
    uint64_t power = HASH_MULTIPLIER;
    for (ptrdiff_t count = end - first; count; count /= 2, power *= power)
        if (count % 2)
            before *= power;
    return end->hash - before;
}

static const char *abridged(const char *text, uint64_t hash) {
    int kept = TEXT_LIMIT;
    while (kept > 0 && byte_continues_character(text[kept]))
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
    return strlen(text) > TEXT_LIMIT ? abridged(text, string_hash(text)) : text;
}
