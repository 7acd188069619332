/* An event that is only sent, or only awaited, is suspect if another event has nearly its name: one
 * edit away, or the same but for case and punctuation. Rules of thumb then leave out pairs that
 * differ on purpose, such as `ping` and `pong`, or `take` and `taken`.
 *
 * To avoid comparing every pair, each name is indexed under itself and under each string that
 * deleting one letter gives. Two names that are one edit apart share one of these keys. */
#include "analyse/typos.h"

#include "script/unicode.h"

#include <string.h>

enum {
    SHORTEST_EVENT = 4,
    SHORTEST_VARIABLE = 5,
    /* These two keep the search linear. */
    LONGEST_EVENT = 256,
    MOST_NEIGHBOURS = 64
};

typedef enum { EDIT_NONE, EDIT_INSERT, EDIT_REPLACE, EDIT_SWAP } EditKind;

/* The one edit that turns a name into another. */
typedef struct {
    EditKind kind;       /* EDIT_NONE for equal names, and for those that differ by more */
    uint32_t one, other; /* the characters involved; the same twice for an insertion */
    const char *name;    /* the longer name */
    const char *place;   /* where the edit is in it */
} Edit;

/* The word in which an edit falls. A name is split into words at changes of case, as in camelCase,
 * and at anything but a letter. */
typedef struct {
    int length;
    bool at_start, at_end; /* the edit is at its first or its last letter */
} EditedWord;

/* From this code point on, a character stands for a whole syllable or word. */
enum { FIRST_IDEOGRAPH = 0x2e80 };

static bool is_upper(uint32_t character) {
    return 'A' <= character && character <= 'Z';
}

/* Only a letter of an alphabet can be a typo. A different digit or ideograph makes another name. */
static bool is_alphabetic(uint32_t character) {
    return unicode_is_letter(character) && character != '_' && character != '$' &&
           character < FIRST_IDEOGRAPH;
}

/* Takes the two names from the first character at which they differ. */
static EditKind edit_kind(const char *longer, const char *shorter) {
    const char *whole = shorter;
    uint32_t first = unicode_next(&longer);
    if (string_equal(longer, whole))
        return EDIT_INSERT;
    if (!*shorter)
        return EDIT_NONE;
    uint32_t second = unicode_next(&shorter);
    if (string_equal(longer, shorter))
        return EDIT_REPLACE;
    bool swapped = *longer && *shorter && unicode_next(&longer) == second &&
                   unicode_next(&shorter) == first && string_equal(longer, shorter);
    return swapped ? EDIT_SWAP : EDIT_NONE;
}

static Edit edit_between(const char *one, const char *other) {
    bool in_order = strlen(one) >= strlen(other);
    const char *longer = in_order ? one : other;
    const char *shorter = in_order ? other : one;
    size_t same = 0;
    while (longer[same] && longer[same] == shorter[same])
        same++;
    if (!longer[same])
        return (Edit){.kind = EDIT_NONE};
    while (same > 0 && byte_continues_character(longer[same]))
        same--;
    Edit edit = {.kind = edit_kind(longer + same, shorter + same), .name = longer};
    edit.place = longer + same;
    edit.one = unicode_peek(edit.place);
    edit.other = edit.kind == EDIT_INSERT ? edit.one : unicode_peek(shorter + same);
    return edit;
}

static bool starts_word(uint32_t before, uint32_t character, uint32_t after) {
    if (!is_alphabetic(before) || !is_alphabetic(character))
        return true;
    return is_upper(character) && (!is_upper(before) || ('a' <= after && after <= 'z'));
}

static EditedWord edited_word(Edit edit) {
    EditedWord word = {0};
    uint32_t before = 0;
    for (const char *next = edit.name; *next;) {
        const char *here = next;
        uint32_t character = unicode_next(&next);
        if (starts_word(before, character, unicode_peek(next))) {
            if (here > edit.place)
                break;
            word = (EditedWord){.at_start = here == edit.place};
        }
        word.length++;
        word.at_end = here == edit.place;
        before = character;
    }
    return word;
}

static bool is_among(uint32_t character, const char *characters) {
    return 0 < character && character < 0x80 && strchr(characters, (int)character);
}

static int characters_count(const char *name) {
    int count = 0;
    for (; *name; count++)
        unicode_next(&name);
    return count;
}

const char *typo_of(const char *name, Names declared) {
    if (characters_count(name) < SHORTEST_VARIABLE)
        return NULL;
    EACH (other, declared) {
        Edit edit = edit_between(name, other);
        if (edit.kind != EDIT_NONE && !unicode_is_digit(edit.one) && !unicode_is_digit(edit.other))
            return other;
    }
    return NULL;
}

typedef struct {
    const char *name;
    Location at; /* its first use; unset if only the interpreter sends it */
    const Chart *chart;
    const State *state;
    int uses;
    int number;         /* its place in the list */
    bool sent, awaited; /* see also prefixes_match */
} EventName;

typedef LIST(EventName *) EventNames;

