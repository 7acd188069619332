/* A run of the compiler takes longer than most of lurch. So the first question about a name also
 * probes every other word of the same chart or setting that the C has. */
#include "drive/host/code.h"

#include "base/file.h"
#include "base/workspace.h"
#include "drive/compiler.h"
#include "drive/host/probe.h"

#include <jansson.h>

/* The words of C that a chart is likely to have too. A probe of one could upset the next. */
static const char KEYWORDS[] =
    "auto break case char const continue default do double else enum extern float for goto if "
    "inline int long register return short signed sizeof static struct switch typedef typeof union "
    "unsigned void volatile while";

/* What the units make of a name. */
typedef struct {
    Probed best;
    const char *rival; /* a file that gives something else for it */
} Meaning;

bool path_is_c(const char *path) {
    return string_among(strrchr(path, '.'), ".c .h");
}

/* ---- Names. */

static const char *root_of(const char *name) {
    return string_slice(name, c_word_length(name));
}

/* The length of the identifier at the start of the text, with any members after it. */
static size_t name_length(const char *text) {
    size_t length = c_word_starts(*text) ? c_word_length(text) : 0;
    while (length && text[length] == '.' && c_word_starts(text[length + 1]))
        length += 1 + c_word_length(text + length + 1);
    return length;
}

static bool unit_mentions(const Unit *unit, const char *name) {
    bool mentions = true;
    for (const char *part = name; mentions && part; part = strchr(part, '.')) {
        part += *part == '.';
        mentions =
            map_get(&unit->scan.words, root_of(part)) && !string_among(root_of(part), KEYWORDS);
    }
    return mentions;
}

static bool any_mentions(const UserCode *code, const char *name) {
    EACH (unit, code->units)
        if (unit_mentions(&unit, name))
            return true;
    return false;
}

static void batch_add(UserCode *code, Names *batch, const char *name) {
    if (map_get(&code->names, name) || !any_mentions(code, name))
        return;
    map_put(&code->names, name, NEW(Meaning));
    PUSH(*batch, name);
}

static bool is_same(const UserCode *code, const HostSymbol *a, const HostSymbol *b) {
    const char *word = root_of(a->name);
    if (a->sort != b->sort || a->sort == HOST_VARIABLE)
        return false;
    if (a->sort == HOST_CONSTANT)
        return a->number == b->number && string_equal(a->string, b->string);
    return file_is_same(map_get(&code->units.items[a->unit].scan.words, word),
                        map_get(&code->units.items[b->unit].scan.words, word));
}

/* A global name hides the static ones of other files, as it would for the user's own code. */
static void meaning_add(const UserCode *code, Meaning *meaning, Probed probed) {
    if (!probed.given || meaning->best.is_global)
        return;
    if (!meaning->best.given || probed.is_global)
        *meaning = (Meaning){probed, NULL};
    else if (!is_same(code, &meaning->best.symbol, &probed.symbol))
        meaning->rival = code->units.items[probed.symbol.unit].path;
}

static void batch_probe(UserCode *code, Names batch) {
    EACH (unit, code->units) {
        Names names = {0};
        EACH (name, batch)
            if (unit_mentions(&unit, name))
                PUSH(names, name);
        Probed *probed = names.count ? probe_names(&unit, names) : NULL;
        EACH (name, names) {
            probed[name_at].symbol.unit = unit_at;
            meaning_add(code, map_get(&code->names, name), probed[name_at]);
        }
    }
    workspace_clear();
}

static const HostSymbol *symbol_find(HostCode *answers, const char *name, Location at) {
    UserCode *code = (UserCode *)answers;
    Names batch = {0};
    if (name[name_length(name)] == '\0')
        batch_add(code, &batch, string_copy(name));
    const char *text = batch.count && at.source && at.source->text ? at.source->text : "";
    for (const char *next = text; *next; next += name_length(next) ? name_length(next) : 1)
        if (name_length(next))
            batch_add(code, &batch, string_slice(next, name_length(next)));
    if (batch.count)
        batch_probe(code, batch);
    const Meaning *meaning = map_get(&code->names, name);
    if (meaning && meaning->rival)
        fail_at(at, "'%s' is one thing in '%s' and another in '%s'", name,
                code->units.items[meaning->best.symbol.unit].path, meaning->rival);
    return meaning && meaning->best.given ? &meaning->best.symbol : NULL;
}

