m4_divert(-1)
The statements of a model, as C. Unless it says otherwise, a macro first takes the indentation.

GNU m4 reads quoted text at once, but other text a word or a space at a time, which is several times
slower. So here and in the other two templates for C, a macro that is called often quotes its output
a second time. An argument that stands in those quotes is plain code, and cannot hold a call.

Parts of lines, which take no indentation.
m4_define(`put_brace', `m4_ifelse(`$1', `true', ` {')')
m4_define(`put_remark_if_any', `m4_ifelse(`$1', `', `', `` // $1'')')
m4_define(`put_length_if_any', `m4_ifelse(`$1', `0', `', `[$1]')')
m4_define(`put_spaced', `m4_ifelse(`$1', `', `', ` $1')')

m4_define(`put_statement', ``$1$2;
'')
m4_define(`put_comment', ``$1// $2
'')

TYPE, NAME, LENGTH.
m4_define(`put_local', ``$1$2 $3'put_length_if_any(`$4');
')
A TYPE if it declares a local, the TARGET, and the VALUE.
m4_define(`put_assign', ``$1'm4_ifelse(`$2', `', `', `$2 ')`$3 = $4;
'')
m4_define(`put_assign_real', ``$1$3 = canonical($4);
'')
A store that also updates the hash: the SUFFIX for a real, NAME, any INDEX, and VALUE.
m4_define(`put_set', ``$1SET$2($3, $4);
'')
m4_define(`put_set_at', ``$1SET$2_AT($3, $4, $5);
'')
m4_define(`put_discard', ``$1(void)($2);
'')
m4_define(`put_clear', ``$1__builtin_memset($2, 0, sizeof $2);
'')
m4_define(`put_for_each', ``$1for (int each = 0; each < $2; each++)
'')

These next take whether their body has braces, which put_end closes.
m4_define(`put_if', ``$1if ($3)'put_brace(`$2')
')
m4_define(`put_else_if', ``$1'put_when(`$2', `} ')`else if ($3)'put_brace(`$2')
')
m4_define(`put_else', ``$1'put_when(`$2', `} else {', `else')
')
m4_define(`put_while', ``$1while ($3)'put_brace(`$2')
')
m4_define(`put_for', `$1for ($3;put_spaced(`$4');put_spaced(`$5'))put_brace(`$2')
')
m4_define(`put_case', ``$1case $3:'put_brace(`$2')
')
m4_define(`put_default', `$1default:put_brace(`$2')
')
m4_define(`put_end', ``$1}
'')

m4_define(`put_switch', ``$1switch ($2) {
'')
m4_define(`put_case_end', ``$1    break;
'')
m4_define(`put_goto', ``$1goto done_$2;
'')
m4_define(`put_label', ``$1done_$2:;
'')

The constants of the cases that share a body: how many COLUMNS, the ROWS, the VALUE that the switch
tests, and the LOWEST of the cases.
m4_define(`put_rows', `$1    static const int rows[][$2] = {
$3$1    };
$1    const int *row = rows[($4) - $5];
')
The VALUE of a case, the LOWEST, and its CELLS.
m4_define(`put_row', ``$1        [$2 - $3] = {$4},
'')

NAME, and whether it can end the path.
m4_define(`put_call', `m4_ifelse(`$3', `true', ``$1if (!$2(run, state))
$1    return false;'', ``$1$2(run, state);'')
')

The OPERANDS of a call of the C of the host, and a COMMENT.
m4_define(`put_host_call', ``$1if (!HOST_CALL($2)) // $3
$1    return false;
'')

A choice among the values whose conditions hold: put_options, a put_option for each, a store of
the choice, and put_end.
m4_define(`put_options', `$1{
$1    int options[$2], count = 0;
')
m4_define(`put_option', ``$1    OFFER($2, $3);
'')

FAULT, COMMENT. The path goes on after the first, and ends with the second.
m4_define(`put_fault', ``$1lurch_fault(run, $2); // $3
'')
m4_define(`put_lap', ``$1if (TOO_MANY_LAPS)
$1    return FAIL($2);
'')
m4_define(`put_fail', ``$1return FAIL($2); // $3
'')

The marks. put_enter also makes the state active, and takes its VARIABLE and its bare NAME.
m4_define(`put_enter', ``$1ENTER($2, $3);
'')
m4_define(`put_entered', ``$1run->entered[$2] = 1;
'')
m4_define(`put_fired', ``$1lurch_fired(run, $2);'put_remark_if_any(`$3')
')
m4_define(`put_host', ``$1run->acted = true;
'')
m4_define(`put_self_send', ``$1run->self_sent = true;
'')
m4_define(`put_took', ``$1lurch_note(run, LURCH_TOOK, $2);
'')
m4_define(`put_dropped', ``$1lurch_note(run, LURCH_DROPPED, 0);
'')
m4_define(`put_told', ``$1lurch_note(run, LURCH_TOLD, $2); // $3
'')
m4_define(`put_told_value', ``$1lurch_note(run, LURCH_VALUE, ((union { double real; int64_t bits; }){$2}).bits);
'')
m4_define(`put_reached', ``$1run->reached[$2] = 1;
'')
m4_define(`put_moment', ``$1lurch_log_add(run, LURCH_MOMENT + $2, $3);
'')
m4_define(`put_served', ``$1lurch_log_add(run, LURCH_SERVED, $2);
'')
m4_define(`put_competed', ``$1lurch_note(run, LURCH_COMPETED, 0);
'')

m4_divert(0)m4_dnl
