m4_divert(-1)
The lanes of a checker, which follow its scalar code. runtime/lurch_lanes.h is their contract.

INDENT, the NUMBER of a wire, and what it carries.
m4_define(`put_lanes_wire', `$1LurchPlane w$2 = $3;
')
m4_define(`put_lanes_load', `put_lanes_wire(`$1', `$2', `PLANE($3)')')
m4_define(`put_lanes_coin', `put_lanes_wire(`$1', `$2', `LURCH_COIN(batch->random)')')
m4_define(`put_lanes_work', `$1batch->work += $2;
')

INDENT, some LANES, and the line's own arguments.
m4_define(`put_lanes_store', `$1PLANE($3) = $2;
')
m4_define(`put_lanes_count', `$1batch->transitions += $3 * LURCH_COUNT($2);
')
m4_define(`put_lanes_pause', `$1PAUSE;
')
m4_define(`put_lanes_if', `$1if (LURCH_ANY($2)) {
')
m4_define(`put_lanes_loop', `$1for (;;) {
')
m4_define(`put_lanes_break', `$1if (!LURCH_ANY($2))
$1    break;
')
m4_define(`put_lanes_end', `$1}
')
m4_define(`put_lanes_watch', `$1if (__builtin_expect(PLANE(WATCHED + $3)[0], 0)) {
')
m4_define(`put_lanes_taken', `$1    PLANE(TAKEN + $3) |= $2;
')
m4_define(`put_lanes_call', `$1if (LURCH_ANY($2))
$1    $3(batch);
')
m4_define(`put_lanes_pick', `$1lurch_lanes_pick(batch, $3, false);
')
m4_define(`put_lanes_pick_or_pass', `$1lurch_lanes_pick(batch, $3, true);
')
m4_define(`put_lanes_draw', `$1lurch_lanes_draw(batch, $3);
')
m4_define(`put_lanes_note', `$1NOTE($2, $3);
')
m4_define(`put_lanes_comment', `$1// $3
')

NAME, COMMENT, BODY.
m4_define(`put_lanes_function', `
// $2
UNUSED LURCH_GATES static void $1(LurchBatch *batch UNUSED) {
$3}
')
m4_define(`put_lanes_part', `    lanes_sweep_$1(batch);
')
m4_define(`put_lanes_constant', `    $1 = $2,
')
NAME, WIDTH, LENGTH, FULL LENGTH, whether it is signed, INITIAL, and whether it is real, is stable
and is an array.
m4_define(`put_lanes_variable', `    {AT_$1, $2, $3, $4, $5, $6, $7, put_when(`$8',
    `offsetof(State, $1), sizeof ((State *)0)->$1`'put_when(`$9', `[0]')', `0, 0')},
')
m4_define(`put_lanes_witness', `    {$1, $2},
')
m4_define(`put_lanes_move', `    {$1, $2},
')
m4_define(`put_lanes_table', `m4_ifelse(the_$2_count, `0', `', `
static const $1 lanes_$2[] = {
the_$2};
')')
m4_define(`put_lanes_table_field', `m4_ifelse(the_$1_count, `0', `',
    `    .$1 = {lanes_$1, the_$1_count},
')')

m4_divert(0)m4_dnl

// ---- Lanes: the same model, with one bit of each of many walks in a vector.

#include "lurch_lanes.h"

#define PLANE(number) batch->planes[number]
#define PAUSE __asm__ volatile("" ::: "memory") // so that no plane lingers in a register
#define NOTE(lanes, ...) \
    if (__builtin_expect(batch->recorder != NULL, 0)) { \
        PLANE(LURCH_PLANE_CHOOSERS) = (lanes); \
        lurch_lanes_note(batch, __VA_ARGS__); \
    }

// The first plane of each thing.
enum {
the_constants};
the_functions`'m4_ifelse(the_parts_count, `1', `', `
static void lanes_sweep(LurchBatch *batch) {
the_parts}
')m4_dnl
put_lanes_table(`LurchLaneMove', `moves')m4_dnl
put_lanes_table(`LurchLaneVariable', `variables')m4_dnl
put_lanes_table(`LurchWitness', `witnesses')
static const LurchLanes lanes_code = {
    .start = lanes_start,
    .microstep = lanes_microstep,
    .sweep = m4_ifelse(the_parts_count, `1', `lanes_sweep_0', `lanes_sweep'),
    .may_rest = lanes_may_rest,
    .planes = the_planes,
    .groups = the_groups,
    .first_turn = TURNS,
    .first_watched = WATCHED,
    .first_step = STEPS,
    .first_taken = TAKEN,
    .first_fault = FAULTS,
    .each_step_fires = put_when(the_sure_firing, `true', `false'),
put_lanes_table_field(`moves')m4_dnl
put_lanes_table_field(`variables')m4_dnl
put_lanes_table_field(`witnesses')m4_dnl
};
