m4_divert(-1)
The statements of a model, as C. The first argument of each macro is the indentation.

put_store(STORAGE, NAME, INDEX, VALUE) keeps the hash up to date where the variable is part of it.
m4_define(`put_store', `put_store_$1(`$2', `$3', `$4')')
m4_define(`put_store_plain', `state->$1`'m4_ifelse(`$2', `', `', `[$2]') = $3;')
m4_define(`put_store_real', `put_store_plain(`$1', `$2', `real_canonical($3)')')
m4_define(`put_store_hashed', `m4_ifelse(`$2', `', `SET($1, $3);', `SET_AT($1, $2, $3);')')
m4_define(`put_store_hashed_real',
    `m4_ifelse(`$2', `', `SET_REAL($1, $3);', `SET_REAL_AT($1, $2, $3);')')

INDENT, STORAGE, NAME, and then an INDEX or a LENGTH, and the VALUE.
m4_define(`put_assign', `$1put_store(`$2', `$3', `$4', `$5')
')
m4_define(`put_fill', `$1for (int each = 0; each < $4; each++)
$1    put_store(`$2', `$3', `each', `$5')
')

INDENT, NAME.
m4_define(`put_clear', `$1__builtin_memset(state->$2, 0, sizeof state->$2);
')

m4_define(`put_comment', `$1// $2
')

m4_define(`put_remark_if_any', `m4_ifelse(`$1', `', `', ` // $1')')

m4_define(`put_if', `$1if ($2) {
')
m4_define(`put_else_if', `$1} else if ($2) {
')
m4_define(`put_else', `$1} else {
')
m4_define(`put_end', `$1}
')

m4_define(`put_switch', `$1switch ($2) {
')
m4_define(`put_case', `$1case $2:
')
m4_define(`put_case_end', `$1    break;
')
m4_define(`put_default', `$1default:
')

INDENT, the count of COLUMNS, ROWS, the VALUE that picks one, and its LOWEST. put_end closes it.
m4_define(`put_rows', `$1{
$1    static const int rows[][$2] = {
$3$1    };
$1    const int *row = rows[($4) - $5];
')
INDENT, VALUE, the LOWEST value, CELLS, COMMENT.
m4_define(`put_row', `$1        [$2 - $3] = {$4},put_remark_if_any(`$5')
')

m4_define(`put_loop', `$1for (;;) {
')
m4_define(`put_leave', `$1goto end_$2;
')
m4_define(`put_label', `$1end_$2:;
')

INDENT, NAME, whether it can end the path.
m4_define(`put_call', `put_when(`$3', `$1if (!$2(run, state))
$1    return false;', `$1$2(run, state);')
')

INDENT, STORAGE, NAME, CHOICE, COUNT.
m4_define(`put_choose', `$1put_store(`$2', `$3', `', `lurch_choose(run, $4, $5)')
')
m4_define(`put_options', `$1{
$1    int options[$2], count = 0;
')
m4_define(`put_option', `$1    OFFER($2, $3);
')
m4_define(`put_choose_option', `$1    put_store(`$2', `$3', `',
    `count ? lurch_choose_among(run, $4, options, count) : $5')
$1}
')

INDENT, FAULT, whether it ends the path, COMMENT.
m4_define(`put_fault', `$1lurch_fault(run, $2); // $4
put_when(`$3', `$1return false;
')')

m4_define(`put_entered', `$1run->entered[$2] = 1;put_remark_if_any(`$3')
')
m4_define(`put_fired', `$1lurch_fired(run, $2);put_remark_if_any(`$3')
')
m4_define(`put_host', `$1run->acted = true;
')
m4_define(`put_self_send', `$1run->self_sent = true;
')
m4_define(`put_took', `$1lurch_note(run, LURCH_TOOK, $2);
')
m4_define(`put_dropped', `$1lurch_note(run, LURCH_DROPPED, 0);
')
m4_define(`put_competed', `$1lurch_note(run, LURCH_COMPETED, 0);
')

m4_divert(0)m4_dnl
