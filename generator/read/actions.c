/* Reads executable content. An element that SCXML does not define is a custom action: it is opaque,
 * and may change any variable that its attributes or text mention. */
#include "read/reader.h"

#include "read/duration.h"
#include "read/markup.h"
#include "read/spelling.h"
#include "read/vocabulary.h"

static Node *delay_read(Reader *reader, const Element *send) {
    Node *delay = pair_read(reader, send, "delay");
    if (!delay || element_attribute(send, "delayexpr") || delay->kind != NODE_CONSTANT)
        return delay;
    const char *text = constant_to_string(delay->constant);
    double milliseconds;
    bool legal;
    if (!duration_parse_loosely(text, &milliseconds, &legal))
        return reader->draft ? expression_read(reader, send, "delay") : delay;
    if (legal)
        return delay;
    const char *plain = string_format("%sms", constant_to_string(constant_number(milliseconds)));
    if (duration_parse(text, &milliseconds))
        reader_note(reader, delay->at, "a delay with no unit is read as milliseconds");
    else
        reader_note(reader, delay->at, "the delay '%s' is read as %s", text, plain);
    return node_constant(constant_string(plain), delay->at);
}

/* In drafts of the standard the id was an expression, so a quoted one stands for the string. */
static const char *send_id_read(Reader *reader, const Element *send) {
    const char *literal = node_string(pair_read(reader, send, "id"));
    return literal ? literal : element_value(send, "id");
}

static void send_read(Reader *reader, const Element *element, Action *action) {
    Send *send = &action->send;
    action->kind = ACTION_SEND;
    send->event = pair_read(reader, element, "event");
    send->target = pair_read(reader, element, "target");
    send->type = pair_read(reader, element, "type");
    send->delay = delay_read(reader, element);
    send->id = send_id_read(reader, element);
    send->id_location = expression_read(reader, element, "idlocation");
    send->payload = payload_read(reader, element);
    if (string_equal(element_value(element, "target"), "\\#_internal")) {
        reader_note(reader, send->target->at, "the target '\\#_internal' is read as '#_internal'");
        send->target = node_constant(constant_string("#_internal"), send->target->at);
    }
}

static void raise_read(Reader *reader, const Element *element, Action *action) {
    Node *event = pair_read(reader, element, "event");
    Payload payload = payload_read(reader, element);
    if (!event)
        fail_at(element->at, "<raise> names no event");
    if (event->kind == NODE_CONSTANT && !payload.content && !payload.parameters.count) {
        action->kind = ACTION_RAISE;
        action->event = constant_to_string(event->constant);
        return;
    }
    reader_note(reader, element->at, "<raise> with data or a computed name is read as a <send>");
    action->kind = ACTION_SEND;
    action->send = (Send){.event = event,
                          .target = node_constant(constant_string("#_internal"), element->at),
                          .payload = payload};
}

static void cancel_read(Reader *reader, const Element *element, Action *action) {
    action->kind = ACTION_CANCEL;
    action->value = pair_read(reader, element, "sendid");
    if (!action->value)
        action->value = expression_require(reader, element, "sendid");
}

static void assign_read(Reader *reader, const Element *element, Action *action) {
    action->kind = ACTION_ASSIGN;
    action->location = expression_require(reader, element, "location");
    action->value = value_read(reader, element);
    if (!action->value) {
        reader_note(reader, element->at, "an <assign> with no value gives an unknown one");
        action->value = node_unknown("<assign>", element->at);
    }
}

static Branch branch_start(Reader *reader, const Element *element) {
    if (element_is(element, "else"))
        return (Branch){0};
    Node *condition = condition_read(reader, element);
    return (Branch){.condition =
                        condition ? condition : expression_require(reader, element, "cond")};
}

/* Some charts put a branch's actions, and the later branches, inside its <elseif> or <else>. */
static void branches_read(Reader *reader, const Element *element, Action *action) {
    EACH (child, element->children) {
        Branch *last = &action->branches.items[action->branches.count - 1];
        if (!element_is(child, "elseif") && !element_is(child, "else")) {
            action_read(reader, child, &last->body);
            continue;
        }
        if (!last->condition)
            fail_at(child->at, "<%s> comes after the <else> of its <if>", child->name);
        if (child->children.count)
            reader_note(reader, child->at, "actions inside <%s> are read as its branch",
                        child->name);
        Branch branch = branch_start(reader, child);
        PUSH(action->branches, branch);
        branches_read(reader, child, action);
    }
}

static void if_read(Reader *reader, const Element *element, Action *action) {
    action->kind = ACTION_IF;
    Branch first = branch_start(reader, element);
    PUSH(action->branches, first);
    branches_read(reader, element, action);
}

static void foreach_read(Reader *reader, const Element *element, Action *action) {
    action->kind = ACTION_FOREACH;
    action->value = expression_require(reader, element, "array");
    action->location = expression_require(reader, element, "item");
    action->index = expression_read(reader, element, "index");
    action->body = block_read(reader, element);
}

static void log_read(Reader *reader, const Element *element, Action *action) {
    action->kind = ACTION_LOG;
    action->value = expression_read(reader, element, "expr");
}

static void script_read(Reader *reader, const Element *element, Action *action) {
    action->kind = ACTION_SCRIPT;
    action->value = program_read(reader, element);
}

static void mentions_gather(const Element *element, Text *text) {
    EACH (attribute, element->attributes)
        text_print(text, "%s\n", attribute->value);
    text_print(text, "%s\n", element->text);
    EACH (child, element->children)
        mentions_gather(child, text);
}

static void custom_read(Reader *reader, const Element *element, Action *action) {
    const char *name = element_name(element);
    const char *hint = element->prefix ? "" : spelling_hint(name, vocabulary_elements());
    bool holds_control = false;
    EACH (child, element->children)
        holds_control |= element_holds_control(child);
    if (element->standard)
        reader_skip(reader, element->at, "<%s> among actions", name);
    else if (*hint)
        reader_skip(reader, element->at, "the unknown action <%s>%s", name, hint);
    else if (holds_control)
        reader_skip(reader, element->at, "the actions inside the custom action <%s>", name);
    else
        reader_depart(reader, element->at, "<%s> is a custom action", name);
    if (!element->standard)
        PUSH(reader->custom_actions, (CustomAction){element, NULL});
    Text mentions = {0};
    mentions_gather(element, &mentions);
    action->kind = ACTION_CUSTOM;
    action->value = node_opaque(mentions.bytes, element->at);
    action->value->text = string_format("<%s>", name);
    action->value->markup = markup_spell((Elements){(Element **)&element, 1, 1});
}

static const struct {
    const char *name;
    void (*read)(Reader *reader, const Element *element, Action *action);
} ACTIONS[] = {
    {"raise", raise_read},   {"send", send_read},     {"cancel", cancel_read},
    {"assign", assign_read}, {"if", if_read},         {"foreach", foreach_read},
    {"log", log_read},       {"script", script_read},
};

void action_read(Reader *reader, const Element *element, Block *block) {
    Action *action = NEW(Action);
    action->at = element->at;
    PUSH(*block, action);
    for (int i = 0; i < COUNT_OF(ACTIONS); i++) {
        if (element_is(element, ACTIONS[i].name)) {
            ACTIONS[i].read(reader, element, action);
            return;
        }
    }
    custom_read(reader, element, action);
}

Block block_read(Reader *reader, const Element *element) {
    Block block = {0};
    if (element_has_text(element))
        reader_note(reader, element->at, "text directly inside <%s> is ignored", element->name);
    EACH (child, element->children)
        action_read(reader, child, &block);
    return block;
}