/* ---- Strings and macros. */

static bool is_event_name(const char *string) {
    size_t length = c_word_length(string);
    while (length && string[length] && strchr(".-:", string[length]) &&
           c_word_length(string + length + 1))
        length += 1 + c_word_length(string + length + 1);
    return length && !string[length];
}

/* If lurch_send is ever given anything but a literal, it may be given any of them. */
static void strings_gather(UserCode *code) {
    HostCode *answers = &code->answers;
    Map seen = {0};
    bool sends_any = false;
    EACH (unit, code->units)
        EACH (token, unit.scan.tokens) {
            const CToken *next = &unit.scan.tokens.items[token_at + 1];
            if (token.kind == C_STRING && json_string(token.text) && map_add(&seen, token.text))
                PUSH(answers->strings, token.text);
            answers->draws |= string_equal(token.text, "lurch_any");
            if (token.kind != C_WORD || token.in_macro || !string_equal(token.text, "lurch_send"))
                continue;
            bool is_call = token_at + 3 < unit.scan.tokens.count && string_equal(next->text, "(");
            if (is_call && !token.depth)
                continue; /* a declaration */
            answers->sends = true;
            if (is_call && next[1].kind == C_STRING && string_equal(next[2].text, ")"))
                names_add(&answers->events, next[1].text);
            else
                sends_any = true;
        }
    EACH (string, answers->strings)
        if (sends_any && is_event_name(string) && !path_is_c(string))
            names_add(&answers->events, string);
}

/* A macro's name is the first token of its line. */
static void macros_gather(UserCode *code) {
    EACH (unit, code->units) {
        CToken last = {0};
        EACH (token, unit.scan.tokens) {
            if (token.in_macro && (token.line != last.line || token.file != last.file))
                map_add(&code->answers.macros, token.text);
            last = token;
        }
    }
}

/* ---- Files. */

static bool unit_reads(const Unit *unit, const char *path) {
    EACH (file, unit->scan.own_files)
        if (file_is_same(file, path))
            return true;
    return false;
}

static void unit_add(UserCode *code, const char *path, Names compiler) {
    EACH (unit, code->units)
        if (unit_reads(&unit, path))
            return;
    Unit unit = unit_read(path, compiler, code->home);
    int kept = 0;
    EACH (earlier, code->units)
        if (!unit_reads(&unit, earlier.path))
            code->units.items[kept++] = earlier;
    code->units.count = kept;
    PUSH(code->units, unit);
    EACH (file, unit.scan.files)
        names_add(&code->files, file);
}

/* The user's flags come after those that they may override. */
UserCode *user_code_read(Names paths, Names cflags, const char *home) {
    UserCode *code = NEW(UserCode);
    *code = (UserCode){.answers.find = symbol_find, .home = home};
    Names compiler = command_with(compiler_choose(), "-O2 -gdwarf-4 -g -ffp-contract=off -isystem");
    PUSH(compiler, string_format("%s/include", home));
    EACH (flags, cflags) {
        Names words = flags_split(flags);
        EACH (word, words) {
            PUSH(code->flags, word);
            PUSH(compiler, word);
        }
    }
    compiler = command_with(compiler, "-fPIC -U_FORTIFY_SOURCE -fdiagnostics-color=never");
    /* Sources come first, as a header that one of them includes may not compile by itself. */
    Names endings = string_words(".c .h");
    EACH (ending, endings)
        EACH (path, paths)
            if (string_equal(strrchr(path, '.'), ending))
                unit_add(code, path, compiler);
    workspace_clear();
    strings_gather(code);
    macros_gather(code);
    return code;
}
