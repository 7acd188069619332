#include "analyse/typos.h"

#include "analyse/event_names.h"
#include "analyse/slip.h"
#include "script/unicode.h"

#include <string.h>

enum {
    SHORTEST_EVENT = 4,
    SHORTEST_VARIABLE = 5,
    /* These two keep the search linear. */
    LONGEST_EVENT = 256,
    MOST_NEIGHBOURS = 64
};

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
        Slip slip = slip_between(name, other);
        if (slip.kind != SLIP_NONE && !unicode_is_digit(slip.one) && !unicode_is_digit(slip.other))
            return other;
    }
    return NULL;
}

/* The name without case and `._-`, except between digits, where a sign makes another number. */
static const char *bare_spelling(const char *name) {
    Text text = {0};
    for (const char *at = name; *at; at++) {
        bool parts_digits = at > name && unicode_is_digit((unsigned char)at[-1]) &&
                            unicode_is_digit((unsigned char)at[1]);
        char lower = (char)('A' <= *at && *at <= 'Z' ? *at - 'A' + 'a' : *at);
        if (parts_digits || !strchr("._-", *at))
            text_append(&text, &lower, 1);
    }
    return text_string(&text);
}

/* Two names that may be confused have one of these in common. */
static Names keys_of(const char *name) {
    Names keys = {0};
    if (strlen(name) > LONGEST_EVENT)
        return keys;
    PUSH(keys, bare_spelling(name));
    PUSH(keys, name);
    for (const char *next = name; *next;) {
        int before = (int)(next - name);
        if (slip_is_letter(unicode_next(&next)))
            PUSH(keys, string_format("%.*s%s", before, name, next));
    }
    return keys;
}

static bool is_lone(const EventName *event) {
    return event->uses > 0 && event->sent != event->awaited;
}

/* Whether spelling the suspect like the other would join a sender with a receiver. */
static bool would_connect(const EventName *suspect, const EventName *other) {
    return suspect->sent ? other->awaited : other->sent;
}

/* As `take` and `taken`, which often name a request and its answer. */
static bool is_inflection(Slip slip, SlipWord word) {
    return slip.kind == SLIP_EXTRA && word.at_end && is_among(slip.one, "dnrsDNRS");
}

/* As `ping` and `pong`. */
static bool is_change_of_vowel(Slip slip) {
    return slip.kind == SLIP_WRONG && is_among(slip.one, "aeiouAEIOU") &&
           is_among(slip.other, "aeiouAEIOU");
}

/* A name that is sent in vain is suspect in itself. One that is only awaited may well come from
 * outside, and so needs more evidence, and two of a kind need the most. */
static bool is_likely_slip(const EventName *suspect, const EventName *other) {
    Slip slip = slip_between(suspect->name, other->name);
    if (slip.kind == SLIP_NONE || !slip_is_letter(slip.one) || !slip_is_letter(slip.other))
        return false;
    SlipWord word = slip_word(slip);
    if (word.length <= 2 || characters_count(slip.name) < SHORTEST_EVENT ||
        (word.length <= 4 && is_change_of_vowel(slip)))
        return false;
    if (would_connect(suspect, other))
        return suspect->sent || is_lone(other) || !is_inflection(slip, word);
    if (slip.kind == SLIP_SWAP)
        return word.length >= 4;
    return !word.at_start && !is_inflection(slip, word) &&
           word.length >= (slip.kind == SLIP_EXTRA ? 5 : 6);
}

static bool is_likely_respelling(const EventName *suspect, const EventName *other) {
    const char *bare = bare_spelling(suspect->name);
    if (!*bare || !string_equal(bare, bare_spelling(other->name)))
        return false;
    if (would_connect(suspect, other))
        return true;
    /* Two of a kind are told apart on purpose by `_private`, `minus-`, and `key.a` or `key.A`. */
    Slip slip = slip_between(suspect->name, other->name);
    if (slip.kind == SLIP_EXTRA)
        return slip.place != slip.name && slip.place[1] != '\0';
    return slip.kind != SLIP_WRONG || !slip_is_letter(slip.one) ||
           slip_word(slip).length + slip_word(slip_between(other->name, suspect->name)).length > 2;
}

/* Of two names that are confused, whether the first is more likely the right one. */
static bool is_sounder(const EventName *one, const EventName *other) {
    if (is_lone(one) != is_lone(other))
        return !is_lone(one);
    if (one->uses != other->uses)
        return one->uses > other->uses;
    return one->awaited != other->awaited ? one->awaited : one->number < other->number;
}

static const EventName *meant_find(const Map *index, const EventName *suspect, Names keys) {
    const EventName *best = NULL;
    EACH (key, keys) {
        const EventNames *neighbours = map_get(index, key);
        EACH (other, *neighbours)
            if (other != suspect && is_sounder(other, best ? best : suspect) &&
                (is_likely_slip(suspect, other) || is_likely_respelling(suspect, other)))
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
    if (is_lone(meant))
        return string_format("'%s' is %s, and '%s'%s the reverse; if they are one event, spell "
                             "them alike",
                             suspect->name, fault, meant->name, place);
    return string_format("'%s' is %s; '%s'%s is probably meant", suspect->name, fault, meant->name,
                         place);
}

static void index_add(Map *index, const char *key, EventName *event) {
    EventNames *neighbours = map_get(index, key);
    if (!neighbours) {
        neighbours = NEW(EventNames);
        map_put(index, key, neighbours);
    }
    if (neighbours->count < MOST_NEIGHBOURS)
        PUSH(*neighbours, event);
}

EventTypos typos_find_events(Charts charts) {
    EventNames events = event_names_of(charts);
    Names *keys = NEW_ARRAY(Names, events.count);
    Map index = {0};
    EACH (event, events) {
        keys[event_at] = keys_of(event->name);
        EACH (key, keys[event_at])
            index_add(&index, key, event);
    }
    EventTypos typos = {0};
    EACH (event, events) {
        const EventName *meant = is_lone(event) ? meant_find(&index, event, keys[event_at]) : NULL;
        if (meant)
            PUSH(typos, (EventTypo){event->at, event->chart, event->state, event->name, meant->name,
                                    message_of(event, meant)});
    }
    return typos;
}
