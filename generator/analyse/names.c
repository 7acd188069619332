/* Walks a chart's actions, guards and data once, and records where each variable is declared,
 * assigned or tested. ECMAScript lets an assignment create a global variable, so the walk keeps
 * track of each function's local variables, to tell such assignments from the others. */
#include "analyse/names.h"

const char *location_root(const Node *location) {
    for (; location && location->kind == NODE_MEMBER; location = location->a)
        if (location->a->kind == NODE_NAME && string_equal(location->a->name, "_data") &&
            location->b->kind == NODE_CONSTANT)
            return location->b->constant.string;
    return location && location->kind == NODE_NAME ? location->name : NULL;
}

/* The variables of the functions around a place, innermost first. */
typedef struct Locals {
    const struct Locals *outer;
    Names names;
} Locals;

typedef struct {
    ChartNames names;
    const Locals *locals;
    const Node *callee; /* of the last call that was met */
    bool at_start;      /* the walk is in the chart's top-level script */
    bool in_guard;
} Survey;

static void location_survey(Survey *survey, Node *location) {
    const char *name = location_root(location);
    if (name)
        map_put(&survey->names.assigned, name, &location->at);
}

static bool is_local(const Locals *locals, const char *name) {
    return locals && (names_contain(locals->names, name) || is_local(locals->outer, name));
}

/* Only a plain `=` makes a variable: `x += 1` and `x++` must read it first. */
static void creation_survey(Survey *survey, Node *node) {
    ChartNames *names = &survey->names;
    if (node->op != OPERATOR_NONE || node->a->kind != NODE_NAME ||
        is_local(survey->locals, node->a->name))
        return;
    if (!map_get(&names->set_by_script, node->a->name))
        PUSH(names->implied, (Remark){node->at, node->a->name});
    map_put(&names->set_by_script, node->a->name, &node->at);
    if (survey->at_start)
        map_put(&names->set_at_start, node->a->name, &node->at);
}

const char *callee_name(const Node *callee) {
    return callee->kind == NODE_NAME     ? callee->name
           : callee->kind == NODE_MEMBER ? node_string(callee->b)
                                         : NULL;
}

static void node_survey(Survey *survey, Node *node) {
    ChartNames *names = &survey->names;
    if (callee_name(node) && node != survey->callee)
        map_put(&names->valued, callee_name(node), &node->at);
    if (node->kind == NODE_CALL) {
        survey->callee = node->a;
        names->computes_callee |= node->a->kind == NODE_MEMBER && !callee_name(node->a);
    }
    if (node->kind == NODE_CALL && callee_name(node->a))
        PUSH(names->called, callee_name(node->a));
    if (node->kind == NODE_CALL && node->a->kind == NODE_MEMBER)
        PUSH(names->called, node->a->text);
    if (node_calls_back(node) && callee_name(node->items.items[0]))
        PUSH(names->called, callee_name(node->items.items[0]));
    if (node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE) {
        location_survey(survey, node->a);
        creation_survey(survey, node);
    }
    if (node->kind == NODE_DECLARE)
        map_put(&names->assigned, node->name, &node->at);
    if (survey->in_guard && location_root(node))
        map_put(&names->guarded, location_root(node), &node->at);
    if (node->kind == NODE_OPAQUE)
        EACH (name, node->names)
            map_put(&names->mentioned, name, &node->at);
}

static void code_survey(Node *node, void *context) {
    Survey *survey = context;
    if (!node)
        return;
    const Locals *outer = survey->locals;
    Locals own = {outer, node->kind == NODE_FUNCTION ? function_locals(node) : (Names){0}};
    if (own.names.count)
        survey->locals = &own;
    node_survey(survey, node);
    node_each_child(node, code_survey, survey);
    survey->locals = outer;
}

static void guard_survey(Survey *survey, Node *condition) {
    survey->in_guard = true;
    code_survey(condition, survey);
    survey->in_guard = false;
}

static void loop_variable_survey(Survey *survey, Node *variable) {
    if (variable && variable->kind == NODE_NAME)
        PUSH(survey->names.declared, (Remark){variable->at, variable->name});
}

static void action_survey(Action *action, void *context) {
    Survey *survey = context;
    location_survey(survey, action->location);
    location_survey(survey, action->index);
    location_survey(survey, action->send.id_location);
    if (action->kind != ACTION_CUSTOM && action->kind != ACTION_LOG)
        code_survey(action->value, survey);
    EACH (branch, action->branches)
        guard_survey(survey, branch.condition);
    if (action->kind == ACTION_ASSIGN && action->location->kind == NODE_NAME)
        PUSH(survey->names.locations, (Remark){action->at, action->location->name});
    if (action->kind == ACTION_FOREACH) {
        loop_variable_survey(survey, action->location);
        loop_variable_survey(survey, action->index);
    }
    if (action->kind == ACTION_SCRIPT) {
        Nodes declarations = declarations_in(action->value);
        EACH (each, declarations) {
            PUSH(survey->names.declared, (Remark){each->at, each->name});
            PUSH(survey->names.declarations, each);
        }
        survey->names.script_is_missing |= survey->at_start && action->value->kind == NODE_OPAQUE;
    }
}

ChartNames names_collect(const Chart *chart) {
    Survey survey = {.at_start = true};
    block_walk(chart->script, action_survey, &survey);
    survey.at_start = false;
    EACH (state, chart->states) {
        state_walk(state, action_survey, &survey);
        EACH (data, state->data)
            code_survey(data.value, &survey);
        EACH (invoke, state->invokes)
            location_survey(&survey, invoke->id_location);
    }
    EACH (transition, chart->transitions)
        guard_survey(&survey, transition->condition);
    return survey.names;
}
