/* A monitor may be shown the same stable state again, after a step that did nothing. Each is
 * written so that this changes nothing, since a search leaves such steps out. */
#include "lower/requirements/monitor.h"

#include "data/pass.h"
#include "lower/events/alarm.h"
#include "lower/events/chart_scope.h"

/* A span or a deadline is TIMED while its alarm is pending. A span is HELD while it is open without
 * one, and a deadline once it has been missed. */
enum { PHASE_OFF, PHASE_HELD, PHASE_TIMED };

typedef struct {
    const Claim *claim;
    int number, fault;
    Variable *phase; /* NULL for a `never` with no span */
    Alarm *alarm;    /* or NULL */
} Monitor;

static const char *claim_title(const Claim *claim) {
    if (claim->label)
        return string_format("[%s]", claim->label);
    return string_starts(claim->at.source->path, "--")
               ? claim->at.source->path
               : string_format("%s of line %d", claim->keyword, claim->at.line);
}

static Monitor *monitor_new(const Claim *claim, int number, int fault, bool has_phase) {
    Monitor *monitor = NEW(Monitor);
    *monitor = (Monitor){claim, number, fault, NULL, NULL};
    if (has_phase)
        monitor->phase = pass_variable(claim_title(claim), ROLE_HIDDEN, PHASE_OFF,
                                       claim->limit.text ? PHASE_TIMED : PHASE_HELD);
    return monitor;
}

static void alarm_add(Monitor *monitor, const char *what, TimerRank rank) {
    const Claim *claim = monitor->claim;
    monitor->alarm =
        alarm_new(string_format("%s %s", claim_title(claim), what), claim->at, rank, claim->limit);
    monitor->alarm->event->watcher = monitor->number + 1;
}

static Expr *phase_is(const Monitor *monitor, int phase) {
    return expr_is(expr_variable(monitor->phase), phase);
}

/* `moment` may be NULL. */
static void monitor_tell(Code *code, const Monitor *monitor, const char *what,
                         const Moment *moment) {
    const char *text = string_format("%s %s", claim_title(monitor->claim), what);
    if (moment && moment->kind == MOMENT_HAPPENING)
        text = string_format("%s at %s", text, moment_spell(moment));
    pass_tell(code, (Telling){text, .claim = monitor->number});
}

static void phase_set(Code *code, const Monitor *monitor, int phase) {
    Code cancel = {0};
    if (monitor->alarm && phase == PHASE_TIMED) {
        alarm_arm(code, monitor->alarm);
    } else if (monitor->alarm) {
        alarm_cancel(&cancel, monitor->alarm);
        code_when(code, phase_is(monitor, PHASE_TIMED), cancel);
    }
    code_set(code, monitor->phase, phase);
}

static Expr *truth_at(Node *condition, const Moment *moment) {
    return condition ? setting_condition_at(condition, moment) : expr_integer(0);
}

/* ---- `never`. */

static void breach_check(Code *code, const Monitor *monitor, const Moment *moment, Expr *breach) {
    Code broken = {0};
    monitor_tell(&broken, monitor, "is broken", moment);
    code_fault(&broken, monitor->fault);
    code_when(code,
              monitor->phase ? expr_and(expr_not(phase_is(monitor, PHASE_OFF)), breach) : breach,
              broken);
}

static void span_update(Code *code, const Monitor *monitor, const Moment *moment, Expr *opens,
                        Expr *closes) {
    Code open = {0}, tell = {0}, close = {0}, otherwise = {0};
    bool renews = monitor->alarm && moment->kind == MOMENT_HAPPENING;
    monitor_tell(&tell, monitor, "opens its span", moment);
    code_when(&open, renews ? expr_integer(1) : phase_is(monitor, PHASE_OFF), tell);
    phase_set(&open, monitor, PHASE_HELD);
    phase_set(&close, monitor, PHASE_OFF);
    code_when(&otherwise, closes, close);
    if (monitor->alarm && moment->kind == MOMENT_STABLE) {
        Code time = {0};
        phase_set(&time, monitor, PHASE_TIMED);
        code_when(&otherwise, phase_is(monitor, PHASE_HELD), time);
    }
    code_if(code, opens, open, otherwise);
}

