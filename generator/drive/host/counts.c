/* gcc counts no block that is empty, so `for (;;);` would hang a checker. Such a loop is a jump to
 * a label with no work in between, and gets a call of its own. It never ends, so that may destroy
 * any register. Its function may not have aligned the stack for a call.
 *
 * On x86-64 each other block counts for itself, and calls the hook only when the count runs out. */
#include "drive/host/counts.h"

#include "lurch_host_link.h"

#include <stddef.h>

#define HOOK "__sanitizer_cov_trace_pc"

#if defined(__x86_64__)
static const char JUMP[] = "jmp", CALL[] = "\tandq $-16, %rsp\n\tcall " HOOK "\n";
#elif defined(__riscv)
static const char JUMP[] = "j", CALL[] = "\tcall " HOOK "\n";
#else
static const char JUMP[] = "b", CALL[] = "\tbl " HOOK "\n";
#endif

static void line_add(Text *text, const char *line, Names words) {
#if defined(__x86_64__)
    if (words.count > 1 && string_starts(words.items[0], "call") &&
        string_starts(words.items[1], HOOK)) {
        size_t label = text->length;
        text_print(text, "\tsubq $1, lurch_link+%zu(%%rip)\n\tjns .Llurch%zu\n%s\n.Llurch%zu:\n",
                   offsetof(LurchHostLink, blocks_left), label, line, label);
        return;
    }
#endif
    (void)words;
    text_print(text, "%s\n", line);
}

Text counts_complete(const Text *assembly) {
    Text counted = {0};
    Names labels = {0}; /* since the last instruction that does anything */
    for (const char *next = text_string(assembly); *next;) {
        const char *line = string_slice(next, strcspn(next, "\n"));
        next += strlen(line) + (next[strlen(line)] == '\n');
        Names words = string_words(line);
        const char *first = words.count ? words.items[0] : "#";
        if (first[strlen(first) - 1] == ':') {
            PUSH(labels, string_slice(first, strlen(first) - 1));
        } else if (!strchr(".#/", *first) && !string_equal(first, "nop")) {
            if (words.count > 1 && string_equal(first, JUMP) &&
                names_contain(labels, words.items[1]))
                text_add(&counted, CALL);
            labels.count = 0;
        }
        line_add(&counted, line, words);
    }
    return counted;
}
