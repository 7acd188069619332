#include "drive/compiler.h"

#include "base/child.h"
#include "base/file.h"
#include "base/path.h"
#include "base/workspace.h"
#include "drive/cache.h"
#include "drive/digest.h"
#include "drive/home.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define TOOLCHAIN_REMEDY "install gcc or clang, or set LURCH_CC to a C compiler"

/* Of a source that gcc -O1 compiles in about half a second, and in about five. */
enum { LIGHT_WEIGHT = 5000, HEAVY_WEIGHT = 50000 };

static bool is_object(Purpose purpose) {
    return purpose == PURPOSE_HEAD_START || purpose == PURPOSE_BESIDE_SEARCH ||
           purpose == PURPOSE_SLICE;
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

bool compiler_is_own(void) {
    return is_set("LURCH_CC") || is_set("LURCH_CFLAGS");
}

static void words_add(Names *command, const char *words) {
    Names more = string_words(words);
    EACH (word, more)
        PUSH(*command, word);
}

/* $CC comes last, since in a user's build it may be a cross-compiler. */
static Names compiler_find(void) {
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
    return command;
}

bool compiler_exists(void) {
    return compiler_find().count > 0;
}

Names compiler_choose(void) {
    Names command = compiler_find();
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
    bool runs_here = purpose == PURPOSE_SEARCH_HERE || is_object(purpose);
    if (source->has_lanes && runs_here && __builtin_cpu_supports("avx2"))
        return __builtin_cpu_supports("avx512vl") ? "-mavx2 -mavx512vl" : "-mavx2";
#endif
    (void)source;
    (void)purpose;
    return "";
}

/* Each level takes about twice as long as the one before, and from -Og on gains only a tenth. So it
 * is lower where the user waits for the compiler. Vectorising scalar code can take half the time,
 * and gains nothing. */
static const char *optimisation_flags(const CSource *source, Purpose purpose) {
    if (purpose == PURPOSE_REPLAY)
        return "-O0 -DSMALL_CODE";
    if (purpose == PURPOSE_SLICE)
        return "-Og";
    if (source->weight <= LIGHT_WEIGHT)
        return purpose == PURPOSE_SEARCH_HERE || purpose == PURPOSE_HEAD_START ? "-O1"
               : source->has_lanes                                             ? "-O2"
                                   : "-O2 -fno-tree-slp-vectorize";
    if (purpose == PURPOSE_HEAD_START)
        return "-Og -DSMALL_CODE";
    return purpose == PURPOSE_SEARCH_HERE || source->weight > HEAVY_WEIGHT ? "-Og" : "-O1";
}

/* The command, up to the files that it names. */
static Names toolchain_command(const CSource *source, Purpose purpose) {
    const char *own_flags = getenv("LURCH_CFLAGS");
    Names command = purpose == PURPOSE_SEARCH_RANKS ? mpi_compiler_choose() : compiler_choose();
    words_add(&command, "-std=c11 -pipe -pthread -ffp-contract=off");
    words_add(&command, optimisation_flags(source, purpose));
    words_add(&command, is_object(purpose) ? "-shared -fPIC -fno-plt" : "");
    words_add(&command, processor_flags(purpose));
    words_add(&command, vector_flags(source, purpose));
    EACH (flag, source->flags)
        PUSH(command, flag);
    words_add(&command, own_flags && *own_flags ? own_flags : "-w -Wl,-S");
    return command;
}

static void file_digest(Digest *digest, const char *path) {
    Text content = home_load(path);
    digest_add(digest, content.bytes, content.length);
}

void runtime_digest(Digest *digest, const char *home, bool with_library) {
    Text pattern = {0};
    for (const char *byte = home; *byte; byte++)
        text_print(&pattern, "%s%c", strchr("*?[\\", *byte) ? "\\" : "", *byte);
    glob_t headers;
    if (glob(string_format("%s/include/*.h", text_string(&pattern)), 0, NULL, &headers) != 0)
        fail_tool("cannot read '%s/include', which is part of lurch", home);
    for (size_t at = 0; at < headers.gl_pathc; at++)
        file_digest(digest, headers.gl_pathv[at]);
    globfree(&headers);
    if (with_library)
        file_digest(digest, string_format("%s/liblurch.a", home));
}

/* A compiler that has been replaced has another path, size or time. */
static void program_digest(Digest *digest, const char *name) {
    const char *path = program_find(name);
    struct stat status;
    if (path && stat(path, &status) == 0)
        digest_add_string(digest, string_format("%s %lld %lld", path, (long long)status.st_size,
                                                (long long)status.st_mtime));
}

void command_digest(Digest *digest, Names command) {
    EACH (word, command) {
        digest_add_string(digest, word);
        if (word[0] != '-')
            program_digest(digest, word);
    }
}

/* One run of a compiler. */
typedef struct {
    const CSource *source;
    Names command; /* up to the files that it names */
    bool links;    /* with the library, into an executable */
    bool is_quick; /* TinyCC's, which may fail, and takes C's libraries from the loader */
    const char *home;
} Job;

static const char *key_make(const Job *job) {
    Digest digest = digest_new();
    digest_add(&digest, job->source->text.bytes, job->source->text.length);
    runtime_digest(&digest, job->home, job->links);
    command_digest(&digest, job->command);
    Names variables =
        string_words("CPATH C_INCLUDE_PATH LIBRARY_PATH COMPILER_PATH GCC_EXEC_PREFIX OMPI_CC");
    EACH (variable, variables) {
        const char *value = getenv(variable);
        digest_add_string(&digest, value ? value : "");
    }
    return digest_hex(digest);
}

/* Coming before the library, this exchange takes the place of the library's own. The digest lets
 * ranks tell that they run the same checker. */
static void mpi_exchange_add(Names *command, const CSource *source, const char *home) {
    const char *exchange = string_format("%s/mpi/exchange.c", home);
    Digest digest = digest_new();
    digest_add(&digest, source->text.bytes, source->text.length);
    runtime_digest(&digest, home, true);
    file_digest(&digest, exchange);
    PUSH(*command, string_format("-DLURCH_BUILD=\"%s\"", digest_hex(digest)));
    PUSH(*command, exchange);
}

/* Returns the path of its output, in the workspace, or NULL if a quick job fails. */
static const char *compiler_run(const Job *job) {
    const char *input = workspace_path("checker.c"), *output = workspace_path("checker");
    Names command = job->command;
    if (!file_store(input, job->source->text.bytes, job->source->text.length, 0600))
        fail_tool("cannot write '%s': %s", input, strerror(errno));
    PUSH(command, string_format("-I%s/include", job->home));
    PUSH(command, input);
    if (job->links)
        PUSH(command, string_format("%s/liblurch.a", job->home));
    words_add(&command, job->is_quick ? "-o" : "-lm -o");
    PUSH(command, output);
    Outcome outcome = child_run(command, NULL);
    if (job->is_quick && (outcome.start_error || outcome.signal || outcome.status))
        return NULL;
    outcome_require(outcome, "the C compiler", command.items[0], TOOLCHAIN_REMEDY);
    return output;
}

static int job_do(const Job *job) {
    const char *cache = cache_open(), *key = key_make(job);
    int descriptor = cache ? cache_get(cache, key) : -1;
    if (descriptor >= 0)
        return descriptor;
    const char *path = compiler_run(job);
    Text code = {0};
    bool written = path && file_load(path, &code) && code.length;
    if (!written && job->is_quick) {
        workspace_clear();
        return -1;
    }
    if (!written)
        fail_tool("the C compiler '%s' wrote no program; %s", job->command.items[0],
                  TOOLCHAIN_REMEDY);
    if (cache) {
        cache_put(cache, key, &code);
        descriptor = cache_get(cache, key);
    }
    if (descriptor < 0 && (descriptor = open(path, O_RDONLY | O_CLOEXEC)) < 0)
        fail_tool("cannot read '%s': %s", path, strerror(errno));
    workspace_clear();
    return descriptor;
}

static Job job_for(const CSource *source, Purpose purpose, const char *home) {
    Job job = {source, toolchain_command(source, purpose), !is_object(purpose), false, home};
    if (purpose == PURPOSE_SEARCH_RANKS)
        mpi_exchange_add(&job.command, source, home);
    return job;
}

int checker_compile(const CSource *source, Purpose purpose, const char *home) {
    Job job = job_for(source, purpose, home);
    return job_do(&job);
}

int checker_cached(const CSource *source, Purpose purpose, const char *home) {
    const char *cache = cache_open();
    if (!cache || !compiler_exists())
        return -1;
    Job job = job_for(source, purpose, home);
    return cache_get(cache, key_make(&job));
}

int checker_compile_quickly(const CSource *source, const char *home) {
    Names command = string_words("tcc -w -shared -include lurch_quick.h");
    return program_find(command.items[0]) ? job_do(&(Job){source, command, false, true, home}) : -1;
}
