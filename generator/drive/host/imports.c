#include "drive/host/imports.h"

/* These keep nothing from call to call, and read nothing but their arguments. */
static const char REPEATABLE[] =
    "abs labs llabs imaxabs div ldiv lldiv atof atoi atol atoll strtod strtof strtold strtol "
    "strtoll strtoul strtoull strtoimax strtoumax bsearch qsort ffs ffsl ffsll "
    "bcmp bcopy bzero explicit_bzero memccpy memchr memcmp memcpy memmem memmove mempcpy memrchr "
    "memset stpcpy stpncpy strcasecmp strcat strchr strcmp strcpy strcspn strlcat strlcpy strlen "
    "strncasecmp strncat strncmp strncpy strnlen strpbrk strrchr strsep strspn strstr strtok_r "
    "snprintf sprintf sscanf vsnprintf vsprintf vsscanf htonl htons ntohl ntohs "
    "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper "
    "isxdigit tolower toupper __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc "
    "__errno_location __stack_chk_guard";

/* Likewise, and each has forms for float and long double. */
static const char MATHEMATICS[] =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 "
    "expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb ldexp llrint llround log log10 "
    "log1p log2 logb lrint lround modf nan nearbyint nextafter pow remainder remquo rint round "
    "scalbn sin sincos sinh sqrt tan tanh tgamma trunc __fpclassify __isinf __isnan __finite "
    "__signbit";

static const struct {
    const char *names, *reason;
} REASONS[] = {{"malloc calloc realloc free aligned_alloc posix_memalign strdup strndup",
                "the heap is no part of the state; define it over a static array, which is"},
               {"rand srand random srandom drand48 lrand48 getrandom arc4random",
                "its numbers would differ; define it with lurch_any()"},
               {"time clock clock_gettime gettimeofday timespec_get sleep usleep nanosleep",
                "it depends on the clock; define it with a counter, or with lurch_any()"},
               {"__tls_get_addr", "a thread-local variable is no part of the state"}};

/* glibc gives some functions another name for each edition of the standard. */
static const char *plain_name(const char *symbol) {
    return string_starts(symbol, "__isoc") ? strchr(symbol + 2, '_') + 1 : symbol;
}

static bool is_repeatable(const char *name) {
    size_t length = strlen(name);
    return string_among(name, REPEATABLE) || string_among(name, MATHEMATICS) ||
           (strchr("fl", name[length - 1]) &&
            string_among(string_slice(name, length - 1), MATHEMATICS)) ||
           string_starts(name, "__asan_") || string_starts(name, "__ubsan_") ||
           string_starts(name, "__sanitizer_") || strstr(name, "_asan_globals");
}

static const char *reason_find(const char *name) {
    for (int at = 0; at < COUNT_OF(REASONS); at++)
        if (string_among(name, REASONS[at].names))
            return REASONS[at].reason;
    return "it reaches outside the state, as files, threads and the clock do; define a stand-in "
           "of that name";
}

static const char *stand_in(const char *declaration, const char *name) {
    const char *rest = strstr(declaration, string_format("%s(", name));
    rest = rest ? rest : strstr(declaration, string_format("%s (", name));
    if (!rest)
        return string_format("%s;", declaration);
    const char *type = string_squeeze(string_slice(declaration, (size_t)(rest - declaration)));
    return string_format("%s {%s}", declaration,
                         string_equal(type, "void") ? ""
                         : strchr(type, '*')        ? " return 0; "
                         : strstr(type, "struct ")  ? string_format(" return (%s){0}; ", type)
                                                    : " return lurch_any(0, 1); ");
}

static Location place_of(const CToken *token) {
    Source *source = NEW(Source);
    source->path = token->file;
    return (Location){source, token->line, 0};
}

/* Where the user's C first uses the name, and its declaration there unless it is the system's. */
static Remark use_find(const UserCode *code, const char *name) {
    Remark use = {0};
    bool is_systems = false;
    EACH (unit, code->units)
        is_systems |= map_get(&unit.scan.system_words, name) != NULL;
    EACH (unit, code->units) {
        int declared = is_systems ? -1 : scan_find_declared(&unit.scan, name);
        if (declared >= 0)
            return (Remark){place_of(&unit.scan.tokens.items[declared]),
                            scan_declaration(&unit.scan, declared)};
        EACH (token, unit.scan.tokens)
            if (!use.at.source && token.kind == C_WORD && string_equal(token.text, name))
                use =
                    (Remark){place_of(&token), is_systems ? NULL : string_format("int %s()", name)};
    }
    return use;
}

void imports_check(const UserCode *code, Names imports) {
    Names missing = {0};
    Text stand_ins = {0};
    Location first = {0};
    EACH (symbol, imports) {
        const char *name = plain_name(symbol);
        if (is_repeatable(name))
            continue;
        Remark use = use_find(code, name);
        if (!use.text)
            fail_at(use.at, "the C uses '%s', which cannot be replayed: %s", name,
                    reason_find(name));
        first = missing.count ? first : use.at;
        PUSH(missing, string_format("'%s'", name));
        text_print(&stand_ins, "\n    %s", stand_in(use.text, name));
    }
    if (missing.count)
        fail_at(first,
                "the C needs %s, which no file defines. Name the file that does, or one with a "
                "stand-in, such as:\n\n    #include <lurch_host.h>\n%s\n",
                names_join(missing, ", "), text_string(&stand_ins));
}
