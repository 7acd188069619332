#include "host/failure.h"

#include <unwind.h>

enum { MOST_FRAMES = 64, LEAF_FRAMES = 24 };

typedef struct {
    const Copy *copy;
    bool in_recursion;
    int frames;
    LurchPlace found;
} Unwinding;

static LurchPlace line_find(const LurchHost *host, uintptr_t offset) {
    int low = 0, high = offset < host->end ? host->lines.count : 0;
    while (low < high) {
        int middle = (low + high) / 2;
        if (host->lines.items[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? host->lines.items[low - 1].at : (LurchPlace){0};
}

/* A frame's address is that of the instruction after its call, unless a signal interrupted it. */
static _Unwind_Reason_Code frame_look(struct _Unwind_Context *frame, void *context) {
    Unwinding *unwinding = context;
    int interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
    LurchPlace at =
        line_find(unwinding->copy->host, address - !interrupted - unwinding->copy->base);
    bool counts = at.file && (!unwinding->in_recursion || unwinding->frames >= LEAF_FRAMES);
    if (counts && (!unwinding->found.file || at.line < unwinding->found.line))
        unwinding->found = at;
    bool done = (counts && !unwinding->in_recursion) || ++unwinding->frames == MOST_FRAMES;
    return done ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static LurchPlace stack_search(Unwinding unwinding) {
    _Unwind_Backtrace(frame_look, &unwinding);
    return unwinding.found;
}

LurchPlace lurch_failure_place(const Copy *copy) {
    return stack_search((Unwinding){copy, .in_recursion = false});
}

LurchPlace lurch_failure_recursion(const Copy *copy) {
    return stack_search((Unwinding){copy, .in_recursion = true});
}

static uint64_t hash_add(uint64_t hash, const char *text) {
    for (; text && *text; text++)
        hash = lurch_mix(hash + (uint8_t)*text);
    return hash;
}

/* The compiler names a file in the current folder with "./" before it. */
static const char *file_tidy(const char *file) {
    while (file && strncmp(file, "./", 2) == 0)
        file += 2;
    return file;
}

/* Each thread has one record for a cause, which tells of the last failure that had it. */
const LurchHostFailure *lurch_failure_record(const Symptom *symptom, const char *name) {
    static _Thread_local LIST(LurchHostFailure *) records;
    LurchPlace at = {file_tidy(symptom->at.file), symptom->at.line};
    uint64_t cause = hash_add(0, symptom->kind ? symptom->kind : symptom->message);
    cause = (symptom->wanders || !at.file ? hash_add(cause, name)
                                          : hash_add(cause + at.line, at.file)) |
            1;
    LurchHostFailure *record = NULL;
    EACH (known, records)
        record = (*known)->cause == cause ? *known : record;
    if (!record)
        PUSH(records, record = NEW(LurchHostFailure, 1));
    lurch_release((void *)record->message);
    lurch_release((void *)record->at.file);
    *record = (LurchHostFailure){cause,
                                 lurch_format("%s", symptom->message),
                                 {at.file ? lurch_format("%s", at.file) : NULL, at.line}};
    return record;
}
