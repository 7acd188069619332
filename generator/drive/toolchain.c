#include "drive/toolchain.h"

#include "base/path.h"

#include <stdlib.h>

/* Of a source that gcc -O1 compiles in about half a second, and in about five. */
enum { LIGHT_WEIGHT = 5000, HEAVY_WEIGHT = 50000 };

static void words_add(Names *command, const char *words) {
    Names more = string_words(words);
    EACH (word, more)
        PUSH(*command, word);
}

/* $CC comes last, since in a user's build it may be a cross-compiler. */
static Names compiler_choose(void) {
    const char *chosen = getenv("LURCH_CC");
    Names command = {0};
    if (chosen && program_find(chosen) && *chosen)
        PUSH(command, chosen);
    else
        words_add(&command, chosen);
    Names usual = string_words("cc gcc clang");
    EACH (name, usual)
        if (!command.count && program_find(name))
            PUSH(command, name);
    if (!command.count)
        words_add(&command, getenv("CC"));
    if (!command.count)
        fail_tool("there is no C compiler on the PATH; %s", TOOLCHAIN_REMEDY);
    return command;
}

static Names mpi_compiler_choose(void) {
    const char *chosen = getenv("LURCH_MPICC");
    Names command = {0};
    words_add(&command, chosen);
    if (!command.count)
        PUSH(command, "mpicc");
    if (!program_find(command.items[0]))
        fail_tool("--mpi needs MPI's compiler, and there is no '%s'; install libopenmpi-dev and "
                  "openmpi-bin, or set LURCH_MPICC",
                  command.items[0]);
    return command;
}

/* These change only how fast a move is picked, and never which. */
static const char *processor_flags(Purpose purpose) {
#if defined(__x86_64__)
    return purpose != PURPOSE_REPLAY && __builtin_cpu_supports("popcnt") ? "-mpopcnt" : "";
#else
    (void)purpose;
    return "";
#endif
}

/* Nor do these change the walks. Without them, the lanes choose as the checker starts. */
static const char *vector_flags(const CSource *source, Purpose purpose) {
#if defined(__x86_64__)
    if (source->has_lanes && purpose == PURPOSE_SEARCH_HERE && __builtin_cpu_supports("avx2"))
        return __builtin_cpu_supports("avx512vl") ? "-mavx2 -mavx512vl" : "-mavx2";
#endif
    (void)source;
    (void)purpose;
    return "";
}

/* Each level takes about twice as long as the one before, and from -Og on gains only a tenth. The
 * user waits for the compiler on each check of a new chart, but builds a checker to run it long. */
static const char *optimisation_flags(const CSource *source, Purpose purpose) {
    if (purpose == PURPOSE_REPLAY)
        return "-O0 -DSMALL_CODE";
    if (source->weight <= LIGHT_WEIGHT)
        return purpose <= PURPOSE_HEAD_START ? "-O1" : "-O2";
    if (purpose == PURPOSE_HEAD_START)
        return "-Og -DSMALL_CODE";
    return purpose == PURPOSE_SEARCH_HERE || source->weight > HEAVY_WEIGHT ? "-Og" : "-O1";
}

Names toolchain_command(const CSource *source, Purpose purpose) {
    const char *own_flags = getenv("LURCH_CFLAGS");
    Names command = purpose == PURPOSE_SEARCH_RANKS ? mpi_compiler_choose() : compiler_choose();
    words_add(&command, "-std=c11 -pipe -pthread -ffp-contract=off");
    words_add(&command, optimisation_flags(source, purpose));
    words_add(&command, processor_flags(purpose));
    words_add(&command, vector_flags(source, purpose));
    words_add(&command, own_flags && *own_flags ? own_flags : "-w -Wl,-S");
    return command;
}
