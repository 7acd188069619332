/* Such a loop is a jump to a label with no work in between. It never ends, so the call may destroy
 * any register. The call is copied from elsewhere in the file, and so this knows no machine. */
#include "drive/host/loops.h"

static const char HOOK[] = "__sanitizer_cov_trace_pc";

Text empty_loops_count(const Text *assembly) {
    Text counted = {0};
    Names labels = {0}; /* since the last instruction that does anything */
    const char *call = "";
    for (const char *next = text_string(assembly); *next;) {
        const char *line = string_slice(next, strcspn(next, "\n"));
        next += strlen(line) + (next[strlen(line)] == '\n');
        Names words = string_words(line);
        const char *first = words.count ? words.items[0] : "#";
        if (first[strlen(first) - 1] == ':') {
            PUSH(labels, string_slice(first, strlen(first) - 1));
        } else if (!strchr(".#/", *first) && !string_equal(first, "nop")) {
            call = strstr(line, HOOK) && !*call ? line : call;
            if (words.count == 2 && string_among(first, "jmp b j") &&
                names_contain(labels, words.items[1]))
                text_print(&counted, "%s\n", call);
            labels.count = 0;
        }
        text_print(&counted, "%s\n", line);
    }
    return counted;
}
