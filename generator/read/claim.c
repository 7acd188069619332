#include "read/claim.h"

#include "read/chart.h"
#include "read/duration.h"
#include "read/spelling.h"

#include <ctype.h>
#include <string.h>

static const char HAPPENING_NAMES[] = "Entered Left Got Dropped Sent Called";

const char *label_accept(Line *line, bool in_value) {
    const char *end = *line->next == '[' ? strchr(line->next, ']') : NULL;
    if (!end)
        return NULL;
    const char *label =
        string_squeeze(string_slice(line->next + 1, (size_t)(end - line->next - 1)));
    const char *rest = end + 1 + strspn(end + 1, " \t");
    bool starts_value =
        rest > end + 1 && *rest && !string_starts(rest, "!=") &&
        (isalnum((unsigned char)*rest) || strchr("_$!({['\"", *rest) || string_starts(rest, "<>"));
    if (in_value && (!*label || strpbrk(label, ",'\"[") || !starts_value))
        return NULL;
    if (!*label)
        fail_at(line->at, "the label is empty");
    line_move(line, rest);
    return label;
}

TimeLimit time_limit_accept(Line *line, const char *word) {
    TimeLimit limit = {0};
    if (!line_accept(line, word))
        return limit;
    Location at = line->at;
    bool legal;
    limit.text = line_until(line, "", "a time, such as 30s or 500ms");
    if (!duration_parse_loosely(limit.text, &limit.milliseconds, &legal))
        fail_at(at, "expected a time, such as 30s or 500ms, but found '%s'", limit.text);
    if (limit.milliseconds > 0 && isdigit((unsigned char)limit.text[strlen(limit.text) - 1]))
        warn_at(at, "a time with no unit is in milliseconds");
    return limit;
}

/* ---- Happenings. */

bool node_is_happening(const Node *node) {
    return node->kind == NODE_CALL && node->a->kind == NODE_NAME &&
           string_among(node->a->name, HAPPENING_NAMES);
}

bool callee_matches(const char *named, const char *callee) {
    size_t length = strlen(named), whole = strlen(callee);
    const char *tail = callee + whole - (length < whole ? length : whole);
    return string_equal(named, tail) && (tail == callee || strchr(".:>", tail[-1]));
}

static Constant argument_read(const Node *value) {
    if (value->kind == NODE_CONSTANT)
        return value->constant;
    if (value->kind == NODE_NAME && string_equal(value->name, "undefined"))
        return (Constant){.kind = CONSTANT_UNDEFINED};
    if (value->kind != NODE_UNARY || value->op != OPERATOR_NEGATE ||
        value->a->kind != NODE_CONSTANT)
        fail_at(value->at, "expected a number, a string, true, false or null, but found '%s'",
                value->text);
    return constant_number(-constant_to_number(value->a->constant));
}

static Happening happening_read(const Node *call) {
    Names kinds = string_words(HAPPENING_NAMES);
    Happening happening = {.at = call->at, .call = call};
    EACH (kind, kinds)
        if (string_equal(kind, call->a->name))
            happening.kind = (HappeningKind)kind_at;
    EACH (item, call->items)
        if (item_at == 0) {
            happening.at = item->at;
            happening.name = node_string(item);
        } else if (happening.kind == HAPPENING_CALLED) {
            PUSH(happening.values, argument_read(item));
        } else {
            fail_at(item->at, "%s() takes one name; join two of them with ||", call->a->name);
        }
    if (!happening.name || !*happening.name)
        fail_at(happening.at, "%s() needs a name in quotes", call->a->name);
    return happening;
}

static void happening_gather(Node *node, void *context) {
    Happenings *happenings = context;
    if (node_is_happening(node)) {
        PUSH(*happenings, happening_read(node));
    } else if (node->kind == NODE_CALL && node->a->kind == NODE_NAME && node->items.count &&
               node_string(node->items.items[0])) {
        const char *meant = spelling_nearest(node->a->name, string_words(HAPPENING_NAMES));
        if (meant)
            fail_at(node->at, "'%s' is no happening; did you mean '%s'?", node->a->name, meant);
    }
}

static Happenings happenings_in(Node *condition) {
    Happenings happenings = {0};
    node_walk(condition, happening_gather, &happenings);
    return happenings;
}

void happenings_refuse(Node *expression, const char *what) {
    Happenings happenings = happenings_in(expression);
    EACH (happening, happenings)
        fail_at(happening.call->at,
                "%s is tested only in stable states, where %s is never true; `never`, `leads-to`, "
                "`reachable` and `ltl` can name it",
                what, happening.call->text);
}

static void event_read_refuse(Node *node, void *context) {
    (void)context;
    if (node->kind == NODE_NAME && string_equal(node->name, "_event"))
        fail_at(node->at, "_event can be read only beside Got() or Dropped()");
}

/* A happening that must be true for the condition to be, or NULL. */
static const Node *happening_required(const Node *node) {
    if (node->kind != NODE_BINARY || node->op != OPERATOR_AND)
        return node_is_happening(node) ? node : NULL;
    return happening_required(node->a) ? happening_required(node->a) : happening_required(node->b);
}

