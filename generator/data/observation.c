#include "data/observation.h"

#include "analyse/names.h"
#include "data/name.h"
#include "data/pass.h"

#include <math.h>

static void value_tell(Code *code, Value value) {
    bool known = value.tag && !value.type.unknown && !type_is_empty(value.type);
    code_mark(code, MARK_VALUE, 0)->value = known ? value.tag : expr_integer(NONE);
    code_mark(code, MARK_VALUE, 0)->value =
        known && type_kinds(value.type) & ATOM_NUMERIC
            ? expr_select(value_is_kind(value, ATOM_NUMERIC), value.number, expr_integer(0))
            : expr_integer(0);
}

/* The code for one place may be made several times, and all of it must tell of one thing. */
static int telling_find(Observation observation) {
    TABLE(int, numbers, ONE_PASS);
    const char *text = string_format("for tests: %d %d %d %s", observation.kind,
                                     observation.transition, observation.outcome, observation.name);
    EACH (key, observation.keys) /* the sources of an output may differ from one call to another */
        text = string_format("%s\n%s", text, key ? key : "");
    int *number = RECORD(numbers, ((Key){.at = observation.at, .text = text}));
    if (!*number) {
        Observation *kept = NEW(Observation);
        *kept = observation;
        PUSH(pass.model->tellings, (Telling){observation.name, NONE, kept});
        *number = pass.model->tellings.count;
    }
    return *number - 1;
}

void observation_tell(Code *code, Observation observation, Values values) {
    code_mark(code, MARK_TOLD, telling_find(observation));
    EACH (value, values)
        value_tell(code, value);
}

void observation_add(Code *code, Observation observation, Values values) {
    if (pass.settings->for_tests ||
        (pass.settings->comparison && observation.kind == OBSERVED_GUESS))
        observation_tell(code, observation, values);
}

void observation_add_either(Code *code, Expr *truth, const Observation answers[static 2]) {
    Code told[2] = {0};
    for (int outcome = 0; outcome < 2; outcome++)
        if (!expr_always(truth, !outcome))
            observation_add(&told[outcome], answers[outcome], (Values){0});
    code_if(code, truth, told[true], told[false]);
}

/* If the condition is a call, or compares one with a number, this finds a result that gives the
 * outcome. A guess about `!=` is one about `==`. */
static void result_suggest(const Node *condition, Observation *answer) {
    const Node *call = condition->kind == NODE_BINARY ? condition->a : condition;
    if (call->kind != NODE_CALL)
        return;
    if (call == condition) {
        answer->callee = call->a->text;
        answer->result = answer->outcome;
        return;
    }
    Operator op = condition->op == OPERATOR_NOT_EQUAL || condition->op == OPERATOR_NOT_SAME
                      ? (condition->op == OPERATOR_NOT_SAME ? OPERATOR_SAME : OPERATOR_EQUAL)
                      : condition->op;
    Constant bound = condition->b->constant;
    if (condition->b->kind != NODE_CONSTANT || bound.kind == CONSTANT_STRING || op == OPERATOR_IN ||
        (op >= OPERATOR_AND && op <= OPERATOR_COALESCE))
        return;
    double number = constant_to_number(bound), tried[] = {number, 0, number + 1, number - 1};
    for (int i = 0; i < COUNT_OF(tried) && !answer->callee && isfinite(number); i++) {
        Constant truth = constant_binary(op, constant_number(tried[i]), constant_number(number));
        answer->callee = constant_truth(truth) == answer->outcome ? call->a->text : NULL;
        answer->result = tried[i];
    }
}

void observation_add_guess(const Scope *scope, const Node *condition, const char *text,
                           Expr *truth) {
    if (!pass.settings->for_tests && !pass.settings->comparison)
        return;
    Observation answers[2];
    for (int outcome = 0; outcome < 2; outcome++) {
        answers[outcome] = (Observation){OBSERVED_GUESS, condition->at, text, .outcome = outcome,
                                         .in_script = scope->use != USE_GUARD || scope->frame};
        result_suggest(condition, &answers[outcome]);
    }
    observation_add_either(scope->code, truth, answers);
}

/* A call that only gives a guessed value has no code, and giving it some could make lurch guess
 * whether it runs. So it is only listed. */
void observation_add_call(const Scope *scope, const Node *call, const Values *arguments,
                          const Value *result) {
    if (!pass.settings->for_tests || scope->use == USE_SETTING)
        return;
    const Node *callee = call->kind == NODE_CALL ? call->a : call;
    const char *root = location_root(callee);
    Observation observation = {.kind = scope->use == USE_ACTION ? OBSERVED_CALL : OBSERVED_QUERY,
                               .at = call->at,
                               .name = callee->text,
                               .arguments = arguments ? arguments->count : 0,
                               .has_result = result,
                               .real_result = result && result->number && result->number->real,
                               .for_host = root && !scope_find(scope, root) &&
                                           !name_is_standard(callee->text)};
    Values values = {0};
    for (int i = 0; i < observation.arguments; i++)
        PUSH(values, arguments->items[i]);
    if (result)
        PUSH(values, *result);
    if (observation.kind == OBSERVED_CALL || result)
        observation_add(scope->code, observation, values);
    else
        telling_find(observation);
}
