/* Each promise is an actor to which strong fairness is owed (see model/liveness.h).
 *
 * A `fair` input is able where it is awaited. A `reply` counts the answers that are owed to each
 * chart, and is able while there is one. With `within`, each request also arms an alarm. An answer
 * cancels the earliest, and an alarm that expires stops time until the answer has come.
 *
 * A chart that gives up and asks again can be owed any number. So the highest count stands for all
 * larger ones too, and how many answers bring it down is guessed. A request past that count gets
 * its alarm only when an answer makes room, which is never too soon. */
#include "lower/events/promise.h"

#include "analyse/typos.h"
#include "data/pass.h"
#include "lower/events/alarm.h"
#include "lower/events/arrival.h"
#include "lower/events/happening.h"
#include "lower/structure/descriptor.h"
#include "read/spelling.h"

/* The answers that one `reply` setting owes to one chart. */
typedef struct {
    const ReplySetting *setting;
    Instance *creditor;

    /* These last for one pass. A debt that was found in this pass has none of them yet. */
    Variable *owed, *due; /* how many are owed, and how many of those are at their deadline */
    Alarm *alarm;
    int promise;
} Debt;

typedef LIST(Debt *) Debts;

static Debts *debts(void) {
    TABLE(Debts, all, UNTIL_RESTART);
    return ONLY_RECORD(all);
}

static int promise_add(const char *name) {
    PUSH(pass.model->promises, (Actor){name, expr_integer(0), LURCH_STRONG});
    return pass.model->promises.count - 1;
}

static Expr *is_positive(Variable *count) {
    return count ? expr_not(expr_is(expr_variable(count), 0)) : expr_integer(0);
}

/* ---- `fair`. */

static bool setting_names_input(const char *written, const Input *input) {
    const char *own = instance_unqualify(input->event->recipient, written);
    return descriptor_matches(written, input->event->name) ||
           (own && charts.instances.count > 1 && descriptor_matches(own, input->event->name));
}

bool input_is_fair(const Input *input) {
    EACH (fair, pass.settings->fair)
        if (setting_names_input(fair.text, input))
            return true;
    return false;
}

/* An input from a trace shares the promise of the usual one. */
static int fair_promise(const Input *input) {
    TABLE(int, promises, ONE_PASS);
    const Event *event = input->event;
    return MEMOIZED(promises, TEXT_KEY(event->name, event->recipient),
                    promise_add(string_format("fair %s", event->name)));
}

static void fair_names_check(void) {
    Inputs inputs = inputs_all();
    EACH (fair, pass.settings->fair) {
        Names names = {0};
        bool known = false;
        EACH (input, inputs) {
            known |= setting_names_input(fair.text, input);
            PUSH(names, input->event->name);
        }
        if (!known)
            pass_defer_error(fair.at, string_format("no input is named '%s'%s", fair.text,
                                                    spelling_hint(fair.text, names)));
    }
}

/* ---- `reply`. */

static bool reply_has_answer(const ReplySetting *reply, const Input *input) {
    EACH (answer, reply->answers)
        if (string_equal(answer.text, input->event->name))
            return true;
    return false;
}

bool input_is_answer(const Input *input) {
    EACH (reply, pass.settings->replies)
        if (reply_has_answer(&reply, input))
            return true;
    return false;
}

/* An answer goes to the chart that asked, unless only others await it. */
static Debts debts_paid_by(const Input *input) {
    const Event *event = input->event;
    Debts paid = {0};
    EACH (debt, *debts())
        if (debt->owed && reply_has_answer(debt->setting, input) &&
            (debt->creditor == event->recipient || !input_find(debt->creditor, event->name)))
            PUSH(paid, debt);
    return paid;
}

Expr *input_may_answer(const Input *input) {
    Expr *possible = expr_integer(!input_is_answer(input));
    Debts paid = debts_paid_by(input);
    EACH (debt, paid)
        possible = expr_or(possible, is_positive(debt->owed));
    return possible;
}

Expr *answer_is_due(void) {
    Expr *due = expr_integer(0);
    EACH (debt, *debts())
        due = expr_or(due, is_positive(debt->due));
    return due;
}