static bool is_comparison(const Node *node) {
    return node->kind == NODE_BINARY &&
           (node->op == OPERATOR_LESS || node->op == OPERATOR_LESS_EQUAL ||
            node->op == OPERATOR_GREATER || node->op == OPERATOR_GREATER_EQUAL);
}

/* Whether one state, event or call can answer to both names. */
static bool names_overlap(HappeningKind kind, const char *a, const char *b) {
    switch (kind) {
    case HAPPENING_ENTERED:
    case HAPPENING_LEFT: return string_equal(a, b);
    case HAPPENING_GOT:
    case HAPPENING_DROPPED:
    case HAPPENING_SENT: return descriptor_matches(a, b) || descriptor_matches(b, a);
    case HAPPENING_CALLED: break;
    }
    return callee_matches(a, b) || callee_matches(b, a);
}

/* The charts' names are not known yet, so whatever comes before a dot in `a` may be one. */
static bool may_name_the_same(HappeningKind kind, const char *a, const char *b) {
    const char *dot = strchr(a, '.');
    return names_overlap(kind, a, b) || (dot && may_name_the_same(kind, dot + 1, b));
}

/* Finds what is valid ECMAScript, but would let a requirement pass whatever the chart does. */
static void slip_find(Node *node, void *context) {
    (void)context;
    if (is_comparison(node) && is_comparison(node->a))
        warn_at(node->at, "this compares true or false with a number; write `a <= b && b <= c`");
    if (node->kind != NODE_BINARY || node->op != OPERATOR_AND)
        return;
    const Node *left = happening_required(node->a), *right = happening_required(node->b);
    if (!left || !right)
        return;
    Happening first = happening_read(left), second = happening_read(right);
    if (first.kind != second.kind || !(may_name_the_same(first.kind, first.name, second.name) ||
                                       may_name_the_same(first.kind, second.name, first.name)))
        fail_at(right->at,
                "%s and %s are never true at one moment; use In() for one, or `after` and `until`",
                left->text, right->text);
}

static void happenings_add(Claim *claim, Node *condition) {
    Happenings happenings = happenings_in(condition);
    bool takes_event = false;
    node_walk(condition, slip_find, NULL);
    EACH (happening, happenings) {
        takes_event |= happening.kind == HAPPENING_GOT || happening.kind == HAPPENING_DROPPED;
        PUSH(claim->happenings, happening);
    }
    if (!takes_event)
        node_walk(condition, event_read_refuse, NULL);
}

/* ---- The parts of a line. */

/* Takes a condition, which ends at the first of the words or with the line. */
static Node *condition_take(Claim *claim, Line *line, const char *words) {
    Names stops = string_words(words);
    const char *end = line->next + strlen(line->next);
    EACH (stop, stops) {
        const char *found = line_find(line, stop);
        end = found && found < end ? found : end;
    }
    Node *condition = line_expression(line, end);
    happenings_add(claim, condition);
    return condition;
}

static void never_take(Claim *claim, Line *line) {
    static const char WORDS[] = "after until for";
    claim->condition = condition_take(claim, line, WORDS);
    if (line_accept(line, "after"))
        claim->after = condition_take(claim, line, WORDS);
    Location at = line->at;
    if (line_accept(line, "until"))
        claim->until = condition_take(claim, line, WORDS);
    else
        claim->limit = time_limit_accept(line, "for");
    if (claim->limit.text && claim->limit.milliseconds <= 0)
        fail_at(at, "a span that lasts no time holds no moment");
    if (*line->next)
        fail_at(line->at, "the form is: never B [after A] [until C | for TIME]");
}

static void leads_to_take(Claim *claim, Line *line) {
    if (!line_find(line, "~>"))
        fail_at(claim->at, "expected two expressions with '~>' between them");
    claim->condition = condition_take(claim, line, "~>");
    (void)line_accept(line, "~>");
    claim->response = condition_take(claim, line, "within");
    claim->limit = time_limit_accept(line, "within");
}

static void ltl_take(Claim *claim, Line *line) {
    claim->formula = formula_take(line);
    Nodes conditions = formula_conditions(claim->formula);
    EACH (condition, conditions)
        happenings_add(claim, condition);
}

void claim_take(Claim *claim, Line *line) {
    switch (claim->kind) {
    case LURCH_CLAIM_NEVER: never_take(claim, line); break;
    case LURCH_CLAIM_LEADS_TO: leads_to_take(claim, line); break;
    case LURCH_CLAIM_LTL:
    case LURCH_CLAIM_ASSUME: ltl_take(claim, line); break;
    case LURCH_CLAIM_REACHABLE:
    case LURCH_CLAIM_PROGRESS: claim->condition = condition_take(claim, line, ""); break;
    case LURCH_CLAIM_INVARIANT:
    case LURCH_CLAIM_RECOVERABLE:
    case LURCH_CLAIM_END:
        claim->condition = condition_take(claim, line, "");
        happenings_refuse(claim->condition, string_format("`%s`", claim->keyword));
        break;
    case LURCH_CLAIM_RANGE: break; /* it has no condition */
    }
}
