#include "lower/events/alarm.h"

#include "data/pass.h"
#include "lower/events/timer.h"

typedef struct {
    LIST(Alarm *) all;
    Variable *pending;
    Variable *instant; /* the last timer or wait was an alarm of no length; NULL if none is */
} Alarms;

static Alarms *alarms(void) {
    TABLE(Alarms, table, ONE_PASS);
    return ONLY_RECORD(table);
}

Alarm *alarm_new(const char *name, Location at, TimerRank rank, TimeLimit limit) {
    TABLE(Event *, events, UNTIL_RESTART);
    Alarms *known = alarms();
    Alarm *alarm = NEW(Alarm);
    alarm->event =
        MEMOIZED(events, ((Key){.text = name, .at = at}),
                 event_add((Event){.name = name, .at = at, .state = NONE, .rank = rank}));
    alarm->delay = delay_in_units(limit.milliseconds);
    queue_admit(queue_of_timers(), alarm->event);
    if (!known->pending)
        known->pending = pass_variable("alarms", ROLE_HIDDEN, 0, queue_of_timers()->capacity);
    if (!known->instant && !alarm->delay)
        known->instant = pass_variable("no time passed", ROLE_HIDDEN, 0, 1);
    PUSH(known->all, alarm);
    return alarm;
}

Expr *alarms_pending(void) {
    return alarms()->pending ? expr_variable(alarms()->pending) : expr_integer(0);
}

void alarm_arm(Code *code, const Alarm *alarm) {
    timer_add(code, alarm->event->at, alarm->event, (Values){0}, expr_integer(alarm->delay));
    code_change_by(code, alarms()->pending, 1);
}

void alarm_cancel(Code *code, const Alarm *alarm) {
    timer_cancel_first(code, alarm->event);
    code_change_by(code, alarms()->pending, -1);
}

void alarms_expire(Code *code) {
    Stmt *by_event = stmt_switch(expr_variable(event_variable()));
    EACH (alarm, alarms()->all) {
        Code expire = {0};
        code_mark(&expire, MARK_TOOK, 0)->value = expr_integer(alarm->event->number);
        code_change_by(&expire, alarms()->pending, -1);
        if (!alarm->delay)
            code_assign(&expire, alarms()->instant, expr_integer(1));
        code_append(&expire, alarm->expiry);
        stmt_add_case(by_event, alarm->event->number, expire);
    }
    if (by_event->cases)
        code_close(code, by_event);
}

void alarms_note_time(Code *code) {
    if (alarms()->instant)
        code_assign(code, alarms()->instant, expr_integer(0));
}

/* No move serves this actor, so a fair lap must have a state in which it is not able. */
void alarms_promise_time(Expr *timer_runs) {
    if (alarms()->instant && pass.settings->fairness != LURCH_UNFAIR)
        PUSH(pass.model->promises,
             (Actor){"time", expr_and(timer_runs, expr_variable(alarms()->instant)), LURCH_WEAK});
}
