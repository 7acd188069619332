/* An entry uses a name as C itself would, so the compiler converts each argument to the type of its
 * parameter. If it cannot, its message points into the chart. */
#include "drive/host/entries.h"

#include "drive/host/elf.h"
#include "emit/c_expr.h"

static const char PREAMBLE[] = "#include <lurch_host_entry.h>\n";

static const char *literal_spell(const char *string) {
    Text text = {0};
    for (; *string; string++)
        c_byte_spell(&text, (unsigned char)*string);
    return string_format("\"%s\"", text_string(&text));
}

static const char *argument_spell(char kind, int place) {
    const char *value = string_format("lurch_arguments[%d]", place);
    switch (kind) {
    case PASS_INTEGER: return string_format("(long)%s", value);
    case PASS_STRING:
        return string_format("(%s < 0 ? (char *)0 : (char *)lurch_strings[(int)%s])", value, value);
    case PASS_REAL: return value;
    default: return "0";
    }
}

static const char *body_spell(const HostSite *site) {
    Names arguments = {0};
    for (int place = 0; site->arguments[place]; place++)
        PUSH(arguments, argument_spell(site->arguments[place], place));
    const char *name = site->symbol->name, *given = names_join(arguments, ", ");
    if (site->action == SITE_WRITE)
        return string_format("(%s) = %s; return 0;", name, given);
    const char *value = site->action == SITE_CALL
                            ? string_format("LURCH_APART(%s)(%s)", name, given)
                            : string_format("(%s)", name);
    HostType type = site->symbol->type;
    if (type.kind <= HOST_VOID)
        return string_format("(void)%s; return 0;", value);
    const char *conversion = type.kind == HOST_STRING     ? "lurch_from_string"
                             : type.high == INTEGER_LIMIT ? "lurch_from_wide"
                                                          : "(double)";
    return string_format("return %s(%s);", conversion, value);
}

static void entry_write(Text *text, const char *name, const char *body, Location at) {
    text_print(text, "%sLURCH_UNCOUNTED double %s(const double *);\n#line %d %s\n",
               text->length ? "" : PREAMBLE, name, at.line ? at.line : 1,
               literal_spell(at.source ? at.source->path : "lurch"));
    text_print(text, "double %s(const double *lurch_arguments) { (void)lurch_arguments; %s }\n",
               name, body);
}

static void table_write(Text *text, const char *declaration, Names strings) {
    text_print(text, "%s[] = {", declaration);
    EACH (string, strings)
        text_print(text, "%s, ", literal_spell(string));
    text_add(text, "0};\n");
}

Text entries_write(const UserCode *code, ModelHost *host, Text *texts) {
    Names names = {0};
    Map first_sites = {0};
    PUSH(names, "lurch_next_sent");
    for (HostSite *site = host->sites.items; site < host->sites.items + host->sites.count; site++) {
        if (site->action == SITE_SENT)
            continue;
        site->writes = site->action != SITE_READ;
        const char *body = body_spell(site);
        const HostSite *first = map_get(&first_sites, body);
        site->entry = first ? first->entry : names.count;
        if (first)
            continue;
        map_put(&first_sites, body, site);
        PUSH(names, string_format("lurch_entry_%d", site->entry));
        entry_write(&texts[site->symbol->unit], names.items[site->entry], body, site->at);
    }
    Text glue = {0};
    const char *list = names_join(names, ", ");
    text_print(&glue,
               "#include \"lurch_host_link.h\"\nLurchHostEntry %s;\n"
               "static LurchHostEntry *const entries[] = {%s};\n",
               list, list);
    table_write(&glue, "const char *const lurch_strings", host->strings);
    table_write(&glue, "static const char *const events", code->answers.events);
    text_add(&glue, "#include \"lurch_host_glue.h\"\n");
    return glue;
}

/* A call whose result is not used is compiled to nothing only if it has no effect. So each entry
 * gets such a caller, whose code is compared with that of an empty function. The level of
 * optimisation is the image's, so that both drop the same variables that nothing reads. */
static Text effects_compile(const Unit *unit, const Text *entries, Names callers) {
    const char *flags = "-w -g0 -fno-lto -fno-stack-protector "
                        "-fvisibility=hidden -DLURCH_INLINED";
    Text source = {0};
    text_print(&source, "%svoid lurch_empty(void) {}\n%s", text_string(entries),
               names_join(callers, ""));
    return unit_object(unit, flags, &source);
}

void entries_find_pure(const UserCode *code, ModelHost *host, const Text *texts) {
    EACH (unit, code->units) {
        Names callers = {0};
        EACH (site, host->sites)
            if (site.action == SITE_CALL && site.symbol->unit == unit_at)
                names_add(&callers,
                          string_format("void lurch_caller_%d(const double *lurch_arguments) "
                                        "{ lurch_entry_%d(lurch_arguments); }\n",
                                        site.entry, site.entry));
        if (!callers.count)
            continue;
        Text bytes = effects_compile(&unit, &texts[unit_at], callers);
        Elf object = elf_read(&bytes);
        const Elf64_Sym *empty = elf_symbol(&object, "lurch_empty");
        EACH (site, host->sites) {
            const Elf64_Sym *caller =
                elf_symbol(&object, string_format("lurch_caller_%d", site.entry));
            if (caller && empty && caller->st_size == empty->st_size &&
                memcmp(elf_bytes(&object, caller), elf_bytes(&object, empty), empty->st_size) == 0)
                host->sites.items[site_at].writes = false;
        }
    }
}
