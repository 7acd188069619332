/* A *probe* is one line of C that compiles only if a name is of some sort: a constant, a variable,
 * or a function of so many arguments. It then leaves a record, with the type and any value, in a
 * section of the object. All the probes are compiled together. Those at which the compiler reports
 * an error are struck out, until the rest compile. */
#include "drive/host/probe.h"

#include "drive/host/elf.h"

#include <ctype.h>
#include <jansson.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { PROBE_NUMBER, PROBE_STRING, PROBE_ADDRESS, PROBE_CALL /* and one more for each argument */ };
enum { PROBES_A_NAME = PROBE_CALL + MOST_HOST_ARGUMENTS + 1, LONGEST_STRING = 1000 };

/* A compiler may align records to 32 bytes, so their size is a multiple of that. */
typedef struct {
    int64_t probe, type;
    double number;
    char string[LONGEST_STRING];
} Record;

static const struct {
    const char *name;
    HostType type;
} TYPES[] = {{"default", {HOST_OTHER, 0, 0}},
             {"struct lurch_void *", {HOST_VOID, 0, 0}},
             {"_Bool", {HOST_BOOLEAN, 0, 1}},
             {"char", {HOST_INTEGER, SCHAR_MIN, UCHAR_MAX}},
             {"signed char", {HOST_INTEGER, SCHAR_MIN, SCHAR_MAX}},
             {"unsigned char", {HOST_INTEGER, 0, UCHAR_MAX}},
             {"short", {HOST_INTEGER, SHRT_MIN, SHRT_MAX}},
             {"unsigned short", {HOST_INTEGER, 0, USHRT_MAX}},
             {"int", {HOST_INTEGER, INT_MIN, INT_MAX}},
             {"unsigned", {HOST_INTEGER, 0, UINT_MAX}},
             {"long", {HOST_INTEGER, -INTEGER_LIMIT, INTEGER_LIMIT}},
             {"unsigned long", {HOST_INTEGER, 0, INTEGER_LIMIT}},
             {"long long", {HOST_INTEGER, -INTEGER_LIMIT, INTEGER_LIMIT}},
             {"unsigned long long", {HOST_INTEGER, 0, INTEGER_LIMIT}},
             {"float", {HOST_FLOAT, 0, 0}},
             {"double", {HOST_DOUBLE, 0, 0}},
             {"long double", {HOST_DOUBLE, 0, 0}},
             {"char *", {HOST_STRING, 0, 0}},
             {"const char *", {HOST_STRING, 0, 0}}};

static const char PROBE_FILE[] = "lurch-probe";

static void preamble_write(Text *text) {
    text_print(text,
               "struct lurch_void;\n"
               "struct lurch_record { long long lurch_probe, lurch_type; double lurch_number; "
               "char lurch_string[%d]; };\n"
               "#define LURCH_RECORD static const struct lurch_record lurch_record "
               "__attribute__((used, section(\"lurch_records\")))\n"
               "#define LURCH_TYPE(e) __extension__ _Generic(__builtin_choose_expr("
               "__builtin_types_compatible_p(__typeof__(e), void), (struct lurch_void *)0, (e))",
               LONGEST_STRING);
    for (int type = 0; type < COUNT_OF(TYPES); type++)
        text_print(text, ", %s: %d", TYPES[type].name, type);
    text_print(text, ")\n#line 1 \"%s\"\n", PROBE_FILE);
}

/* Each is a function of its own, since a compiler reports an unknown name once in a function. A
 * name in parentheses cannot be a macro with parameters, or an undeclared function. */
static void probe_write(Text *text, int probe, const char *name) {
    int kind = probe % PROBES_A_NAME;
    text_print(text, "__attribute__((used)) static void lurch_probe_%d(void) { ", probe);
    if (kind == PROBE_ADDRESS)
        text_print(text, "__attribute__((used)) static __typeof__(&(%s)) lurch_address = &(%s); ",
                   name, name);
    text_print(text, "LURCH_RECORD = {%d, LURCH_TYPE((%s)", probe, name);
    for (int argument = 0; argument < kind - PROBE_CALL; argument++)
        text_add(text, argument ? ", 0" : "(0");
    text_add(text, kind > PROBE_CALL ? "))" : kind == PROBE_CALL ? "())" : ")");
    if (kind == PROBE_NUMBER)
        text_print(text, ", (%s)", name);
    if (kind == PROBE_STRING)
        text_print(text, ", sizeof(%s), \"\" %s", name, name);
    text_add(text, "}; }");
}

