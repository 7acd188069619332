/* A chart and its settings, through the lowering and the passes that every back end shares. */
#include "fuzz.h"
#include "lower/lower.h"
#include "model/dump.h"
#include "model/passes.h"
#include "read/load.h"

#include <stdint.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed);

typedef struct {
    size_t start, end;
} Stretch;

static size_t draw(uint64_t *random, size_t count) {
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*random >> 33) % count;
}

/* What lies between a random `opener` and the next `closer`; empty if there is none. */
static Stretch stretch_pick(const char *text, const char *opener, char closer, uint64_t *random) {
    const char *start = strstr(text + draw(random, strlen(text) + 1), opener);
    const char *end = start ? strchr(start + strlen(opener), closer) : NULL;
    return end ? (Stretch){(size_t)(start - text) + strlen(opener), (size_t)(end - text)}
               : (Stretch){0};
}

/* Changing bytes at random nearly always breaks the XML. So this changes one attribute's value, or
 * puts another value or line of the chart in the place of one, or before it. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed) {
    uint64_t random = seed;
    const char *text = string_slice((const char *)bytes, length);
    bool lines = draw(&random, 3) == 0;
    const char *opener = lines ? "\n" : "=\"";
    Stretch old = stretch_pick(text, opener, lines ? '\n' : '"', &random);
    Stretch other = stretch_pick(text, opener, lines ? '\n' : '"', &random);
    size_t spare = room > length ? room - length : 0;
    if (!old.end || !spare || other.end - other.start > spare)
        return LLVMFuzzerMutate(bytes, length, room);
    size_t size = other.end - other.start;
    if (!lines && draw(&random, 2)) {
        size = LLVMFuzzerMutate(bytes + old.start, old.end - old.start,
                                old.end - old.start + (spare < 16 ? spare : 16));
    } else {
        old.end = draw(&random, 2) ? old.start : old.end;
        memcpy(bytes + old.start, text + other.start, size);
    }
    memcpy(bytes + old.start + size, text + old.end, length - old.end);
    return old.start + size + length - old.end;
}

/* A test chart states its settings in a comment, so each is a whole seed. */
static void flags_read(Settings *settings, const char *text) {
    while ((text = strstr(text, "flag: "))) {
        text += strlen("flag: ");
        size_t keyword = strcspn(text, " \n");
        settings_add_flag(settings, string_slice(text, keyword),
                          string_slice(text + keyword, strcspn(text + keyword, "\n")));
    }
}

void fuzz_one(const char *bytes, size_t length) {
    Chart *chart = chart_read(fuzz_file(bytes, length));
    Settings *settings = NEW(Settings);
    flags_read(settings, chart->at.source->text);
    Model *model = lower((Charts){&chart, 1, 1}, settings, NULL);
    model_prune(model);
    model_observe(model);
    model_split(model);
    EACH (variable, model->variables)
        REQUIRE(variable->real || variable->low <= variable->high);
    REQUIRE(*model_dump(model));
}
