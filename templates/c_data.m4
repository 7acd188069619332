m4_divert(-1)
The data of a checker: the fields of its State, its constants, its hash, and its tables.

The heading of each section of the State.
m4_define(`put_hidden', `    // History, queues and timers.
')
m4_define(`put_visible', `    // The active states, and the data that a verdict can depend on.
')
m4_define(`put_unobserved', `    // The other data.
')
m4_define(`put_step', `    // What lives from one microstep to the next.
')
m4_define(`put_scratch', `    // Temporaries that pass from one function to another.
')
The ALIGNMENT or 0, TYPE, NAME, LENGTH, and its VALUES.
m4_define(`put_field', ``    'm4_ifelse(`$1', `0', `', `_Alignas($1) ')`$2 $3'put_length_if_any(`$4');m4_dnl
put_remark_if_any(`$5')
')

m4_define(`put_enum', ``enum {$1 };
'')
m4_define(`put_chart_file', `static const char chart_file[] = $1;
')
TYPE, NAME, and then the LENGTH or the ITEMS.
m4_define(`put_array_declaration', ``static const $1 $2[$3];
'')
m4_define(`put_array', ``static const $1 $2[] UNUSED = {$3};
'')

A scalar has its key as a literal, since gcc folds a read of a table by a search from its start.
m4_define(`put_scalar_key', ``#define KEY_$1 $2
'')
m4_define(`put_array_keys', ``#define KEYS_$1 (keys + $2)
'')
TYPE, the FIRST field, the COUNT of values, and the place of their first KEY.
m4_define(`put_hash_run', `    HASH($1, m4_ifelse(`$1', `double', `real_code', `(uint64_t)'), $2, $3, $4);
')

A table of the LurchModel: its NAME, the TYPE of a row, the ROWS and their COUNT.
m4_define(`put_table', `    .$1 = {(const $2[]){
$3    }, $4},
')
NAME, STRINGS, COUNT.
m4_define(`put_strings', ``    .$1 = {(const char *const[]){$2}, $3},
'')

m4_define(`put_counts', `    .states.count = $1, .transitions.count = $2, .claims.count = $3,
')
m4_define(`put_clock', `    .clock = &(const LurchClock){$1, $2, $3, $4, $5, $6},
')
ACTORS, COUNT.
m4_define(`put_actors', ``    .actors = {(const LurchActor[]){$1}, $2},
'')

Each row has its values in the order of the fields in runtime/lurch.h or lurch_library.h.
m4_define(`put_remark', ``        {$1, $2},
'')
m4_define(`put_footprint', ``        {$1, $2},
'')
m4_define(`put_variable', ``        {"$1", offsetof(State, $2), $3, LURCH_$4},
'')
m4_define(`put_move_row', ``        {LURCH_MOVE_$1, $2, $3, $4, $5, $6, $7, $8},
'')
m4_define(`put_choice', `        {LURCH_CHOICE_$1, $2, $3, $4, $5, m4_dnl
m4_ifelse(`$6', `', `NULL', `(const char *const[]){$6NULL}'), $7, $8},
')
m4_define(`put_fault_row', ``        {LURCH_$1, $2, $3, $4, $5, $6, $7, $8},
'')
m4_define(`put_state', ``        {$1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14},
'')
m4_define(`put_transition', ``        {$1, $2, $3, lists_of_states + $4, $5, $6, $7, $8, $9, $10, 'm4_dnl
`lists_of_competitors + $11},
'')
m4_define(`put_event', ``        {$1, $2, $3, $4},
'')
m4_define(`put_watch', ``        {$1, $2, $3, $4, $5, $6},
'')
m4_define(`put_claim', ``        {LURCH_CLAIM_$1, $2, $3, $4, $5, $6, $7},
'')
m4_define(`put_ignore', `        {$1, $2, $3, $4},
')
m4_define(`put_telling', ``        {$1, $2, $3},
'')
m4_define(`put_host_site', ``        {$1, $2, $3, $4},
'')
m4_define(`put_host_line', ``        {$1, {$2, $3}},
'')
m4_define(`put_obligation', `        {$1, $2, $3, $4, $5, $6, $7, (const int[]){$8},
         {(const LurchEdge[]){$9}, $10}},
')

m4_divert(0)m4_dnl