static Text probes_write(Names names, const bool *struck) {
    Text text = {0};
    preamble_write(&text);
    for (int probe = 0; probe < names.count * PROBES_A_NAME; probe++) {
        if (!struck[probe])
            probe_write(&text, probe, names.items[probe / PROBES_A_NAME]);
        text_add(&text, "\n");
    }
    return text;
}

/* Strikes out each probe that the messages name, and says whether any of those is new. */
static bool probes_strike(const char *messages, bool *struck, int count) {
    bool any = false;
    for (const char *next = messages; (next = strstr(next, PROBE_FILE));) {
        next += strlen(PROBE_FILE);
        long line = *next == ':' ? strtol(next + 1, NULL, 10) : 0;
        if (line < 1 || line > count)
            continue;
        any |= !struck[line - 1];
        struck[line - 1] = true;
    }
    return any;
}

static Text probes_compile(const Unit *unit, Names names) {
    const char *flags = string_format(
        "-w -O0 -g0 -fno-lto -fno-sanitize=all -Wno-fatal-errors %s",
        unit->scan.gcc_version ? "-fmax-errors=0 -fno-diagnostics-show-caret" : "-ferror-limit=0");
    int count = names.count * PROBES_A_NAME;
    bool *struck = NEW_ARRAY(bool, count);
    Text source = probes_write(names, struck), object;
    Digest key = unit_key(unit, flags, &source);
    if (product_recall(key, &object))
        return object;
    for (Outcome outcome; (outcome = unit_compile(unit, flags, &source, &object)).status;) {
        if (!probes_strike(outcome.errors, struck, count))
            unit_blame(unit, outcome);
        source = probes_write(names, struck);
    }
    product_keep(key, &object);
    return object;
}

/* `records` are those of one name, by kind, and NULL where the probe failed. */
static Probed records_judge(const char *name, const Record *const *records, const Elf *object) {
    Probed probed = {{name, HOST_CONSTANT, .arities = 0}, .given = true};
    HostSymbol *symbol = &probed.symbol;
    const Record *number = records[PROBE_NUMBER], *string = records[PROBE_STRING];
    const Elf64_Sym *linked = elf_symbol(object, string_slice(name, c_word_length(name)));
    if (linked && ELF64_ST_BIND(linked->st_info) != STB_LOCAL)
        probed.linkage = ELF64_ST_BIND(linked->st_info) == STB_WEAK ? LINKAGE_WEAK : LINKAGE_GLOBAL;
    if (string && string->number <= LONGEST_STRING && json_string(string->string)) {
        symbol->type = TYPES[string->type].type;
        symbol->string = string_copy(string->string);
        return probed;
    }
    if (number && (host_type_is_real(TYPES[number->type].type) ||
                   fabs(number->number) < (double)INTEGER_LIMIT)) {
        symbol->type = TYPES[number->type].type;
        symbol->number = number->number;
        return probed;
    }
    if (!records[PROBE_ADDRESS] || (linked && linked->st_shndx == SHN_UNDEF))
        return (Probed){0};
    symbol->sort = HOST_VARIABLE;
    symbol->type = TYPES[records[PROBE_ADDRESS]->type].type;
    for (int count = 0; count <= MOST_HOST_ARGUMENTS; count++)
        if (records[PROBE_CALL + count]) {
            symbol->sort = HOST_FUNCTION;
            symbol->type = TYPES[records[PROBE_CALL + count]->type].type;
            symbol->arities |= 1U << count;
        }
    return probed;
}

Probed *probe_names(const Unit *unit, Names names) {
    Text bytes = probes_compile(unit, names);
    Elf object = elf_read(&bytes);
    const ElfSection *section = elf_section(&object, "lurch_records");
    const Record **records = NEW_ARRAY(const Record *, names.count *PROBES_A_NAME);
    for (size_t at = 0; section && at < section->header.sh_size; at += sizeof(Record)) {
        Record *record = memcpy(NEW(Record), section->bytes + at, sizeof(Record));
        REQUIRE(record->probe >= 0 && record->probe < (int64_t)names.count * PROBES_A_NAME);
        records[record->probe] = record;
    }
    Probed *all = NEW_ARRAY(Probed, names.count);
    EACH (name, names)
        all[name_at] = records_judge(name, records + (size_t)name_at * PROBES_A_NAME, &object);
    return all;
}