static Debt *debt_new(const ReplySetting *setting, Instance *creditor) {
    Debts *all = debts();
    Debt *debt = NEW(Debt);
    *debt = (Debt){.setting = setting, .creditor = creditor};
    PUSH(*all, debt);
    pass.learned = true;
    return debt;
}

/* Some hosts watch the events that a chart sends to itself. So such an event is a request too, but
 * only under the very name, and never as a timer. */
static bool is_request(const ReplySetting *setting, const Occurrence *occurrence) {
    const Send *send = occurrence->send;
    if (occurrence->for_host && send->delay)
        pass_defer_error(setting->at, string_format("a request cannot have a delay, and the one in "
                                                    "line %d does; send it when a timer fires",
                                                    send->delay->at.line));
    if (occurrence->kind == HAPPENING_CALLED || occurrence->for_host)
        return true;
    const char *name = occurrence->name;
    return !(send && send->delay) &&
           (!name || string_equal(name, setting->request.name) ||
            string_equal(instance_qualify(occurrence->instance, name), setting->request.name));
}

static void request_lower(Code *code, const Moment *moment, void *data) {
    TABLE(Debt *, by_creditor, UNTIL_RESTART);
    const ReplySetting *setting = data;
    if (moment->kind != MOMENT_HAPPENING || !is_request(setting, moment->occurrence))
        return;
    Instance *creditor = input_home(moment->occurrence->instance);
    Debt *debt = MEMOIZED(by_creditor, KEY(setting, creditor), debt_new(setting, creditor));
    if (!debt->owed)
        return;
    Code count = {0};
    code_change_by(&count, debt->owed, 1);
    if (debt->alarm)
        alarm_arm(&count, debt->alarm);
    code_when(code, expr_not(expr_is(expr_variable(debt->owed), debt->owed->high)), count);
}

static void debt_prepare(Debt *debt) {
    const ReplySetting *setting = debt->setting;
    const char *name =
        instance_qualify(debt->creditor, string_format("answer to %s", setting->request.name));
    debt->promise = promise_add(name);
    debt->owed = pass_variable(string_format("%s owed", name), ROLE_HIDDEN, 0,
                               settings_most_owed(pass.settings));
    if (!setting->limit.text)
        return;
    debt->due = pass_variable(string_format("%s due", name), ROLE_HIDDEN, 0, debt->owed->high);
    debt->alarm =
        alarm_new(string_format("%s is due", name), setting->at, RANK_ANSWER, setting->limit);
    code_change_by(&debt->alarm->expiry, debt->due, 1);
}

static int backlog_guess_add(const Debt *debt) {
    static const char *labels[] = {"false", "true"};
    const char *name = string_format("%s (%d) is still owed over %d times",
                                     pass.model->promises.items[debt->promise].name,
                                     debt->promise + 1, (int)debt->owed->high - 1);
    return pass_choice((Choice){LURCH_CHOICE_DETAIL, .guessed = true, .name = name, .text = name,
                                .at = debt->setting->at, .labels = {labels, 2, 2}});
}

static Code debt_pay(const Debt *debt) {
    TABLE(int, guesses, ONE_PASS);
    Code code = {0}, overdue = {0}, early = {0}, backlog = {0}, renew = {0};
    code_mark(&code, MARK_SERVED, debt->promise);
    code_change_by(&code, debt->owed, -1);
    code_change_by(&renew, debt->owed, 1);
    if (debt->alarm) {
        code_change_by(&overdue, debt->due, -1);
        alarm_cancel(&early, debt->alarm);
        code_if(&code, is_positive(debt->due), overdue, early);
        alarm_arm(&renew, debt->alarm);
    }
    Variable *more = pass_variable("more", ROLE_SCRATCH, 0, 1);
    code_choose(&backlog, more, MEMOIZED(guesses, KEY(debt), backlog_guess_add(debt)),
                expr_integer(2));
    code_when(&backlog, expr_variable(more), renew);
    code_when(&code, expr_is(expr_variable(debt->owed), debt->owed->high - 1), backlog);
    return code;
}

