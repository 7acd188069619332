/* The linker drops whatever no entry can reach. So the user's `main`, and the hardware that only it
 * touches, need no stand-ins and add nothing to the state. */
#include "drive/host/image.h"

#include "base/workspace.h"
#include "drive/compiler.h"
#include "drive/host/counts.h"
#include "drive/host/elf.h"
#include "drive/host/entries.h"
#include "drive/host/imports.h"
#include "drive/host/layout.h"
#include "drive/host/lines.h"

#include <string.h>

static const char SECTIONS_APART[] = "-ffunction-sections -fdata-sections -fvisibility=hidden";

/* These catch failures, and keep the frames that show their places. */
static const char INSTRUMENTS[] = "-fstack-protector-strong -fasynchronous-unwind-tables "
                                  "-fno-optimize-sibling-calls -fno-lto -Wno-error";

static Names sanitizers_find(const UserCode *code) {
    Names flags = {0};
    EACH (flag, code->flags) {
        if (!string_starts(flag, "-fsanitize="))
            continue;
        if (strstr(flag, "thread") || strstr(flag, "memory") || strstr(flag, "leak") ||
            strstr(flag, "fuzzer") || strstr(flag, "-address") || strstr(flag, "hwaddress"))
            fail_at((Location){0}, "of the sanitizers, only address and undefined can be used");
        PUSH(flags, flag);
    }
    return flags;
}

/* The hook for coverage counts the blocks that a call runs.
 *
 * A local that is read before it is set, or the padding of one, would hold what the thread last
 * left on its stack. Compilers that can fill locals are asked to. */
static const char *unit_flags(const Unit *unit, bool sanitized) {
    int gcc = unit->scan.gcc_version;
    return string_format("-S %s -fsanitize-coverage=trace-pc%s %s %s %s", SECTIONS_APART,
                         gcc ? "" : ",bb,no-prune -fno-finite-loops", INSTRUMENTS,
                         gcc && gcc < 12 ? "" : "-ftrivial-auto-var-init=pattern",
                         sanitized ? "-fsanitize-recover=all -fno-sanitize=unreachable" : "");
}

static Text glue_object(const UserCode *code, const Text *glue) {
    Names command = command_with(compiler_choose(), SECTIONS_APART);
    PUSH(command, string_format("-I%s/include", code->home));
    PUSH(command, tool_input("glue.c", glue));
    Text object;
    Outcome outcome = tool_run(
        command_with(command, "-w -O2 -fPIC -fno-builtin -fno-stack-protector -c -o"), &object);
    outcome_require(outcome, "the C compiler", command.items[0], "");
    return object;
}

static Text files_link(Names command, uint64_t padding) {
    Text layout = layout_source(padding), image;
    command = command_with(command, "");
    PUSH(command, tool_input("layout.s", &layout));
    Outcome outcome = tool_run(command_with(command, "-lm -o"), &image);
    if (outcome.status)
        tool_blame(outcome, "the C does not link");
    return image;
}

/* A destructor would run as the checker ends, on whatever state it had last. So the list of them
 * goes in a section that the linker drops. */
static Text destructors_drop(Text assembly) {
    Text kept = {0};
    const char *rest = text_string(&assembly);
    for (const char *line; (line = strstr(rest, "\t.section\t.fini_array"));) {
        text_append(&kept, rest, (size_t)(line - rest));
        text_add(&kept, "\t.section\t.lurch_unused,\"aw\"");
        rest = line + strcspn(line, "\n");
    }
    text_add(&kept, rest);
    return kept;
}

static Text units_link(const UserCode *code, const Text *assemblies, const Text *glue,
                       Names sanitizers) {
    Names command =
        command_with(compiler_choose(), "-shared -nostartfiles -Wl,--gc-sections,-Bsymbolic,-z,now "
                                        "-Wl,-z,norelro,-z,noseparate-code,--build-id=none "
                                        "-Wl,-u,lurch_padding,-u,lurch_moat,-z,noexecstack");
    EACH (flag, sanitizers)
        PUSH(command, flag);
    Digest key = digest_new();
    command_digest(&key, command);
    runtime_digest(&key, code->home, false);
    digest_add(&key, glue->bytes, glue->length);
    Text *counted = NEW_ARRAY(Text, code->units.count);
    for (int at = 0; at < code->units.count; at++) {
        counted[at] = destructors_drop(counts_complete(&assemblies[at]));
        digest_add(&key, counted[at].bytes, counted[at].length);
    }
    Text image;
    if (product_recall(key, &image))
        return image;
    Text compiled = glue_object(code, glue);
    for (int at = 0; at < code->units.count; at++)
        PUSH(command, tool_input(string_format("unit-%d.s", at), &counted[at]));
    PUSH(command, tool_input("glue.o", &compiled));
    Text trial = files_link(command, 0);
    Elf elf = elf_read(&trial);
    image = files_link(command, layout_padding(&elf));
    product_keep(key, &image);
    return image;
}

static bool has_variable(const Model *model, const Variable *variable) {
    return variable->number < model->variables.count &&
           model->variables.items[variable->number] == variable;
}

void image_link(Model *model, const UserCode *code) {
    if (model->host && !has_variable(model, model->host->data))
        model->host = NULL;
    ModelHost *host = model->host;
    Names sanitizers = sanitizers_find(code);
    Text *entries = NEW_ARRAY(Text, code->units.count),
         *assemblies = NEW_ARRAY(Text, code->units.count);
    Text glue = host ? entries_write(code, host, entries) : (Text){0};
    EACH (unit, code->units)
        assemblies[unit_at] =
            unit_object(&unit, unit_flags(&unit, sanitizers.count > 0), &entries[unit_at]);
    if (host) {
        HostImage *image = &host->image;
        *image =
            (HostImage){units_link(code, assemblies, &glue, sanitizers), .sanitizers = sanitizers};
        Elf elf = elf_read(&image->bytes);
        layout_find(image, &elf);
        imports_check(code, elf.imports);
        lines_find(image, code);
        if (!sanitizers.count)
            entries_find_pure(code, host, entries);
        host->data->length = (int)(image->size / sizeof(int32_t));
        host->data->observed = true;
    }
    workspace_clear();
}

void image_refuse(const Model *model, const char *what) {
    if (model->host)
        fail_at(model->host->sites.items[0].at,
                "%s cannot run the C of '%s'; without the C files, lurch guesses it", what,
                model->host->sites.items[0].symbol->name);
}
