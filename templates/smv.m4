m4_divert(-1)
A model for NuSMV.

m4_define(`put_note', `-- $1: $2
')
m4_define(`put_define', `    $1 := $2;
')
m4_define(`put_variable', `    $1 : $2;
')
m4_define(`put_value', `        , $1`'m4_ifelse(`$2', `', `', ` -- $2')
')
m4_define(`put_arm', `        $1 : $2;
')
NAME, FIRST VALUE, ARMS.
m4_define(`put_assignment', `    init($1) := $2;
    next($1) := case
$3    esac;
')
NAME, ARMS.
m4_define(`put_flag_assignment', `put_assignment(`$1', `FALSE', `$2`'put_arm(`TRUE', `FALSE')')')
A word has more values than the choice that it stands for: LOW, NAME, HIGH.
m4_define(`put_bounds', `TRANS $1 <= $2 & $2 <= $3
')
MOVE, CONDITION, COMMENT.
m4_define(`put_guard', `-- $3
TRANS move = $1 -> running & put_when(the_observed, `!observing & ')$2
')

NAME, COMMENT, CONDITION.
m4_define(`put_invariant', `-- $2
INVARSPEC NAME $1 := stable -> $3
')
m4_define(`put_reachable', `-- $2
CTLSPEC NAME $1 := EF (stable & $3)
')
NAME, COMMENT, FLAG.
m4_define(`put_monitor', `-- $2
INVARSPEC NAME $1 := !$3
')

Under fairness constraints CTL speaks only of fair runs. Those that watch nothing are all fair, so
the specifications that need every run are about those.
m4_define(`put_unwatched', `put_when(the_observed, `!watches & ')')

A run that a fault ends might have recovered, for all that is known.
NAME, COMMENT, EXCUSED, CONDITION.
m4_define(`put_recoverable', `-- $2
CTLSPEC NAME $1 := AG (put_unwatched()running & !$3
    -> EF (faulted | stable & (!running | $4))put_when(the_settles, ` | EF EG settling'))
')
RULE, FAULTS.
m4_define(`put_fault_spec', `INVARSPEC NAME no_$1 := !(fault in {$2})
')

Weak fairness for one actor: ABLE, MOVES, NAME.
m4_define(`put_actor', `
     & G F (running & (!$1`'m4_ifelse(`$2', `', `', ` | move in {$2}'))) -- $3`'')
An obligation. The first line says that no run stops before it is met, and the rest that every
fair run meets it.
NAME, COMMENT, ASKED, MET, STOPS, NOT IGNORED.
m4_define(`put_obligation', `-- $2
LTLSPEC NAME $1 :=
    G (running & $3 -> !(!(running & $4) U (running & !$4 & $5 & $6)))
    & (G F (running & $6) & G F (move != idle) & G F the_fires`'the_fairness
     -> G (running & $3 -> F (running & $4)))
')

The duties of a run that the observer watches: NAME, DONE, and for strong fairness ABLE and a NUMBER.
m4_define(`put_justice', `JUSTICE !watches | running & $2 -- $1
')
With COMPASSION, NuSMV 2.7 calls false formulas true on these models. So a run may instead retire
the actor, which says that it will never be able again.
m4_define(`put_compassion', `VAR retired_$4 : boolean; -- $1
INIT !retired_$4
TRANS next(retired_$4) -> watches
TRANS retired_$4 -> next(retired_$4) & !(running & $3)
JUSTICE !watches | retired_$4 | running & $2
')
NAME, COMMENT, whether the model follows the automaton, WHAT BREAKS IT.
m4_define(`put_formula', `-- $2
put_when(`$3', `-- The model follows the automaton of this requirement, and a fair run is one that it accepts.
')m4_dnl
LTLSPEC NAME $1 := !$4
')

The ways in which a state can lead to a change, and so be no deadlock.
m4_define(`put_may_act', `
    | EF $1`'')
m4_define(`put_may_flip', `
    | ($1 & EF (stable & !$1)) | (!$1 & EF (stable & $1))')
NAME, BIT.
m4_define(`put_may_flip_word_bit', `put_may_flip(`bool($1[$2:$2])')')
NAME, OFFSET, BIT.
m4_define(`put_may_flip_bit', `put_may_flip(`(m4_ifelse(`$2', `0', `$1', `($1 + $2)') / $3 mod 2 = 1)')')

m4_divert(0)m4_dnl
-- The chart "the_name" under the_semantics semantics, written by lurch for NuSMV.
--
--   NuSMV -dynamic FILE
--
-- Every specification is true if the chart is sound. Fairness is written into those that need it.
the_notes
MODULE main

IVAR
    move : { idle
the_moves    };
the_inputs
VAR
the_variables`'m4_dnl
put_when(the_started, `', `    started : boolean;
')m4_dnl
put_when(the_unhandling, `    unhandled_error : boolean;
')m4_dnl
the_flags`'m4_dnl
put_when(the_observed, `    observed : boolean;
')m4_dnl
put_when(the_faulting, `    fault : { none
the_faults    };
')m4_dnl

DEFINE
the_states
    -- A step is one move, and then microsteps until the state is stable. A fault ends the path.
put_when(the_started, `', `    starting := !started;
')m4_dnl
    faulted := put_when(the_faulting, `fault != none', `FALSE');
    settled := put_when(the_started, `', `started & ')the_stable;
put_when(the_settles, `    settling := !faulted & put_when(the_started, `', `started & ')!settled;
')m4_dnl
    stable := !faulted & settled;
    running := stable & the_invariants;
put_when(the_observed, `m4_dnl
    -- A run may choose a requirement to watch. It then takes one more transition after each step.
    watches := the_watches;
    observing := running & watches & (!observed | the_halted);
')m4_dnl
put_when(the_may_stick, `    can_move := the_can_move;
    must_move := the_must_move;
')m4_dnl

the_definitions
the_input_bounds`'the_guards
ASSIGN
the_assignments`'m4_dnl
put_when(the_started, `', `    init(started) := FALSE;
    next(started) := TRUE;
')m4_dnl
put_when(the_unhandling, `put_flag_assignment(`unhandled_error', `the_unhandled_arms')')m4_dnl
the_flag_assignments`'m4_dnl
put_when(the_observed, `    init(observed) := FALSE;
    next(observed) := observing;
')m4_dnl
put_when(the_faulting, `    init(fault) := none;
    next(fault) := case
the_fault_arms        TRUE : fault;
    esac;
')m4_dnl

put_when(the_observed, `the_duties
')m4_dnl
put_when(the_may_stick, `INVARSPEC NAME no_deadlock := running & must_move -> can_move
')m4_dnl
put_when(the_unhandling, `INVARSPEC NAME no_unhandled_error := !unhandled_error
')m4_dnl
the_specs`'m4_dnl
put_when(the_settles, `CTLSPEC NAME no_eventless_livelock := AG EF (!settling | the_livelock_ignored`'put_when(the_observed, ` | watches'))
')m4_dnl
put_when(the_may_idle, `-- Where moves are left, one of them leads to a change or a fault.
CTLSPEC NAME no_idle_deadlock := AG (put_unwatched()running & must_move -> EF faulted`'m4_dnl
put_when(the_settles, ` | EF EG settling')the_changes)
')m4_dnl
