#include "data/host_output.h"

#include "data/field.h"
#include "data/observation.h"
#include "data/pass.h"
#include "data/sources.h"

void output_part_add(OutputParts *parts, const char *key, const Node *node, Value value) {
    if (node)
        PUSH(*parts, (OutputPart){key, node, .value = value});
}

void output_parts_add_payload(OutputParts *parts, const Payload *payload, Values values) {
    int first = parts->count;
    if (!payload->parameters.count && values.count)
        output_part_add(parts, "data", payload->content, values.items[0]);
    EACH (parameter, payload->parameters) {
        OutputPart part = {string_format("data.%s", parameter.name), parameter.value,
                           .value = values.items[parameter_at]};
        int place = parts->count;
        PUSH(*parts, part);
        for (; place > first && strcmp(parts->items[place - 1].key, part.key) > 0; place--)
            parts->items[place] = parts->items[place - 1];
        parts->items[place] = part;
    }
}

/* `subject` is the code that the output's title quotes, or NULL. */
static void sources_add(OutputParts *parts, const Scope *scope, const Node *subject) {
    Sources sources = {0};
    if (subject)
        sources_find(&sources, scope, subject);
    EACH (part, *parts)
        if (part.node && !type_only(part.value.type, ATOM_PRIMITIVE))
            sources_find(&sources, scope, part.node);
    EACH (source, sources)
        PUSH(*parts, (OutputPart){source.name, .value = source.value, .is_source = true});
}

void output_parts_add_sources(OutputParts *parts, const Scope *scope) {
    if (pass.settings->comparison)
        sources_add(parts, scope, NULL);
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
        if (!part.is_source)
            fields_note_other_use(part.value, at);
        PUSH(observation.keys, part.key);
        PUSH(observation.texts, part.is_source ? NULL : node_spell(part.node));
        PUSH(values, type_only(part.value.type, ATOM_PRIMITIVE) ? part.value : value_unknown());
    }
    observation_tell(code, observation, values);
}

void host_output_call(const Scope *scope, const Node *call, const Values *arguments) {
    OutputParts parts = {0};
    if (!pass.settings->comparison || scope->use != USE_ACTION || !arguments)
        return;
    EACH (argument, *arguments)
        PUSH(parts, (OutputPart){NULL, call->items.items[argument_at], .value = argument});
    const Node *callee = call->kind == NODE_CALL ? call->a : call;
    sources_add(&parts, scope, callee);
    host_output_tell(scope->code, call->at, string_format("calls %s", callee->text), parts);
}

void host_output_store(const Scope *scope, const Node *location, Value value) {
    OutputParts parts = {0};
    if (!pass.settings->comparison || scope->use != USE_ACTION)
        return;
    PUSH(parts, (OutputPart){"", scope->stored, .value = value});
    sources_add(&parts, scope, location);
    host_output_tell(scope->code, location->at, string_format("sets %s to", location->text), parts);
}

void host_output_skipped(const Scope *scope, const Node *code) {
    OutputParts parts = {0};
    if (!pass.settings->comparison || scope->use != USE_ACTION)
        return;
    sources_add(&parts, scope, code);
    host_output_tell(scope->code, code->at, string_format("runs %s", node_spell(code)), parts);
}
