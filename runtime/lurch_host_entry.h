/* This comes between a file of the user's C and its entries; see generator/drive/host/entries.h. */
#ifndef LURCH_HOST_ENTRY_H
#define LURCH_HOST_ENTRY_H

#pragma GCC diagnostic error "-Wint-conversion"
#pragma GCC diagnostic error "-Wincompatible-pointer-types"

extern const char *const lurch_strings[];
double lurch_from_string(const char *), lurch_from_wide(double);

/* A function that is compiled into its entry would lose some of its lines to the chart's. So the
 * entry calls it by a pointer that the optimiser cannot see through, and needs no count itself. */
#ifdef LURCH_INLINED
#define LURCH_APART(function) (function)
#else
#define LURCH_APART(function)                                                                      \
    __extension__({                                                                                \
        __auto_type lurch_function = (function);                                                   \
        __asm__("" : "+r"(lurch_function));                                                        \
        lurch_function;                                                                            \
    })
#endif

#if __GNUC__ >= 12 && !defined(LURCH_INLINED)
#define LURCH_UNCOUNTED __attribute__((no_sanitize_coverage))
#else
#define LURCH_UNCOUNTED
#endif

#endif
