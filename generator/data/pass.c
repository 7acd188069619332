#include "data/pass.h"

#include <stdalign.h>
#include <stdio.h>
#include <string.h>

Pass pass;

typedef struct {
    int pass;
    alignas(max_align_t) char bytes[];
} Record;

void pass_begin(void) {
    arena_release(&code_arena);
    pass.model = NEW(Model);
    pass.number++;
    pass.learned = false;
    pass.complaint = (Remark){0};
}

void pass_forget(void) {
    pass.memory = (Map){0};
}

void pass_complain(Location at, const char *message) {
    if (!pass.complaint.text)
        pass.complaint = (Remark){at, message};
}

void pass_learn(bool *flag) {
    pass.learned |= !*flag;
    *flag = true;
}

void *pass_record(size_t size, bool one_pass, const void *a, const void *b, const char *word) {
    char buffer[256];
    int length = snprintf(buffer, sizeof buffer, "%p %p %s", a, b, word);
    const char *key = length < COUNT_OF(buffer) ? buffer : string_format("%p %p %s", a, b, word);
    Record *record = map_get(&pass.memory, key);
    if (!record) {
        record = arena_alloc(&command_arena, sizeof *record + size);
        map_put(&pass.memory, string_slice(key, (size_t)length), record);
    } else if (one_pass && record->pass != pass.number) {
        memset(record->bytes, 0, size);
    }
    record->pass = pass.number;
    return record->bytes;
}

Variable *pass_variable(const char *name, Role role, int64_t low, int64_t high) {
    return model_add_variable(pass.model, name, role, low, high);
}

static int *count_at(Location at, const char *kind, const char *text) {
    return BUILT(int, at.source, NULL,
                 string_format("%s %d:%d %s", kind, at.line, at.column, text));
}

int pass_fault(Fault fault) {
    int *known = count_at(fault.at, "fault", fault.message);
    if (!*known) {
        PUSH(pass.model->faults, fault);
        *known = pass.model->faults.count;
    }
    return *known - 1;
}

int pass_cut(Location at, const char *message) {
    return pass_fault((Fault){.rule = LURCH_CUT, .at = at, .message = message, .state = NONE});
}

int pass_choice(Choice choice) {
    PUSH(pass.model->choices, choice);
    return pass.model->choices.count - 1;
}

static void remark_once(Remarks *remarks, const char *kind, Location at, const char *text) {
    if ((*count_at((Location){at.source, at.line, 0}, kind, text))++ == 0)
        PUSH(*remarks, (Remark){at, text});
}

void pass_guessed(Location at, const char *text) {
    remark_once(&pass.model->guessed, "guessed", at, text);
}

void pass_skipped(Location at, const char *text) {
    remark_once(&pass.model->skipped, "skipped", at, text);
}

void pass_assume(const char *text) {
    if ((*count_at((Location){0}, "assumed", text))++ == 0)
        PUSH(pass.model->assumptions, text);
}
