/* Parses settings. A line of a settings file is a keyword and its value, and a flag is the same
 * pair. KEYWORDS gives the function that reads the value of each. */
#include "read/settings.h"

#include "base/limits.h"
#include "lurch.h"
#include "read/duration.h"
#include "read/line.h"
#include "read/source.h"
#include "read/spelling.h"

#include <math.h>
#include <string.h>

/* Takes a word that must be one of the `names`, and returns its place there. */
static int choice_take(Line *line, const char *what, Names names) {
    Location at = line->at;
    const char *word = line_word(line, string_format("a %s: %s", what, names_join(names, ", ")));
    EACH (name, names)
        if (string_equal(name, word))
            return name_at;
    const char *hint = spelling_hint(word, names);
    fail_at(at, "unknown %s '%s'%s", what, word,
            *hint ? hint : string_format("; the choices are %s", names_join(names, ", ")));
}

static void semantics_read(Settings *settings, Line *line) {
    settings->semantics =
        (Semantics)choice_take(line, "semantics", string_words("scxml sync interleave"));
}

static Node *expression_take(Line *line, const char *end) {
    Location at = line->at;
    if (line->next >= end)
        fail_at(at, "expected an expression");
    const char *text = string_slice(line->next, (size_t)(end - line->next));
    line_move(line, end);
    return script_parse_strictly(text, at);
}

static Node *expression_take_rest(Line *line) {
    return expression_take(line, line->next + strlen(line->next));
}

/* The first `~>` outside a string. */
static const char *arrow_find(const char *text) {
    for (char quote = '\0'; *text; text++) {
        if (quote && *text == '\\' && text[1])
            text++;
        else if (quote && *text == quote)
            quote = '\0';
        else if (!quote && (*text == '\'' || *text == '"'))
            quote = *text;
        else if (!quote && string_starts(text, "~>"))
            return text;
    }
    return NULL;
}

static void claim_read(Settings *settings, Line *line, ClaimKind kind) {
    Claim claim = {.kind = kind, .at = line->at, .text = line->next};
    if (kind == CLAIM_LEADS_TO) {
        const char *arrow = arrow_find(line->next);
        if (!arrow)
            fail_at(claim.at, "expected two expressions with '~>' between them");
        claim.condition = expression_take(line, arrow);
        (void)line_accept(line, "~>");
        claim.response = expression_take_rest(line);
    } else {
        claim.condition = expression_take_rest(line);
    }
    PUSH(settings->claims, claim);
}

static void invariant_read(Settings *settings, Line *line) {
    claim_read(settings, line, CLAIM_INVARIANT);
}

static void reachable_read(Settings *settings, Line *line) {
    claim_read(settings, line, CLAIM_REACHABLE);
}

static void progress_read(Settings *settings, Line *line) {
    claim_read(settings, line, CLAIM_PROGRESS);
}

static void leads_to_read(Settings *settings, Line *line) {
    claim_read(settings, line, CLAIM_LEADS_TO);
}

static void end_read(Settings *settings, Line *line) {
    claim_read(settings, line, CLAIM_END);
}

static void bounds_take(Line *line, int64_t *low, int64_t *high) {
    Location at = line->at;
    *low = line_integer(line, "a range of whole numbers, such as 0..9");
    if (!line_accept(line, ".."))
        line_fail(line, "'..' and the upper bound");
    *high = line_integer(line, "a whole number as the upper bound");
    if (*low > *high)
        fail_at(at, "the range %lld..%lld is empty", (long long)*low, (long long)*high);
}

static void range_read(Settings *settings, Line *line) {
    RangeSetting range = {.at = line->at};
    range.name = line_word(line, "the name of a variable");
    bounds_take(line, &range.low, &range.high);
    PUSH(settings->ranges, range);
}

