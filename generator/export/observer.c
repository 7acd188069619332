/* During a step the observer notes who was served and whether anything happened, and an automaton
 * reads the letters of the happenings. After the step it records the atoms, and decides as
 * model/liveness.h does whether that is a new moment.
 *
 * A target knows only endless runs. So a run that may stop has the choice to *halt*, after which it
 * repeats its last moment for ever and is fair to all. A run that has already broken the obligation
 * counts even if a fault would end it soon, so that one may halt too. */
#include "export/observer.h"

#include "export/follower.h"
#include "model/walk.h"

typedef struct {
    Model *model;
    const Checks *checks;
    Observer *observer;
    Follower follower;
    Variable *watched;  /* 1 more than the number of the obligation, or 0 */
    Variable *eventful; /* the step gives a moment even if no atom changes */
    Variable *halted;
    VariableList atoms;
    VariableList kept; /* for each promise: the step has kept it */
} Builder;

static Variable *flag_add(const Builder *builder, const char *name) {
    return model_add_variable(builder->model, name, ROLE_HIDDEN, 0, 1);
}

/* A flag that speaks of one step. */
static Variable *note_add(const Builder *builder, const char *name) {
    Variable *flag = flag_add(builder, name);
    code_set(&builder->observer->forget, flag, 0);
    return flag;
}

static void flag_raise_when(Code *code, Variable *flag, Expr *condition) {
    code_assign(code, flag, expr_or(expr_variable(flag), condition));
}

static Expr *is_watched(const Builder *builder, int obligation) {
    return expr_is(expr_variable(builder->watched), obligation + 1);
}

/* ---- Duties. */

static void duty_add(const Builder *builder, const Actor *actor, Expr *able, Variable *served) {
    Expr *done = expr_or(builder->observer->halted, expr_variable(served));
    Duty duty = actor->fairness == LURCH_STRONG
                    ? (Duty){actor->name, done, able}
                    : (Duty){actor->name, expr_or(done, expr_not(able)), NULL};
    PUSH(builder->observer->duties, duty);
}

/* A move that may do nothing serves its actor if it could not, or if a transition fires. */
static void move_serve(const Builder *builder, int number, Variable *served, Variable *fired) {
    Move *move = &builder->model->moves.items[number];
    Expr *watches = builder->observer->watches;
    Code body = {0};
    code_assign(&body, served, expr_and(watches, expr_not(builder->checks->idles[number])));
    code_append(&body, move->body);
    if (move->may_idle && fired)
        flag_raise_when(&body, served, expr_and(watches, expr_variable(fired)));
    move->body = body;
}

static void fairness_add(Builder *builder, Variable *fired) {
    EACH (promise, builder->model->promises) {
        Variable *kept = note_add(builder, string_format("kept %s", promise.name));
        PUSH(builder->kept, kept);
        duty_add(builder, &promise, promise.pending, kept);
    }
    EACH (check, builder->checks->actors) {
        if (check.actor.fairness == LURCH_UNFAIR)
            continue;
        Variable *served = note_add(builder, string_format("served %s", check.actor.name));
        EACH (move, check.moves)
            move_serve(builder, move, served, fired);
        duty_add(builder, &check.actor, check.able, served);
    }
}

/* ---- During a step. */

/* Undoes letter_of, for one atom. */
static Expr *atom_in(Expr *letter, int atom) {
    if (expr_is_constant(letter))
        return expr_integer(letter->low >> atom & 1);
    if (letter->high <= 1)
        return atom == 0 ? letter : expr_integer(0);
    if (letter->kind == EXPR_SELECT)
        return expr_merge(letter->a, atom_in(letter->b, atom), atom_in(letter->c, atom));
    REQUIRE(letter->kind == EXPR_ADD);
    return expr_or(atom_in(letter->a, atom), atom_in(letter->b, atom));
}

static void mark_become_if(Stmt *mark, Expr *condition, Code body) {
    *mark = (Stmt){STMT_IF, .at = mark->at, .next = mark->next, .value = condition, .body = body};
}