typedef struct {
    EventNames names;
    Map by_name;
    Map chart_names;
    bool is_system;
    const Chart *chart;
    const State *state;
} Collector;

static EventName *name_find(Collector *collector, const char *name) {
    EventName *event = map_get(&collector->by_name, name);
    if (!event) {
        event = NEW(EventName);
        *event = (EventName){.name = name, .number = collector->names.count};
        map_put(&collector->by_name, name, event);
        PUSH(collector->names, event);
    }
    return event;
}

static EventName *name_use(Collector *collector, const char *name, Location at) {
    EventName *event = name_find(collector, name);
    if (event->uses++ == 0) {
        event->at = at;
        event->chart = collector->chart;
        event->state = collector->state;
    }
    return event;
}

static bool stays_in_system(const Collector *collector, const Send *send) {
    const char *type = node_string(send->type);
    if (send->type && !(type && (string_equal(type, "scxml") || strstr(type, "SCXMLEvent"))))
        return false;
    const char *target = send->target ? node_string(send->target) : "";
    if (!target)
        return false;
    return !*target || string_equal(target, "#_internal") ||
           (collector->is_system && string_starts(target, "#_")) ||
           map_get(&collector->chart_names, target);
}

static void action_collect(Action *action, void *context) {
    Collector *collector = context;
    const char *name = action->kind == ACTION_RAISE ? action->event : NULL;
    if (action->kind == ACTION_SEND && stays_in_system(collector, &action->send))
        name = node_string(action->send.event);
    if (name)
        name_use(collector, name, action->at)->sent = true;
}

static void state_collect(Collector *collector, const State *state) {
    collector->state = state;
    state_walk(state, action_collect, collector);
    EACH (transition, state->transitions)
        EACH (descriptor, transition->events)
            if (!string_equal(descriptor, "*"))
                name_use(collector, descriptor, transition->at)->awaited = true;
    if (state->parent && state->children.count)
        name_find(collector, string_format("done.state.%s", state->id))->sent = true;
    EACH (invoke, state->invokes)
        if (invoke->id)
            name_find(collector, string_format("done.invoke.%s", invoke->id))->sent = true;
}

/* A descriptor such as "a" awaits the event "a.b", so both count as sent and as awaited. */
static void prefixes_match(const Collector *collector) {
    EventNames matched = {0};
    EventNames matching = {0};
    EACH (event, collector->names) {
        Names prefixes = event->sent ? descriptor_prefixes(event->name) : (Names){0};
        EACH (prefix, prefixes) {
            EventName *descriptor = map_get(&collector->by_name, prefix);
            if (descriptor && descriptor->awaited) {
                PUSH(matched, event);
                PUSH(matching, descriptor);
            }
        }
    }
    EACH (event, matched)
        event->awaited = matching.items[event_at]->sent = true;
}

/* All the event names in the charts, and those that the interpreter sends. It leaves out `*`,
 * computed names, and what is sent to the host. */
static EventNames event_names_collect(Charts charts) {
    Collector collector = {.is_system = charts.count > 1};
    EACH (chart, charts) {
        if (chart->name)
            map_put(&collector.chart_names, chart->name, chart);
        if (chart->stem)
            map_put(&collector.chart_names, chart->stem, chart);
    }
    EACH (chart, charts) {
        collector.chart = chart;
        EACH (state, chart->states)
            state_collect(&collector, state);
    }
    name_find(&collector, "error.execution")->sent = true;
    name_find(&collector, "error.communication")->sent = true;
    prefixes_match(&collector);
    return collector.names;
}

/* The name in lower case and without `.`, `_` and `-`. These stay between digits, where they make
 * another number. */
static const char *normalised(const char *name) {
    Text text = {0};
    for (const char *at = name; *at; at++) {
        bool between_digits = at > name && unicode_is_digit((unsigned char)at[-1]) &&
                              unicode_is_digit((unsigned char)at[1]);
        char lower = (char)('A' <= *at && *at <= 'Z' ? *at - 'A' + 'a' : *at);
        if (between_digits || !strchr("._-", *at))
            text_append(&text, &lower, 1);
    }
    return text_string(&text);
}

/* The keys under which a name is indexed. */
static Names keys_of(const char *name) {
    Names keys = {0};
    if (strlen(name) > LONGEST_EVENT)
        return keys;
    PUSH(keys, normalised(name));
    PUSH(keys, name);
    for (const char *next = name; *next;) {
        int before = (int)(next - name);
        if (is_alphabetic(unicode_next(&next)))
            PUSH(keys, string_format("%.*s%s", before, name, next));
    }
    return keys;
}

static bool is_unmatched(const EventName *event) {
    return event->uses > 0 && event->sent != event->awaited;
}

/* Whether spelling the suspect like the other would join a sender with a receiver. */
static bool would_connect(const EventName *suspect, const EventName *other) {
    return suspect->sent ? other->awaited : other->sent;
}

/* A letter added to the end of a word, as in `take` and `taken`, often tells a request from its
 * answer. */