static Constant value_take(Line *line) {
    Location at = line->at;
    if (*line->next == '\'' || *line->next == '"')
        return constant_string(line_word(line, "a value"));
    const char *word = line_until(line, " \t,", "a value");
    if (strstr(word, ".."))
        fail_at(at, "a range must be two whole numbers, such as 0..9, and not part of a list");
    if (string_equal(word, "true") || string_equal(word, "false"))
        return constant_boolean(string_equal(word, "true"));
    if (string_equal(word, "null") || string_equal(word, "undefined"))
        return (Constant){.kind = string_equal(word, "null") ? CONSTANT_NULL : CONSTANT_UNDEFINED};
    double number = constant_to_number(constant_string(word));
    return isnan(number) ? constant_string(word) : constant_number(number);
}

static const char *field_name_take(Line *line) {
    const char *name = *line->next == '=' ? "" : line_until(line, " \t=", "FIELD=VALUES");
    if (!line_accept(line, "="))
        line_fail(line, string_format("'=' and the values of the field '%s'", name));
    if (string_equal(name, "_event.data"))
        return "";
    return string_starts(name, "_event.data.") ? name + strlen("_event.data.") : name;
}

static bool starts_range(const char *text) {
    text += *text == '-' || *text == '+';
    size_t digits = strspn(text, "0123456789");
    return digits && string_starts(text + digits + strspn(text + digits, " \t"), "..");
}

/* Whether `inner` is `outer` or a part of it. `a.b` is a part of `a`, and every field of "". */
static bool field_covers(const char *outer, const char *inner) {
    size_t length = strlen(outer);
    return !length || (string_starts(inner, outer) && (!inner[length] || inner[length] == '.'));
}

static void field_read(InputSetting *input, Line *line) {
    Location at = line->at;
    FieldSetting field = {.name = field_name_take(line)};
    EACH (other, input->fields)
        if (field_covers(other.name, field.name) || field_covers(field.name, other.name))
            fail_at(at, "this field overlaps the earlier '%s'",
                    *other.name ? other.name : "_event.data");
    if (starts_range(line->next)) {
        bounds_take(line, &field.low, &field.high);
    } else {
        do {
            Constant value = value_take(line);
            PUSH(field.values, value);
        } while (line_accept(line, ","));
    }
    PUSH(input->fields, field);
}

static bool starts_when(const char *text) {
    if (!string_starts(text, "when"))
        return false;
    text += strlen("when");
    return strchr(" \t(!", *text) && text[strspn(text, " \t")] != '=';
}

static void input_read(Settings *settings, Line *line) {
    InputSetting input = {.at = line->at};
    input.event = line_word(line, "the name of an event");
    if (strchr(input.event, '='))
        fail_at(input.at, "expected the name of an event before its fields");
    while (*line->next && !starts_when(line->next))
        field_read(&input, line);
    if (line_accept(line, "when"))
        input.when = expression_take_rest(line);
    PUSH(settings->inputs, input);
}

static void names_read(Remarks *names, Line *line, const char *what) {
    do {
        Remark name = {.at = line->at};
        name.text = line_until(line, " \t,", what);
        if (*name.text == '#')
            fail_at(name.at, "a comment must have a line of its own");
        PUSH(*names, name);
    } while (line_accept(line, ",") || *line->next);
}

static void internal_read(Settings *settings, Line *line) {
    names_read(&settings->internal, line, "the name of an event");
}

static void host_read(Settings *settings, Line *line) {
    names_read(&settings->host, line, "a name");
}

static void closed_read(Settings *settings, Line *line) {
    (void)line;
    settings->closed = true;
}

static void queue_read(Settings *settings, Line *line) {
    Location at = line->at;
    int64_t length = line_integer(line, "a whole number of events");
    if (length < 1 || length > LIMIT_QUEUE)
        fail_at(at, "a queue holds from 1 event up to the limit of %d", LIMIT_QUEUE);
    settings->queue = (int)length;
}

