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

static void fairness_read(Settings *settings, Line *line) {
    settings->fairness =
        (LurchFairness)choice_take(line, "fairness", string_words("weak strong none"));
}

static Node *expression_take_rest(Line *line) {
    return line_expression(line, line->next + strlen(line->next));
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
    RangeSetting range = {.at = line->at, .claim = settings->claims.count};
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
    if (strcmp(name, "_event.data") == 0)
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
    happenings_refuse(input.when, "`when`");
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

static void fair_read(Settings *settings, Line *line) {
    names_read(&settings->fair, line, "the name of an input");
}

/* A bare word is a string, as it is in an `input` line. */
static void set_read(Settings *settings, Line *line) {
    SetSetting set = {.at = line->at};
    set.name = line_until(line, " \t=", "the name of a <data>");
    (void)line_accept(line, "=");
    Line word = *line;
    set.value = expression_take_rest(line);
    if (set.value->kind == NODE_NAME)
        set.value = node_constant(value_take(&word), set.value->at);
    PUSH(settings->sets, set);
}

static Happening request_take(Line *line) {
    Happening request = {.kind = HAPPENING_SENT, .at = line->at};
    const char *arrow = line_find(line, "->");
    if (!arrow || arrow == line->next)
        fail_at(line->at, "the form is: reply REQUEST -> ANSWER [| ANSWER]... [within TIME]");
    Line own = line_start(string_slice(line->next, (size_t)(arrow - line->next)), line->at);
    request.name = line_until(&own, " \t(", "an event, or a call such as name()");
    if (line_accept(&own, "()"))
        request.kind = HAPPENING_CALLED;
    if (*own.next)
        line_fail(&own, "'->', or '()' for a call");
    line_move(line, arrow + strlen("->"));
    return request;
}

static void reply_read(Settings *settings, Line *line) {
    ReplySetting reply = {.at = line->at, .text = line->next};
    reply.request = request_take(line);
    do {
        Remark answer = {.at = line->at};
        answer.text = line_until(line, " \t|", "the event that answers");
        PUSH(reply.answers, answer);
    } while (line_accept(line, "|"));
    reply.limit = time_limit_accept(line, "within");
    PUSH(settings->replies, reply);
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
    void (*read)(Settings *settings, Line *line); /* may be NULL for a claim */
    bool is_claim;
    LurchClaimKind kind;
} Keyword;

static const Keyword KEYWORDS[] = {
    {"invariant", NULL, true, LURCH_CLAIM_INVARIANT},
    {"reachable", NULL, true, LURCH_CLAIM_REACHABLE},
    {"progress", NULL, true, LURCH_CLAIM_PROGRESS},
    {"leads-to", NULL, true, LURCH_CLAIM_LEADS_TO},
    {"never", NULL, true, LURCH_CLAIM_NEVER},
    {"recoverable", NULL, true, LURCH_CLAIM_RECOVERABLE},
    {"ltl", NULL, true, LURCH_CLAIM_LTL},
    {"range", range_read, true, LURCH_CLAIM_RANGE},
    {"end", NULL, true, LURCH_CLAIM_END},
    {"assume", NULL, true, LURCH_CLAIM_ASSUME},
    {"semantics", .read = semantics_read},
    {"fairness", .read = fairness_read},
    {"fair", .read = fair_read},
    {"reply", .read = reply_read},
    {"set", .read = set_read},
    {"input", .read = input_read},
    {"internal", .read = internal_read},
    {"host", .read = host_read},
    {"closed", .read = closed_read},
    {"queue", .read = queue_read},
    {"tick", .read = tick_read},
    {"ignore", .read = ignore_read},
    {"races", .read = races_read},
    {"latency", .read = latency_read},
    {"volatile", .read = volatile_read},
    {"standard", .read = standard_read},
};

static const Keyword *keyword_find(const char *name) {
    for (int i = 0; i < COUNT_OF(KEYWORDS); i++)
        if (string_equal(name, KEYWORDS[i].name))
            return &KEYWORDS[i];
    return NULL;
}

static void setting_read(Settings *settings, const char *name, Location at, const char *label,
                         Line *line) {
    const Keyword *keyword = keyword_find(name);
    if (!keyword) {
        Names names = {0};
        for (int i = 0; i < COUNT_OF(KEYWORDS); i++)
            PUSH(names, KEYWORDS[i].name);
        fail_at(at, "unknown setting '%s'%s", name, spelling_hint(name, names));
    }
    if (label && (!keyword->is_claim || keyword->kind == LURCH_CLAIM_END))
        fail_at(at, "only a requirement can have a label, and `%s` is none", name);
    if (keyword->is_claim && !label)
        label = label_accept(line, true);
    Claim claim = {keyword->kind, line->at, label, keyword->name, .text = line->next};
    if (keyword->read)
        keyword->read(settings, line);
    if (keyword->is_claim) {
        claim_take(&claim, line);
        PUSH(settings->claims, claim);
    }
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
        const char *label = label_accept(&line, false);
        Location at = line.at;
        setting_read(settings, line_until(&line, " \t(!{", "a setting"), at, label, &line);
    }
}

void settings_add_flag(Settings *settings, const char *keyword, const char *value) {
    Source *source = NEW(Source);
    *source = (Source){string_format("--%s", keyword), value ? value : ""};
    Location at = {source, 1, 1};
    Line line = line_start(source->text, at);
    setting_read(settings, keyword, at, NULL, &line);
}
