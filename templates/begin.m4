m4_divert(-1)
Read first by every back end. generator/emit/m4.h says what may reach a template.
The at sign cannot stand in one, nor either of the two quotes except as a quote.

m4_changecom()

put_when(FLAG, TEXT, OTHER) gives TEXT if FLAG is true, and OTHER if not.
m4_define(`put_when', `m4_ifelse($1, `true', `$2', `$3')`'')

m4_divert(0)m4_dnl
