m4_divert(-1)
The functions of a checker, and then the whole file. The logic of the chart comes first, and what the
runtime needs comes last. generator/emit/refresh.h explains groups, dirty bits and direct moves.

TYPE, NUMBER, EXPRESSION.
m4_define(`put_shared', ``
__attribute__((pure)) static $1 shared_$2(const STATE) {
    return $3;
}
'')
A TYPE of runtime/lurch_prelude.h, and the NAMES of the functions that have it.
m4_define(`put_prototypes', ``static $1$2;
'')

NAME, COMMENT, whether it can end the path, whether it is small, BODY.
m4_define(`put_procedure', `
m4_ifelse(`$4', `true', `static', `OUTLINE') m4_ifelse(`$3', `true', `bool', `void')` $1(RUN, STATE) {'m4_dnl
put_remark_if_any(`$2')
$5`'m4_ifelse(`$3', `true', ``    return true;
'')}
')

NUMBER, COMMENT, whether it needs braces, BODY, ENDING.
m4_define(`put_move', ``    case $1:'put_brace(`$3')` // $2
'$4$5`'m4_ifelse(`$3', `true', ``    }
'')')
m4_define(`put_indirect_end', ``        break;
'')
The COUNT of claims that a direct move checks, and the CALLS. Each runs, even if another fails.
m4_define(`put_direct_end', ``        return 'm4_ifelse(`$1', `0', `true', `$1', `1', ``$2'', ``(int)$2'');
')
Whether they are compiled into the loop, the NAME of the function, and the MOVES.
m4_define(`put_moves', `
put_when(`$1', `INLINE', `OUTLINE') bool $2(RUN, STATE, int move) {
    switch (move) {
$3    default:
        __builtin_unreachable();
    }
    return step_finish(run, state);
}
')
The FUNCTIONS that hold the moves, and how many each holds.
m4_define(`put_dispatch', `
INLINE bool model_step(RUN, STATE, int move) {
    static bool (*const functions[])(LurchRun *, State *, int) = {$1};
    return functions[(unsigned)move / $2](run, state, move);
}
')

m4_define(`put_refresh', ``$1if (!run->unguarded) $2(state);
'')
m4_define(`put_marking', ``$1$2(state);
'')
INDENT, WORD, MASK.
m4_define(`put_dirty', ``$1state->dirty[$2] |= $3;
'')
NAME, BODY.
m4_define(`put_marker', `
OUTLINE void $1(STATE) {
$2}
')

BIT, GUARD, COMMENT.
m4_define(`put_guard', ``    bits |= (uint64_t)($2) << $1; // $3
'')
m4_define(`put_tabled_guard', ``    // bit $1, $2
'')
VARIABLE, its value at the first entry, ENTRIES, and the index of the LAST, which is for other values.
m4_define(`put_guard_table', ``    static const uint64_t by_$1[] = {$3};
    bits |= LOOK_UP(by_$1, state->$1 - $2, $4);
'')
A CONDITION, and the MASK of the guards that are false without it.
m4_define(`put_guard_rest', ``    bits &= ~(((uint64_t)($1) - 1) & $2);
'')
m4_define(`put_inline', `put_when(`$1', `INLINE', `put_when(the_tracking, `OUTLINE', `static')')')
m4_define(`put_ready', ``state->'m4_ifelse(the_gating, `true', `ready', `enabled')`[$1]'')
NAME, whether it is inlined, WORD, MASK, GUARDS.
m4_define(`put_guard_group', `
put_inline(`$2')` void $1(STATE) {
    uint64_t bits = 0;
'$5`    'put_ready(`$3')` = ('put_ready(`$3')` & ~(uint64_t)$4) | bits;
}
'')

NAME, whether it is inlined, CONDITION, COMMENT, and its FAULT or the number of its CLAIM.
m4_define(`put_invariant', `
put_inline(`$2') bool $1(RUN, STATE) { // $4
    return __builtin_expect(`$3', 1) || FAIL($5);
}
')
m4_define(`put_reachable', `
put_inline(`$2') bool $1(RUN, STATE) { // $4
    if (!run->reached[$5] && ($3))
        run->reached[$5] = 1;
    return true;
}
')

NAME, whether it is gated.
m4_define(`put_listed_group', `m4_ifelse(the_tracking, `true', ``    $1,'', `put_when(`$2', `    if (admits)
    ')`    $1(state);'')
')
m4_define(`put_whole_word', ``    $1((State *)head);
'')
NAME, WORD, MASK.
m4_define(`put_listed_claim', `put_when(the_tracking, `    if (state->dirty[$2] & $3)
    ')    sound &= $1(run, state);
')

The body of a function of a LurchState: whether its VALUE is a constant, and that value.
m4_define(`put_query', `put_when(`$1', ` UNUSED) {', `) {
    const STATE = (const State *)head;')
    return $2;')
NUMBER, CONDITION.
m4_define(`put_holds', ``    case $1: return $2;
'')

An ignore setting: its NUMBER, RULE and EVENT, the FIRST and LAST states within its state, and the TEST that
this is active.
m4_define(`put_ignoring', `    if (rule == LURCH_$2 &&m4_ifelse(`$3', `NULL', `', ` event && !__builtin_strcmp(event, $3) &&')
        ((own >= $4 && own <= $5) || (state && $6)))
        return $1;
')

TEXT, for a checker that is neither standalone nor a slice.
m4_define(`put_if_whole', `put_when(the_standalone, `', `put_when(the_slice, `', `$1')')')
m4_define(`put_peek', ``    state->host.result = model_holds(&state->head, $1);
'')
m4_define(`put_flag', `put_when(the_$1, `    .$1 = true,
')')

m4_divert(0)m4_dnl
put_when(the_slice, `// ---- A slice, which is proved if the whole model leaves one of its requirements open.
#include "lurch_library.h"
', `// A LURCH checker for "the_name", under the_semantics semantics.
// Written by lurch the_version. Edit the chart, not this file.
')m4_dnl
put_when(the_standalone, `// It holds its own runtime, so "cc FILE.c -lm" builds it.
put_when(the_reals, `// Each operation must round on its own.
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#else
#pragma GCC optimize("fp-contract=off")
#endif
')')m4_dnl
#include "put_when(the_reals, `lurch_reals.h', `lurch_prelude.h')"
put_when(the_standalone, `', `#include "lurch_small_code.h"
')m4_dnl
put_when(the_hosting, `#include "put_when(the_sanitized, `lurch_host_sanitizers.h', `lurch_host_model.h')"
')m4_dnl
put_when(the_math, `
#include <math.h>
')m4_dnl
put_when(the_slice, `
#define State State`'the_suffix
#define keys keys`'the_suffix
typedef struct State State;
typedef void Action(RUN, STATE), Refresh(STATE);
typedef bool Fallible(RUN, STATE);
')
struct State {
    LurchState head;
the_fields`'m4_dnl
put_when(the_tracking, `m4_dnl
    uint64_t dirty[the_group_words]; // a bit for each group of guards whose inputs may have changed
')m4_dnl
put_when(the_gating, `m4_dnl
    uint64_t ready[the_move_words]; // a bit for each move that waits at most for inputs to be admitted
')m4_dnl
put_when(the_hosting, `    LurchHostNotes host;
')m4_dnl
    uint64_t enabled[the_move_words]; // a bit for each move that can be taken
};

// A state is active while its in_ variable has its at_ value. The rest index the tables below.
the_enums
m4_ifelse(the_key_count, `0', `', `static const uint64_t keys[the_key_count]; // for SET to update the hash
the_key_names
')m4_dnl
put_when(the_hosting, `static const LurchHost model_host; // the C of the host, which is at the end
static int model_holds(const LurchState *head, int condition);
')m4_dnl
the_lookup_declarations`'the_prototypes`'the_shared`'the_moves`'the_outlined_moves`'m4_dnl
put_when(the_settling, `
OUTLINE bool microstep(RUN, STATE) {
the_microstep    return true;
}
')m4_dnl
the_procedures`'the_plumbing
// ---- Guards and claims.
the_markers`'the_groups`'m4_dnl
put_when(the_gating, `
// The moves that wait until inputs are admitted.
static const uint64_t gated_moves[] = {the_gated_moves};
')m4_dnl
put_when(the_tracking, `
static Refresh *const refreshers[] = {
the_guard_list};
static const uint64_t guard_groups[] = {the_guard_groups};
put_when(the_gating, `static const uint64_t gated_groups[] = {the_gated_groups};
')m4_dnl
')m4_dnl
put_when(the_lone_group, `', `
INLINE void guards_refresh(STATE) {
put_when(the_gating, `    bool admits = the_admits;
')m4_dnl
put_when(the_tracking, `m4_dnl
    for (int word = 0; word < the_group_words; word++) {
        uint64_t due = state->dirty[word] & guard_groups[word];
        state->dirty[word] = put_when(the_gating, `admits ? 0 : due & gated_groups[word]', `0');
        for (due ^= state->dirty[word]; due; due &= due - 1)
            refreshers[64 * word + __builtin_ctzll(due)](state);
    }
', `the_guard_list')m4_dnl
put_when(the_gating, `m4_dnl
    for (int word = 0; word < the_move_words; word++)
        state->enabled[word] = state->ready[word] & ~(admits ? 0 : gated_moves[word]);
')m4_dnl
}
')
// ---- What the runtime calls.

INLINE bool model_stable(const LurchState *head`'the_stable
}

// Runs microsteps until the state is stable, and then evaluates whatever may have changed.
OUTLINE bool step_finish(RUN, STATE) {
put_when(the_settling, `m4_dnl
    for (int count = 0; !model_stable(&state->head); count++)
        if (!(count < run->quick_microsteps ? microstep(run, state) : lurch_settle(run, &state->head)))
            return false;
')m4_dnl
put_when(the_checking, `    bool sound = true;
the_claim_list')m4_dnl
put_when(the_peeking, `m4_dnl
    // Each setting makes its calls here first, so that a failure belongs to a step.
    guards_refresh(state);
the_peeks    if (state->host.pending)
        return lurch_host_abandon(run, &state->host);
', `m4_dnl
    if (!run->unguarded) guards_refresh(state);
')m4_dnl
    return put_when(the_checking, `sound', `true');
}

put_if_whole(`enum { MODEL_WORDS = the_move_words, MODEL_LOOPS = the_looping };
#include "lurch_stride.h"

')m4_dnl
static const State initial_state = {the_initial_values};
m4_ifelse(the_key_count, `0', `', `static const uint64_t keys[] = {the_keys};
')m4_dnl
the_lookups
static uint64_t hash_of(const STATE) {
    uint64_t hash = 0;
the_hash_runs    return hash;
}

// Puts the bytes from this offset on as they are before the first step.
INLINE void reset(STATE, size_t offset) {
    __builtin_memcpy((char *)state + offset, (const char *)&initial_state + offset,
                     sizeof *state - offset);
put_when(the_tracking, `    __builtin_memset(state->dirty, 0xff, sizeof state->dirty);
')m4_dnl
}

static bool model_start(RUN, LurchState *head) {
    State *state = (State *)head;
    reset(state, 0);
    state->head.hash = hash_of(state);
the_start    return step_finish(run, state);
}

static void model_restore(LurchState *head, bool hash) {
    reset((State *)head, the_first_step);
put_when(the_by_words, `the_whole_words    __builtin_memset(((State *)head)->dirty, 0, sizeof initial_state.dirty);
', `    guards_refresh((State *)head);
')m4_dnl
    head->hash = hash ? hash_of((State *)head) : 0;
}

static bool model_take(RUN, LurchState *head, int move) {
    return model_step(run, (State *)head, move);
}

static bool model_microstep(RUN, LurchState *head`'put_when(the_settling, `) {
    return microstep(run, (State *)head);', ` UNUSED) {
    return true;')
}

static int64_t model_deadline(const LurchState *head`'the_deadline
}

static int model_holds(const LurchState *head, int condition) {
    const STATE = (const State *)head;
    switch (condition) {
the_holds    default: return false;
    }
}

m4_ifelse(the_ignoring_count, `0', `', `m4_dnl
static int model_ignoring(LurchRule rule UNUSED, int own UNUSED, const LurchState *head,
                          const char *event UNUSED) {
    const STATE = (const State *)head;
the_ignoring    return -1;
}

')m4_dnl
the_arrays`'m4_dnl
put_when(the_standalone, `put_when(the_queueing, `#include "findings/sending.c"
')')put_if_whole(`static const LurchLanePlan model_lanes;
')
static const LurchModel model = {
    .name = "the_name",
    .semantics = "the_semantics",
    .version = "the_version",
    .at = the_place,
    .layout = {.hidden = the_first_hidden, .visible = the_first_visible, m4_dnl
.unobserved = the_first_unobserved, .step = the_first_step, .scratch = the_first_scratch,
               .enabled = offsetof(State, enabled), .size = the_size},
    .machines = the_machines, .time_scale = the_time_scale, .step_cost = the_step_cost,
put_flag(`doubtful')put_flag(`sampled')put_flag(`unobserved_feeds_back')m4_dnl
m4_ifelse(the_most_payloads, `0', `', `    .most_payloads = the_most_payloads,
')m4_dnl
m4_ifelse(the_premises, `0', `', `    .premises = the_premises,
')m4_dnl
    .start = model_start, .step = model_take, .microstep = model_microstep, .stable = model_stable,
    .restore = model_restore, .deadline = model_deadline,
    .holds = model_holds,
m4_ifelse(the_ignoring_count, `0', `', `    .ignoring = model_ignoring,
')m4_dnl
    .finished = the_finished, .may_rest = the_may_rest,
put_when(the_standalone, `put_when(the_queueing, `    .sends_for_ever = lurch_sends_for_ever,
')')put_if_whole(`    .stride = model_stride,
    .lanes = &model_lanes,
')m4_dnl
the_tables};

put_when(the_slice, `static const LurchSlice slice = {
    .model = &model,
    .claims = {(const int[]){the_sliced_claims}, the_sliced_count},
    .regions = (const char *const[]){the_kept_regions},
    .data = (const char *const[]){the_kept_data},
    .timers = (const char *const[]){the_kept_timers},
};
#undef State
#undef keys
', `put_when(the_with_slices, `static const LurchSlice *const model_slices[LURCH_MOST_SLICES + 1];

int main(int argc, char **argv) {
    return lurch_main_with_slices(&model, model_slices, argc, argv);
}
', `int main(int argc, char **argv) {
    return lurch_main(&model, argc, argv);
}
')')m4_dnl
put_when(the_hosting, `
// ---- The C of the host, as a shared object for the kind of machine that made this file.

static const LurchHost model_host = {
    .image =
the_image,
    .image_size = the_image_size, .link = the_host_link, .data = the_host_data, .end = the_host_end,
    .in_state = offsetof(State, the_host_field), .size = the_host_size, .keys = the_host_keys,
    .choice = the_host_choice, .cuts = {the_host_cuts}, .sanitized = put_when(the_sanitized, `true', `false'),
    .sites = (const LurchHostSite[]){
the_host_sites    },
    .lines = {(const LurchHostLine[]){
the_host_lines    }, the_host_lines_count},
};
')m4_dnl
put_when(the_standalone, `
const int model_sources[] = {the_sources}, model_way_out = the_way_out;

uint64_t model_configuration(const LurchState *head) {
    const STATE = (const State *)head;
    uint64_t hash = 0, regions[] = {the_regions};
    for (size_t at = 0; at < sizeof regions / sizeof *regions; at++)
        hash = lurch_mix(hash + regions[at]);
    return hash;
}

#include "core/core.c"
#include "standalone/main.c"
')m4_dnl