static bool is_inflection(Edit edit, EditedWord word) {
    return edit.kind == EDIT_INSERT && word.at_end && is_among(edit.one, "dnrsDNRS");
}

/* A changed vowel often makes another word, as in `ping` and `pong`. */
static bool is_change_of_vowel(Edit edit) {
    return edit.kind == EDIT_REPLACE && is_among(edit.one, "aeiouAEIOU") &&
           is_among(edit.other, "aeiouAEIOU");
}

/* How much evidence is needed depends on the suspect. One that is sent and never awaited needs
 * little. One that is only awaited may come from outside, and needs more. Two names that are both
 * sent, or both awaited, need the most. */
static bool is_likely_typo(const EventName *suspect, const EventName *other) {
    Edit edit = edit_between(suspect->name, other->name);
    if (edit.kind == EDIT_NONE || !is_alphabetic(edit.one) || !is_alphabetic(edit.other))
        return false;
    EditedWord word = edited_word(edit);
    if (word.length <= 2 || characters_count(edit.name) < SHORTEST_EVENT ||
        (word.length <= 4 && is_change_of_vowel(edit)))
        return false;
    if (would_connect(suspect, other))
        return suspect->sent || is_unmatched(other) || !is_inflection(edit, word);
    if (edit.kind == EDIT_SWAP)
        return word.length >= 4;
    return !word.at_start && !is_inflection(edit, word) &&
           word.length >= (edit.kind == EDIT_INSERT ? 5 : 6);
}

static bool is_likely_respelling(const EventName *suspect, const EventName *other) {
    const char *normal = normalised(suspect->name);
    if (!*normal || !string_equal(normal, normalised(other->name)))
        return false;
    if (would_connect(suspect, other))
        return true;
    /* The names are both sent or both awaited. Some such pairs differ on purpose: `x` and `_x`,
     * `minus` and `minus-`, or `key.a` and `key.A`. */
    Edit edit = edit_between(suspect->name, other->name);
    if (edit.kind == EDIT_INSERT)
        return edit.place != edit.name && edit.place[1] != '\0';
    if (edit.kind != EDIT_REPLACE || !is_alphabetic(edit.one))
        return true;
    Edit reverse = edit_between(other->name, suspect->name);
    return edited_word(edit).length + edited_word(reverse).length > 2;
}

/* Of two names that are confused, whether the first is more likely the right one. */
static bool is_more_plausible(const EventName *one, const EventName *other) {
    if (is_unmatched(one) != is_unmatched(other))
        return !is_unmatched(one);
    if (one->uses != other->uses)
        return one->uses > other->uses;
    return one->awaited != other->awaited ? one->awaited : one->number < other->number;
}

static const EventName *meant_find(const Map *index, const EventName *suspect, Names keys) {
    const EventName *best = NULL;
    EACH (key, keys) {
        const EventNames *neighbours = map_get(index, key);
        EACH (other, *neighbours)
            if (other != suspect && is_more_plausible(other, best ? best : suspect) &&
                (is_likely_typo(suspect, other) || is_likely_respelling(suspect, other)))
                best = other;
    }
    return best;
}

static const char *message_of(const EventName *suspect, const EventName *meant) {
    const char *fault = suspect->sent ? "sent but never awaited" : "awaited but never sent";
    const char *place = "";
    if (meant->uses && meant->at.source == suspect->at.source)
        place = string_format(" (line %d)", meant->at.line);
    else if (meant->uses)
        place = string_format(" (%s:%d)", meant->at.source->path, meant->at.line);
    if (!would_connect(suspect, meant))
        return string_format("'%s' is %s here, but '%s' elsewhere%s; if they are one event, "
                             "spell them alike",
                             suspect->name, suspect->sent ? "sent" : "awaited", meant->name, place);
    if (is_unmatched(meant))
        return string_format("'%s' is %s, and '%s'%s the reverse; if they are one event, spell "
                             "them alike",
                             suspect->name, fault, meant->name, place);
    return string_format("'%s' is %s; '%s'%s is probably meant", suspect->name, fault, meant->name,
                         place);
}

static void index_add(Map *index, const char *key, EventName *event) {
    EventNames *neighbours = map_get_or_new(index, key, sizeof(EventNames));
    if (neighbours->count < MOST_NEIGHBOURS)
        PUSH(*neighbours, event);
}

EventTypos typos_find_events(Charts charts) {
    EventNames events = event_names_collect(charts);
    Names *keys = NEW_ARRAY(Names, events.count);
    Map index = {0};
    EACH (event, events) {
        keys[event_at] = keys_of(event->name);
        EACH (key, keys[event_at])
            index_add(&index, key, event);
    }
    EventTypos typos = {0};
    EACH (event, events) {
        const EventName *meant =
            is_unmatched(event) ? meant_find(&index, event, keys[event_at]) : NULL;
        if (meant)
            PUSH(typos, (EventTypo){event->at, event->chart, event->state, event->name, meant->name,
                                    message_of(event, meant)});
    }
    return typos;
}