/* Where several settings owe this answer, it is a choice which of them it pays. */
static void debts_pay_one(Code *code, const Input *input, Debts paid) {
    TABLE(int, choices, ONE_PASS);
    Variable *chosen = pass_variable("debt", ROLE_SCRATCH, 0, paid.count);
    Stmt *by_debt = stmt_switch(expr_variable(chosen));
    Exprs options = {0};
    Names labels = {0};
    EACH (debt, paid) {
        PUSH(options, is_positive(debt->owed));
        PUSH(labels, string_format("%s (%d)", debt->setting->request.name, debt_at + 1));
        stmt_add_case(by_debt, debt_at, debt_pay(debt));
    }
    const Event *event = input->event;
    const char *name =
        string_format("request of %s", instance_qualify(event->recipient, event->name));
    Choice choice = {.kind = LURCH_CHOICE_DETAIL, .name = name, .text = name, .labels = labels};
    code_choose(code, chosen, MEMOIZED(choices, TEXT_KEY(name, NULL), pass_choice(choice)),
                expr_integer(paid.count))
        ->options = options.items;
    code_close(code, by_debt);
}

static Names descriptors_awaited(void) {
    Names descriptors = {0};
    EACH (instance, charts.instances)
        EACH (transition, instance->chart->transitions)
            EACH (descriptor, transition->events)
                PUSH(descriptors, descriptor);
    return descriptors;
}

/* An answer that nothing awaits may be just what the user wants to find, unless it looks like a
 * slip or no answer is awaited at all. */
static void answers_declare(const ReplySetting *reply) {
    Remarks unawaited = {0};
    EACH (answer, reply->answers) {
        bool awaited = false;
        EACH (instance, charts.instances)
            if (chart_awaits(instance->chart, answer.text)) {
                input_add(input_home(instance), answer.text, answer.at);
                awaited = true;
            }
        if (!awaited)
            PUSH(unawaited, answer);
    }
    EACH (answer, unawaited) {
        Names descriptors = descriptors_awaited();
        if (unawaited.count == reply->answers.count || typo_of(answer.text, descriptors))
            pass_defer_error(answer.at, string_format("no transition awaits '%s'%s", answer.text,
                                                      spelling_hint(answer.text, descriptors)));
        EACH (debt, *debts())
            if (debt->setting == reply)
                input_add(debt->creditor, answer.text, answer.at);
    }
}

/* ---- Both. */

void promises_begin(void) {
    for (int i = 0; i < pass.settings->replies.count; i++) {
        ReplySetting *reply = &pass.settings->replies.items[i];
        answers_declare(reply);
        listener_add((Happenings){&reply->request, 1, 1}, request_lower, reply);
    }
    EACH (debt, *debts())
        debt_prepare(debt);
}

void promise_keep(Code *code, const Input *input) {
    Debts paid = debts_paid_by(input);
    Code serve = {0};
    if (input_is_fair(input)) {
        code_mark(&serve, MARK_SERVED, fair_promise(input));
        code_when(code, input_is_awaited(input), serve);
    }
    if (paid.count > 1)
        debts_pay_one(code, input, paid);
    else if (paid.count)
        code_when(code, is_positive(paid.items[0]->owed), debt_pay(paid.items[0]));
}

static void promise_enable(int number, Expr *able) {
    Actor *promise = &pass.model->promises.items[number];
    promise->pending = expr_or(promise->pending, able);
}

void promises_end(Expr *admitted) {
    Inputs inputs = inputs_all();
    EACH (input, inputs) {
        if (input->line || !(input_is_fair(input) || input_is_answer(input)))
            continue;
        Expr *can_come = expr_and(admitted, input_is_heard(input));
        Debts paid = debts_paid_by(input);
        if (input_is_fair(input))
            promise_enable(
                fair_promise(input),
                expr_and(expr_and(input_is_awaited(input), can_come), arrival_is_possible(input)));
        EACH (debt, paid)
            promise_enable(debt->promise, expr_and(is_positive(debt->owed), can_come));
        if (paid.count && input->setting && input->setting->when)
            pass_defer_error(input->setting->when->at,
                             "this input answers a `reply`, which says when it arrives");
    }
    fair_names_check();
}
