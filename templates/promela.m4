m4_divert(-1)
A model for SPIN. The first argument of each statement is its indentation.

m4_define(`put_note', `// $1: $2
')
m4_define(`put_comment', `$1// $2
')
m4_define(`put_state', `#define $1 $2
')
PREFIX, TYPE, NAME, LENGTH, VALUE.
m4_define(`put_variable', `$1$2 $3`'m4_ifelse(`$4', `0', `', `[$4]')m4_dnl
m4_ifelse(`$5', `0', `', ` = $5');
')

INDENT, NAME, INDEX, VALUE.
m4_define(`put_assign', `$1$2`'m4_ifelse(`$3', `', `', `[$3]') = $4;
')
m4_define(`put_if', `$1if
')
m4_define(`put_branch', `$1:: $2 ->
')
m4_define(`put_empty_branch', `$1:: $2 -> skip;
')
m4_define(`put_fi', `$1fi;
')
m4_define(`put_group', `$1:: if
')
m4_define(`put_else_if', `$1:: else -> if
')
m4_define(`put_do', `$1do ::
')
m4_define(`put_od', `$1od;
')
m4_define(`put_goto', `$1goto done_$2;
')
m4_define(`put_label', `$1done_$2: skip;
')
m4_define(`put_d_step', `$1d_step {
')
m4_define(`put_d_step_branch', `$1:: d_step { $2 ->
')
m4_define(`put_d_step_end', `$1};
')

INDENT, CONDITION, NAME, VALUE, LABEL.
m4_define(`put_offer', `$1:: m4_ifelse(`$2', `1', `', `$2 -> ')$3 = $4;m4_ifelse(`$5', `', `', ` // $5')
')
INDENT, NAME, COUNT.
m4_define(`put_count_up', `$1$2 = 0;
$1do
$1:: break;
$1:: $2 + 1 < ($3) -> $2++;
$1od;
$1skip;
')

INDENT, RULE, COMMENT.
m4_define(`put_fault', `$1assert(!found_$2); // $3
')
m4_define(`put_cut', `$1// the path is cut: $3
')

NAME, COMMENT.
m4_define(`put_listed_obligation', `//   ./pan -a -m1000000 -N $1    $2
')
m4_define(`put_listed_goal', `//   ./pan -m1000000 -N $1    an error shows the way to $2
')

The never claim for an obligation. It guesses the state where the obligation is asked and is never
met afterwards. It then ends at a stop, or accepts each lap of the fairness monitor that comes after
a state where the finding is not ignored.
NAME, COMMENT, ASKED, MET, STOPS, NOT IGNORED, LAPPED.
m4_define(`put_obligation', `
// $2
#define UNMET (!the_ended && !($4))
never $1 {
    do
    :: the_unwatched
    :: UNMET && ($3) && ($5) -> goto stopped
    :: UNMET && ($3) -> goto owed
    od;
owed:
    do
    :: UNMET && ($5) -> goto stopped
    :: UNMET && ($6) -> goto counted
    :: UNMET && !($6)
    od;
counted:
    do
    :: UNMET && ($5) -> goto stopped
    :: UNMET && $7 -> goto accept_lap
    :: UNMET && !$7
    od;
accept_lap:
    if
    :: UNMET && ($5) -> goto stopped
    :: UNMET -> goto owed
    fi;
stopped:
    skip
}
#undef UNMET
')

The claim for an obligation that the observer watches: no fair run breaks it.
NAME, COMMENT, whether the model follows the automaton, WHAT BREAKS IT, LAPPED.
m4_define(`put_formula', `
// $2
put_when(`$3', `// The model follows the automaton of this requirement, and laps only as that accepts.
')m4_dnl
ltl $1 { !($4 && [] <> $5) }
')

NAME, COMMENT.
m4_define(`put_monitor', `bit found_$1 = MONITORS; // $2
')

NAME, COMMENT, CONDITION.
m4_define(`put_goal', `
// $2
never $1 {
    do
    :: $3 -> break
    :: put_when(the_observing, `the_unwatched', `else')
    od
}
')

m4_define(`put_spin', `spin -o2`'put_when(the_unmerged, ` -o3')')
m4_define(`put_cc', `cc -O2 -DNOREDUCE -DVECTORSZ=the_vector_size')

m4_divert(0)m4_dnl
// The chart "the_name" under the_semantics semantics, written by lurch for SPIN.
//
// To look for broken invariants and ranges, deadlocks and other faults:
//   put_spin -a FILE && put_cc -DSAFETY -o pan pan.c
//   ./pan -m1000000
put_when(the_probing, `m4_dnl
// A breadth-first search needs spin -DNO_PROBE, and misses deadlocks that have moves.
', `put_when(the_has_tables, `m4_dnl
// A breadth-first search needs spin -DNO_PROBE.
')')m4_dnl
put_when(the_claiming, `m4_dnl
// For the rest, whose fairness is built in, so that pan needs no -f:
//   put_spin -DCLAIMS -a FILE && put_cc -o pan pan.c
the_claim_list`'')m4_dnl
// If pan says that the search depth is too small, raise -m.
the_notes
the_states
put_when(the_has_tables, `m4_dnl
// A table never changes, so it is kept out of the states, except where pan refuses that.
#ifdef NO_PROBE
#define TABLE
#else
#define TABLE hidden
#endif

')m4_dnl
the_variables`'m4_dnl
put_when(the_started, `', `bit started;
')m4_dnl

// These never change. They put the name of a rule in the message of a failed assertion.
bit found_invariant = 1, found_range = 1, found_deadlock = 1, found_livelock = 1;
bit found_unhandled_error = 1, found_queue_overflow = 1, found_export_bound = 1;
put_when(the_has_monitors, `
// A path goes on after these, so they are kept out of the way of the claims.
#ifdef CLAIMS
#define MONITORS 0
#else
#define MONITORS 1
#endif
the_monitors`'')m4_dnl
put_when(the_probing, `
#if !defined(CLAIMS) && !defined(NO_PROBE)
#define PROBE
the_probe_variables#endif
')m4_dnl

// Each lap is one step, and only the states between steps are stored.
active proctype chart() {
    do :: atomic {
        if
put_when(the_started, `', `m4_dnl
        :: the_ended && !started ->
            started = 1;
            the_ended = 0;
put_when(the_observing, `#ifdef CLAIMS
the_choice#endif
')m4_dnl
the_start`'m4_dnl
')m4_dnl
the_moves`'m4_dnl
put_when(the_probing, `#ifdef PROBE
the_probe#endif
')m4_dnl
        // No move is left. With an else here, pan would not try the moves in random order.
        :: timeout ->
the_stuck`'m4_dnl
            skip;
        fi;
the_ending`'m4_dnl
put_when(the_monitoring, `#ifdef CLAIMS
the_monitor#endif
')m4_dnl
the_clearing`'m4_dnl
    } od
}
put_when(the_claiming, `
#ifdef CLAIMS
the_claims
#endif
')m4_dnl
