#include "data/host_output.h"

#include "data/field.h"
#include "data/observation.h"
#include "data/pass.h"

void output_part_add(OutputParts *parts, const char *key, const Node *node, Value value) {
    if (node)
        PUSH(*parts, (OutputPart){key, node, value});
}

void output_parts_add_payload(OutputParts *parts, const Payload *payload, Values values) {
    int first = parts->count;
    if (!payload->parameters.count && values.count)
        output_part_add(parts, "data", payload->content, values.items[0]);
    EACH (parameter, payload->parameters) {
        OutputPart part = {string_format("data.%s", parameter.name), parameter.value,
                           values.items[parameter_at]};
        int place = parts->count;
        PUSH(*parts, part);
        for (; place > first && strcmp(parts->items[place - 1].key, part.key) > 0; place--)
            parts->items[place] = parts->items[place - 1];
        parts->items[place] = part;
    }
}

static const char *node_spell(const Node *node) {
    return !node ? "(unknown)" : node->markup ? node->markup : node->text;
}

/* The model does not tell what an object holds, so that counts as unknown. */
void host_output_tell(Code *code, Location at, const char *title, OutputParts parts) {
    if (!pass.settings->comparison)
        return;
    Observation observation = {OBSERVED_CALL, at, title, .arguments = parts.count};
    Values values = {0};
    EACH (part, parts) {
        fields_note_other_use(part.value, at);
        PUSH(observation.keys, part.key);
        PUSH(observation.texts, node_spell(part.node));
        PUSH(values, type_only(part.value.type, ATOM_PRIMITIVE) ? part.value : value_unknown());
    }
    observation_tell(code, observation, values);
}

void host_output_call(const Scope *scope, const Node *call, const Values *arguments) {
    OutputParts parts = {0};
    if (!pass.settings->comparison || scope->use != USE_ACTION || !arguments)
        return;
    EACH (argument, *arguments)
        PUSH(parts, (OutputPart){NULL, call->items.items[argument_at], argument});
    host_output_tell(scope->code, call->at,
                     string_format("calls %s", (call->kind == NODE_CALL ? call->a : call)->text),
                     parts);
}

void host_output_store(const Scope *scope, const Node *location, Value value) {
    OutputPart part = {.key = "", .value = value};
    if (pass.settings->comparison && scope->use == USE_ACTION)
        host_output_tell(scope->code, location->at, string_format("sets %s to", location->text),
                         (OutputParts){&part, 1, 1});
}

void host_output_skipped(const Scope *scope, const Node *code) {
    if (pass.settings->comparison && scope->use == USE_ACTION)
        host_output_tell(scope->code, code->at, string_format("runs %s", node_spell(code)),
                         (OutputParts){0});
}
