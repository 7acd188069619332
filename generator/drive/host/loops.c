/* Such a loop is a jump to a label with no work in between. It never ends, so the call may destroy
 * any register, and its function may not have aligned the stack for one. */
#include "drive/host/loops.h"

#if defined(__x86_64__)
static const char JUMP[] = "jmp", CALL[] = "\tandq $-16, %rsp\n\tcall __sanitizer_cov_trace_pc\n";
#elif defined(__riscv)
static const char JUMP[] = "j", CALL[] = "\tcall __sanitizer_cov_trace_pc\n";
#else
static const char JUMP[] = "b", CALL[] = "\tbl __sanitizer_cov_trace_pc\n";
#endif

Text empty_loops_count(const Text *assembly) {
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
        text_print(&counted, "%s\n", line);
    }
    return counted;
}