static void happening_replace(const Builder *builder, Stmt *mark) {
    const Obligation *obligation = &builder->model->obligations.items[mark->number];
    Exprs atoms = {0};
    Code body = {0};
    for (int atom = 0; atom < obligation->atoms.count; atom++)
        PUSH(atoms, atom_in(mark->value, atom));
    follower_read(&builder->follower, &body, &obligation->automaton, atoms);
    code_set(&body, builder->eventful, 1);
    mark_become_if(mark, is_watched(builder, mark->number), body);
}

static void promise_replace(const Builder *builder, Stmt *mark) {
    Exprs noticing = {0};
    Code body = {0};
    EACH (obligation, builder->model->obligations)
        if (!obligation.may_wait)
            PUSH(noticing, is_watched(builder, obligation_at));
    code_set(&body, builder->kept.items[mark->number], 1);
    flag_raise_when(&body, builder->eventful, expr_any(noticing));
    mark_become_if(mark, builder->observer->watches, body);
}

static void mark_replace(Stmt *stmt, void *builder) {
    if (stmt->kind == STMT_MARK && stmt->mark == MARK_MOMENT)
        happening_replace(builder, stmt);
    else if (stmt->kind == STMT_MARK && stmt->mark == MARK_SERVED)
        promise_replace(builder, stmt);
}

static void firings_note(const Builder *builder, Variable *fired) {
    Model *model = builder->model;
    Expr *fires = expr_and(builder->observer->watches, expr_variable(fired));
    for (int move = 0; move < model->moves.count; move++)
        flag_raise_when(&model->moves.items[move].body, builder->eventful, fires);
    if (model->microstep.first)
        flag_raise_when(&model->microstep, builder->eventful, fires);
}

/* ---- After a step. */

/* Leaves in `eventful` whether this is a new moment. */
static void atoms_record(const Builder *builder, Code *code, const Obligation *obligation) {
    flag_raise_when(code, builder->eventful, builder->observer->halted);
    EACH (value, obligation->atoms) {
        Variable *atom = builder->atoms.items[value_at];
        if (!(obligation->unwatched >> value_at & 1))
            flag_raise_when(code, builder->eventful,
                            expr_binary(EXPR_NOT_EQUAL, expr_variable(atom), value));
        code_assign(code, atom, value);
    }
}

static void halt_offer(const Builder *builder, Code *code, Expr *allowed) {
    Code choice = {0};
    code_choose_freely(&choice, builder->model, builder->halted, "whether the run ends here", 2);
    code_when(code, expr_and(expr_not(builder->observer->halted), allowed), choice);
}

/* The target decides whether the formula is broken, so a run that may end early can halt anywhere.
 * If it could not have stopped there, it has no further moments that are known. */
static void formula_see(const Builder *builder, Code *code, const Watched *watched, Expr *stops) {
    const Observer *observer = builder->observer;
    code_assign(code, observer->advanced, expr_variable(builder->eventful));
    if (watched->ends_early)
        code_assign(code, observer->known, expr_or(expr_not(observer->halted), stops));
    halt_offer(builder, code, watched->ends_early ? expr_integer(1) : stops);
}

static void automaton_see(const Builder *builder, Code *code, const Automaton *automaton,
                          Expr *stops) {
    const Follower *follower = &builder->follower;
    Code moment = {0};
    follower_read(follower, &moment, automaton, builder->observer->atoms);
    follower_commit(follower, &moment, automaton, builder->observer->advanced);
    code_set(code, builder->observer->advanced, 0);
    code_when(code, expr_variable(builder->eventful), moment);
    flag_raise_when(code, builder->halted, follower_has_decided(follower, automaton));
    halt_offer(builder, code, stops);
}

