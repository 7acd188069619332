m4_divert(-1)
The end of a checker: the tables of runtime/lurch.h, with each row in the order of its fields.

put_table(TYPE, NAME) defines the table if it has rows, and put_table_field(NAME) refers to it.
m4_define(`put_table', `m4_ifelse(the_$2_count, `0', `', `
static $1 model_$2[] = {
the_$2};
')')
m4_define(`put_table_field', `m4_ifelse(the_$1_count, `0', `', `    .$1 = {model_$1, the_$1_count},
')')

m4_define(`put_string', `    $1,
')
m4_define(`put_remark', `    {$1, $2},
')
m4_define(`put_variable', `    {"$1", offsetof(State, $2), $3, $4, $5, $6},
')
m4_define(`put_move_row', `    {LURCH_MOVE_$1, $2, $3, $4, $5, $6, $7},
')
m4_define(`put_choice', `    {LURCH_CHOICE_$1, $2, $3, $4, $5,
     m4_ifelse(`$6', `', `NULL', `(const char *const[]){$6NULL}'), $7, $8},
')
m4_define(`put_fault_row', `    {LURCH_$1, $2, $3, $4, $5, $6, $7},
')
m4_define(`put_state', `    {$1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12},
')
m4_define(`put_numbers', `    $1-1,
')
m4_define(`put_rival', `{$1, $2, $3}, ')
m4_define(`put_rivals', `    $1{-1, false, false},
')
m4_define(`put_transition', `    {$1, $2, model_numbers + $3, $4, $5, $6, $7, $8, model_rivals + $9, $10},
')
m4_define(`put_event', `    {$1, $2, $3},
')
m4_define(`put_watch', `    {$1, $2, $3, $4, $5, $6},
')
m4_define(`put_claim', `    {LURCH_CLAIM_$1, $2, $3},
')
m4_define(`put_ignore', `    {$1, $2, $3, model_numbers + $4, $5},
')

m4_divert(0)m4_dnl

// ---- The chart, for reports.
put_table(`const int', `numbers')m4_dnl
put_table(`const LurchRival', `rivals')m4_dnl
put_table(`const LurchVariable', `variables')m4_dnl
put_table(`const char *const', `machines')m4_dnl
put_table(`const LurchMove', `moves')m4_dnl
put_table(`const LurchChoice', `choices')m4_dnl
put_table(`const LurchFault', `faults')m4_dnl
put_table(`const LurchChartState', `states')m4_dnl
put_table(`const LurchTransition', `transitions')m4_dnl
put_table(`const LurchEvent', `events')m4_dnl
put_table(`const LurchWatch', `watches')m4_dnl
put_table(`const char *const', `atoms')m4_dnl
put_table(`const LurchClaim', `claims')m4_dnl
put_table(`const LurchIgnore', `ignores')m4_dnl
put_table(`const char *const', `inputs')m4_dnl
put_table(`const LurchRemark', `guessed')m4_dnl
put_table(`const LurchRemark', `skipped')m4_dnl
put_table(`const char *const', `assumptions')m4_dnl

static const LurchLanePlan model_lanes;

static const LurchModel model = {
    .name = "the_name",
    .semantics = "the_semantics",
    .version = "the_version",
    .at = the_place,
    .layout = {
        .hidden = offsetof(State, the_first_hidden),
        .visible = offsetof(State, the_first_visible),
        .unobserved = offsetof(State, the_first_unobserved),
        .step = offsetof(State, the_first_step),
        .scratch = offsetof(State, the_first_scratch),
        .enabled = offsetof(State, enabled),
        .size = sizeof(State),
    },
    .time_scale = the_time_scale,
    .doubtful = the_doubtful,
    .sampled = the_sampled,
    .fickle = the_fickle,
    .step_cost = the_step_cost,
    .start = runtime_start,
    .step = runtime_step,
    .microstep = runtime_microstep,
    .stable = runtime_stable,
    .restore = runtime_restore,
    .finished = runtime_finished,
    .deadline = runtime_deadline,
    .holds = runtime_holds,
    .walk = model_walk,
    .lanes = &model_lanes,
put_table_field(`variables')m4_dnl
put_table_field(`machines')m4_dnl
put_table_field(`moves')m4_dnl
put_table_field(`choices')m4_dnl
put_table_field(`faults')m4_dnl
put_table_field(`states')m4_dnl
put_table_field(`transitions')m4_dnl
put_table_field(`events')m4_dnl
put_table_field(`watches')m4_dnl
put_table_field(`atoms')m4_dnl
put_table_field(`claims')m4_dnl
put_table_field(`ignores')m4_dnl
put_table_field(`inputs')m4_dnl
put_table_field(`guessed')m4_dnl
put_table_field(`skipped')m4_dnl
put_table_field(`assumptions')m4_dnl
};

int main(int argc, char **argv) {
    return lurch_main(&model, argc, argv);
}