static int64_t milliseconds_take(Line *line, const char *what, int least) {
    Location at = line->at;
    const char *word = line_word(line, "a whole number of milliseconds");
    double time;
    if (!duration_parse(word, &time) || time < least || time != floor(time))
        fail_at(at, "expected a whole number of milliseconds, %d or more, but found '%s'", least,
                word);
    if (time > LIMIT_WHOLE_NUMBER)
        fail_at(at, "the %s is past the limit of %.0f ms", what, LIMIT_WHOLE_NUMBER);
    return (int64_t)time;
}

static void tick_read(Settings *settings, Line *line) {
    settings->tick = milliseconds_take(line, "tick", 1);
}

static void latency_read(Settings *settings, Line *line) {
    settings->latency = milliseconds_take(line, "latency", 0);
}

static void races_read(Settings *settings, Line *line) {
    Location at = line->at;
    int64_t races = line_integer(line, "a whole number of inputs");
    if (races < 0 || races > LIMIT_QUEUE)
        fail_at(at, "races may be from 0 up to the limit of %d", LIMIT_QUEUE);
    settings->races = (int)races + 1;
}

static void volatile_read(Settings *settings, Line *line) {
    names_read(&settings->volatiles, line, "a name");
}

static void standard_read(Settings *settings, Line *line) {
    (void)line;
    settings->standard = true;
}

static void ignore_read(Settings *settings, Line *line) {
    const char *rules[] = {LURCH_RULE_NAMES};
    IgnoreSetting ignore = {.at = line->at};
    ignore.rule = rules[choice_take(line, "rule", (Names){rules, COUNT_OF(rules), 0})];
    ignore.state = line_word(line, "the id of a state");
    if (*line->next && *line->next != '#')
        ignore.event = line_word(line, "an event");
    PUSH(settings->ignores, ignore);
}

typedef struct {
    const char *name;
    void (*read)(Settings *settings, Line *line);
} Keyword;

static const Keyword KEYWORDS[] = {
    {"semantics", semantics_read}, {"invariant", invariant_read}, {"reachable", reachable_read},
    {"progress", progress_read},   {"leads-to", leads_to_read},   {"end", end_read},
    {"range", range_read},         {"input", input_read},         {"internal", internal_read},
    {"host", host_read},           {"closed", closed_read},       {"queue", queue_read},
    {"tick", tick_read},           {"ignore", ignore_read},       {"races", races_read},
    {"latency", latency_read},     {"volatile", volatile_read},   {"standard", standard_read},
};

static const Keyword *keyword_find(const char *name) {
    for (int i = 0; i < COUNT_OF(KEYWORDS); i++)
        if (string_equal(name, KEYWORDS[i].name))
            return &KEYWORDS[i];
    return NULL;
}

static void setting_read(Settings *settings, const char *name, Location at, Line *line) {
    const Keyword *keyword = keyword_find(name);
    if (!keyword) {
        Names names = {0};
        for (int i = 0; i < COUNT_OF(KEYWORDS); i++)
            PUSH(names, KEYWORDS[i].name);
        fail_at(at, "unknown setting '%s'%s", name, spelling_hint(name, names));
    }
    keyword->read(settings, line);
    line_finish(line);
}

bool settings_has_keyword(const char *keyword, bool *takes_value) {
    *takes_value = !string_among(keyword, "closed standard");
    return keyword_find(keyword) != NULL;
}

void settings_read_file(Settings *settings, const char *path) {
    Remarks lines = source_lines(source_load(path));
    EACH (text, lines) {
        Line line = line_start(text.text, text.at);
        setting_read(settings, line_until(&line, " \t(!", "a setting"), text.at, &line);
    }
}

void settings_add_flag(Settings *settings, const char *keyword, const char *value) {
    Source *source = NEW(Source);
    *source = (Source){string_format("--%s", keyword), value ? value : ""};
    Location at = {source, 1, 1};
    Line line = line_start(source->text, at);
    setting_read(settings, keyword, at, &line);
}
