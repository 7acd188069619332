#include "drive/name_words.h"

#include "base/text.h"

#include <ctype.h>

static const char *const WORDS[] = {
    [MEANS_REST] = "idle ready standby home",
    [MEANS_FAILURE] = "error err fail failed failure fault fatal panic crash crashed nack denied "
                      "rejected refused",
    [MEANS_COMPLETION] = "done complete completed finished ended ack ok ready success succeeded "
                         "reply response answer result loaded",
    [MEANS_ABORT] = "abort cancel stop estop emergency halt shutdown",
    [MEANS_OPENING] = "init open unlock start begin connect enable acquire setup",
    [MEANS_CLOSING] = "deinit close lock stop end disconnect disable release"};

/* In lower case. `flash_done`, `flash.done` and `flashDone` all give `flash` and `done`. */
static Names name_words(const char *name) {
    Text spaced = {0};
    int before = 0;
    for (; *name; name++) {
        int letter = (unsigned char)*name;
        text_print(&spaced, "%s%c", isupper(letter) && islower(before) ? " " : "",
                   isalpha(letter) ? tolower(letter) : ' ');
        before = letter;
    }
    return string_words(text_string(&spaced));
}

bool name_means(const char *name, Meaning meaning) {
    Names words = name_words(name);
    EACH (word, words)
        if (string_among(word, WORDS[meaning]))
            return true;
    return false;
}

bool names_share_subject(const char *a, const char *b) {
    Names of_a = name_words(a), of_b = name_words(b);
    return of_a.count && of_b.count && string_equal(of_a.items[0], of_b.items[0]);
}