static void sight_build(const Builder *builder) {
    const Model *model = builder->model;
    Observer *observer = builder->observer;
    Stmt *by_obligation = stmt_switch(expr_variable(builder->watched));
    Expr *counts = expr_integer(1);
    EACH (obligation, model->obligations) {
        const Watched *watched = &observer->obligations.items[obligation_at];
        Expr *stops = obligation_may_stop(builder->checks, &obligation);
        Code code = {0};
        atoms_record(builder, &code, &obligation);
        if (watched->formula)
            formula_see(builder, &code, watched, stops);
        else
            automaton_see(builder, &code, &obligation.automaton, stops);
        stmt_add_case(by_obligation, obligation_at + 1, code);
        Expr *ignored = obligation_is_ignored(model, &obligation);
        counts = expr_and(counts, expr_not(expr_and(watched->is_watched, ignored)));
    }
    code_set(&observer->see, observer->known, 1);
    code_close(&observer->see, by_obligation);
    PUSH(observer->duties, (Duty){"the run goes on", expr_variable(observer->advanced), NULL});
    if (!expr_always(counts, 1))
        PUSH(observer->duties, (Duty){"no `ignore` applies", counts, NULL});
}

/* ---- The whole. */

/* An `ignore` is tested in the very state where a run comes to the sink, and only the automaton
 * knows which that is. */
static Watched watched_make(const Builder *builder, int number, const Logic *logic) {
    const Model *model = builder->model;
    const Obligation *obligation = &model->obligations.items[number];
    const ModelClaim *claim = &model->claims.items[obligation->claim];
    bool has_sink = obligation->automaton.sink >= 0;
    bool as_formula = !obligation->has_happenings && logic_can_say(logic, obligation->violation) &&
                      (!has_sink || expr_always(obligation_is_ignored(model, obligation), 0));
    return (Watched){claim_name(model, obligation->claim), claim_comment(claim),
                     is_watched(builder, number), as_formula ? obligation->violation : NULL,
                     as_formula && has_sink};
}

static void obligations_add(Builder *builder, const Logic *logic) {
    Model *model = builder->model;
    Observer *observer = builder->observer;
    Automata automata = {0};
    EACH (obligation, model->obligations) {
        PUSH(observer->obligations, watched_make(builder, obligation_at, logic));
        if (!observer->obligations.items[obligation_at].formula)
            PUSH(automata, &model->obligations.items[obligation_at].automaton);
        for (int at = builder->atoms.count; at < obligation.atoms.count; at++) {
            Variable *atom = flag_add(builder, string_format("atom %d", at + 1));
            PUSH(builder->atoms, atom);
            PUSH(observer->atoms, expr_variable(atom));
        }
    }
    code_choose_freely(&observer->choice, model, builder->watched, "the requirement to watch",
                       model->obligations.count + 1);
    code_assign(&observer->choice, builder->eventful, observer->watches);
    if (automata.count) {
        builder->follower = follower_make(model, automata);
        code_assign_element(&observer->choice, builder->follower.levels, expr_integer(0),
                            observer->watches);
    }
}

Observer *observer_make(Model *model, const Slice *slice, const Checks *checks,
                        const Logic *logic) {
    Observer *observer = NEW(Observer);
    Builder builder = {.model = model, .checks = checks, .observer = observer};
    builder.watched =
        model_add_variable(model, "watched", ROLE_HIDDEN, 0, model->obligations.count);
    builder.halted = flag_add(&builder, "halted");
    builder.eventful = note_add(&builder, "eventful");
    observer->known = flag_add(&builder, "known");
    observer->advanced = flag_add(&builder, "advanced");
    observer->watches = expr_not(expr_is(expr_variable(builder.watched), 0));
    observer->halted = expr_variable(builder.halted);
    obligations_add(&builder, logic);
    fairness_add(&builder, slice->fired);
    model_walk_statements(model, mark_replace, &builder);
    if (slice->fired)
        firings_note(&builder, slice->fired);
    sight_build(&builder);
    return observer;
}

const char *observer_formula(const Observer *observer, const Watched *watched, const Logic *logic,
                             ConditionSpeller *spell, void *context) {
    Expr *known = expr_variable(observer->known);
    Signals signals = {observer->atoms, watched->ends_early ? known : expr_integer(1),
                       expr_variable(observer->advanced), spell, context};
    const char *waiting = spell(context, expr_not(known));
    const char *begun = spell(context, expr_and(known, watched->is_watched));
    if (watched->formula)
        begun = string_format("(%s %s %s)", begun, logic->both,
                              formula_text(logic, &signals, watched->formula));
    return string_format("(%s U %s)", waiting, begun);
}
