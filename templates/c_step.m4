m4_divert(-1)
The middle of a checker: its outputs, its guards, and the step that joins them.
generator/emit/refresh.h explains groups, stale bits and direct moves.

TYPE, NUMBER, EXPRESSION.
m4_define(`put_shared', `
__attribute__((pure)) static $1 shared_$2(const STATE) {
    return $3;
}
')

m4_define(`put_stale', `$1state->stale[$2] |= $3;
')
m4_define(`put_touch', `$1touch_$2(state);
')
NUMBER, VARIABLE, BODY.
m4_define(`put_touch_function', `
// What reads $2.
OUTLINE void touch_$1(STATE) {
$3}
')

NAME, COMMENT, whether it can end the path, whether it is small, BODY.
m4_define(`put_procedure', `
// $2
put_when(`$4', `static', `OUTLINE') put_when(`$3', `bool', `void') $1(RUN, STATE) {
$5put_when(`$3', `    return true;
')}
')

m4_define(`put_inline', `put_when(`$1', `INLINE', `put_when(the_tracking, `OUTLINE', `static')')')
m4_define(`put_ready', `state->put_when(the_gating, `ready', `enabled')[$1]')
BIT, GUARD, COMMENT.
m4_define(`put_guard', `    bits |= (uint64_t)($2) << $1; // $3
')
m4_define(`put_tabled_guard', `    // bit $1, $2
')
m4_define(`put_guard_entries', `       $1
')
VARIABLE, its value at the first entry, ENTRIES.
m4_define(`put_guard_table', `    static const uint64_t by_$1[] = {
$3        0
    };
    bits |= LOOK_UP(by_$1, state->$1 - $2);
')
CONDITION, the MASK of the guards that need it.
m4_define(`put_guard_rest', `    bits &= ~(((uint64_t)($1) - 1) & $2);
')
NUMBER, whether it is inlined, WORD, MASK, GUARDS.
m4_define(`put_guard_group', `
put_inline(`$2') void refresh_$1(STATE) {
    uint64_t bits = 0;
$5    put_ready(`$3') = (put_ready(`$3') & ~(uint64_t)$4) | bits;
}
')

CLAIM, whether it is inlined, CONDITION, COMMENT, FAULT.
m4_define(`put_invariant', `
// Invariant, $4
put_inline(`$2') int check_$1(RUN, const STATE) {
    if (__builtin_expect($3, 1))
        return true;
    lurch_fault(run, $5);
    return false;
}
')
m4_define(`put_reachable', `
// Reachable, $4
put_inline(`$2') int check_$1(RUN, const STATE) {
    if (!run->reached[$1] && ($3))
        run->reached[$1] = 1;
    return true;
}
')

m4_define(`put_word', `
    $1,')
NUMBER, whether it is gated.
m4_define(`put_listed_group', `put_when(the_tracking, `    refresh_$1,', `put_when(`$2', `    if (quiet)
    ')    refresh_$1(state);')
')
CLAIM, WORD, MASK.
m4_define(`put_listed_claim', `put_when(the_tracking, `    if (state->stale[$2] & $3)
    ')    sound &= check_$1(run, state);
')

NUMBER, COMMENT, BODY, ENDING.
m4_define(`put_move', `    case $1: // $2
$3$4')
m4_define(`put_refresh', `        refresh_$1(state);
')
m4_define(`put_check', `check_$1(run, state) & ')
m4_define(`put_direct_end', `        return $1true;
')
m4_define(`put_indirect_end', `        break;
')
m4_define(`put_switch_of_moves', `    switch (move) {
$1    default:
        __builtin_unreachable();
    }
    return step_finish(run, state);')
m4_define(`put_part', `
OUTLINE bool moves_$1(RUN, STATE, int move) {
put_switch_of_moves(`$2')
}
')
m4_define(`put_listed_part', `
        moves_$1,')

CLAIM, CONDITION, RESPONSE.
m4_define(`put_holds', `    case $1:
        return m4_ifelse(`$3', `', `$2', `response ? ($3) : ($2)');
')

m4_divert(0)m4_dnl
the_shared`'the_touches
// ---- Outputs. Those that return a bool return false when a fault ends the path.
the_procedures
OUTLINE bool microstep(RUN, STATE) {
the_microstep    return true;
}

INLINE bool is_stable(const STATE) {
    return the_stable;
}

// ---- Guards and claims.
the_groups`'m4_dnl
put_when(the_gating, `
// The moves that wait until every queue is empty.
static const uint64_t gated_moves[MODEL_WORDS] = {the_gated_moves
};
')m4_dnl
put_when(the_tracking, `
static void (*const refreshers[])(State *) = {
the_guard_list};

static const uint64_t guard_groups[STALE_WORDS] = {the_guard_groups
};

static const uint64_t gated_groups[STALE_WORDS] = {the_gated_groups
};
')
INLINE void guards_refresh(STATE) {
    bool quiet UNUSED = the_quiet;
put_when(the_tracking, `m4_dnl
    for (int word = 0; word < STALE_WORDS; word++) {
        uint64_t due = state->stale[word] & guard_groups[word];
        state->stale[word] = quiet ? 0 : due & gated_groups[word];
        for (due ^= state->stale[word]; due; due &= due - 1)
            refreshers[64 * word + __builtin_ctzll(due)](state);
    }
', `the_guard_list')m4_dnl
put_when(the_gating, `m4_dnl
    for (int word = 0; word < MODEL_WORDS; word++)
        state->enabled[word] = state->ready[word] & ~(quiet ? 0 : gated_moves[word]);
')m4_dnl
}

// ---- Steps.

// Runs to a stable state, and evaluates whatever may have changed.
OUTLINE bool step_finish(RUN, STATE) {
    for (int count = 0; !is_stable(state); count++) {
        if (count == run->quick_microsteps) {
            if (!lurch_settle(run, &state->head))
                return false;
            break;
        }
        if (!microstep(run, state))
            return false;
    }
    int sound = true;
the_claim_list    guards_refresh(state);
    return sound;
}
the_parts
INLINE bool model_step(RUN, STATE, int move UNUSED) {
m4_ifelse(the_inlining, `true', `put_switch_of_moves(`the_cases')',
m4_eval(the_moves_count > the_part_size), `1', `m4_dnl
    static bool (*const parts[])(LurchRun *, State *, int) = {the_part_list
    };
    return parts[(unsigned)move / the_part_size](run, state, move);',
`    return moves_0(run, state, move);')
}

#include "lurch_loop.h"

// ---- What the runtime calls.

// Puts the bytes from this offset on as they are before the first step.
INLINE void state_reset(STATE, size_t offset) {
    __builtin_memcpy((char *)state + offset, (const char *)&initial_state + offset,
                     sizeof *state - offset);
    __builtin_memset(state->stale, 0xff, sizeof state->stale);
    state->head.hash = state_hash(state);
}

static bool runtime_start(RUN, LurchState *head) {
    State *state = (State *)head;
    state_reset(state, 0);
the_start    return step_finish(run, state);
}

static void runtime_restore(LurchState *head) {
    state_reset((State *)head, offsetof(State, the_first_step));
    guards_refresh((State *)head);
}

static bool runtime_step(RUN, LurchState *head, int move) {
    return model_step(run, (State *)head, move);
}

static bool runtime_microstep(RUN, LurchState *head) {
    return microstep(run, (State *)head);
}

static bool runtime_stable(const LurchState *head) {
    return is_stable((const State *)head);
}

static bool runtime_finished(const LurchState *head) {
    const STATE = (const State *)head;
    return the_finished;
}

static int64_t runtime_deadline(const LurchState *head) {
    const STATE = (const State *)head;
    return the_deadline;
}

static bool runtime_holds(const LurchState *head, int claim, bool response UNUSED) {
    const STATE = (const State *)head;
    switch (claim) {
the_holds    default:
        return false;
    }
}
