/* A checker includes this if the user's C is compiled with a sanitizer. It asks the sanitizers to
 * report every error and to carry on, and tells the runtime of each report. */
#ifndef LURCH_HOST_SANITIZERS_H
#define LURCH_HOST_SANITIZERS_H

#include "lurch_host_model.h"

#define HOOK __attribute__((visibility("default"), no_sanitize("address", "undefined")))

const char *__asan_get_report_description(void) __attribute__((weak));
void __ubsan_get_current_report_data(const char **kind, const char **message, const char **file,
                                     unsigned *line, unsigned *column, char **address)
    __attribute__((weak));

HOOK const char *__asan_default_options(void) {
    return "halt_on_error=0:suppress_equal_pcs=0:detect_leaks=0:detect_odr_violation=0:"
           "detect_stack_use_after_return=0:use_sigaltstack=0:print_legend=0";
}

HOOK void __asan_on_error(void) {
    const char *kind = __asan_get_report_description();
    lurch_host_sanitizer_reports("AddressSanitizer", kind, kind, (LurchPlace){NULL, 0});
}

HOOK void __ubsan_on_report(void) {
    const char *kind, *message, *file;
    unsigned line, column;
    char *address;
    __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    lurch_host_sanitizer_reports("UndefinedBehaviorSanitizer", kind, message,
                                 (LurchPlace){line ? file : NULL, (int)line});
}

#endif