/* A happening is over before the span that it opens begins, but a stable state lasts into it. */
static void never_lower(Code *code, const Moment *moment, void *data) {
    const Monitor *monitor = data;
    const Claim *claim = monitor->claim;
    Expr *closes = truth_at(claim->until, moment);
    Expr *breach = expr_and(truth_at(claim->condition, moment), expr_not(closes));
    if (moment->kind != MOMENT_STABLE)
        breach_check(code, monitor, moment, breach);
    if (moment->kind != MOMENT_MICROSTEP && monitor->phase)
        span_update(code, monitor, moment, truth_at(claim->after, moment), closes);
    if (moment->kind == MOMENT_STABLE)
        breach_check(code, monitor, moment, breach);
}

void never_monitor_add(const Claim *claim, int number, int fault) {
    Monitor *monitor =
        monitor_new(claim, number, fault, claim->after || claim->until || claim->limit.text);
    if (monitor->phase && !claim->after)
        monitor->phase->initial = PHASE_HELD;
    if (claim->limit.text) {
        alarm_add(monitor, "span ends", RANK_SPAN);
        code_set(&monitor->alarm->expiry, monitor->phase, PHASE_OFF);
    }
    listener_add(claim->happenings, never_lower, monitor);
}

/* ---- `within`. Only the oldest request that is not answered needs a deadline. */

static void deadline_lower(Code *code, const Moment *moment, void *data) {
    const Monitor *monitor = data;
    const Claim *claim = monitor->claim;
    Code end = {0}, meet = {0}, start = {0}, otherwise = {0};
    if (moment->kind == MOMENT_MICROSTEP)
        return;
    phase_set(&end, monitor, PHASE_OFF);
    code_when(&meet, monitor->fault == NONE ? phase_is(monitor, PHASE_TIMED) : expr_integer(1),
              end);
    monitor_tell(&start, monitor, string_format("starts its %s", claim->limit.text), moment);
    phase_set(&start, monitor, PHASE_TIMED);
    code_when(&otherwise,
              expr_and(phase_is(monitor, PHASE_OFF), truth_at(claim->condition, moment)), start);
    code_if(code, truth_at(claim->response, moment), meet, otherwise);
}

Expr *deadline_monitor_add(const Claim *claim, int number, int fault) {
    Monitor *monitor = monitor_new(claim, number, fault, true);
    alarm_add(monitor, "deadline", RANK_DEADLINE);
    Code *expiry = &monitor->alarm->expiry;
    code_set(expiry, monitor->phase, PHASE_HELD);
    monitor_tell(expiry, monitor, "is broken if any more time passes", NULL);
    if (fault != NONE)
        code_fault(expiry, fault);
    listener_add(claim->happenings, deadline_lower, monitor);
    return phase_is(monitor, PHASE_HELD);
}

/* ---- `reachable`. */

static VariableList *goal_flags(void) {
    TABLE(VariableList, flags, ONE_PASS);
    return ONLY_RECORD(flags);
}

static void goal_lower(Code *code, const Moment *moment, void *data) {
    const Monitor *monitor = data;
    Code meet = {0};
    if (moment->kind != MOMENT_HAPPENING)
        return;
    monitor_tell(&meet, monitor, "is met", moment);
    code_set(&meet, monitor->phase, PHASE_HELD);
    code_when(code, truth_at(monitor->claim->condition, moment), meet);
}

void goal_monitor_add(const Claim *claim, int number) {
    VariableList *flags = goal_flags();
    if (!claim->happenings.count)
        return;
    Monitor *monitor = monitor_new(claim, number, NONE, true);
    PUSH(*flags, monitor->phase);
    pass.model->claims.items[number].condition = phase_is(monitor, PHASE_HELD);
    listener_add(claim->happenings, goal_lower, monitor);
}

/* A flag that stayed set would make a second copy of every later state. */
void goal_monitors_end(void) {
    EACH (flag, *goal_flags())
        EACH (move, pass.model->moves) {
            Code body = {0};
            code_set(&body, flag, PHASE_OFF);
            code_append(&body, move.body);
            pass.model->moves.items[move_at].body = body;
        }
}
