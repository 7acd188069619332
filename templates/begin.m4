m4_divert(-1)
Read first by every back end. generator/emit/m4.h says what may reach a template.
A template cannot hold an at sign, which starts an encoded byte. Nor can it hold a backquote or an
apostrophe, even in a comment such as this, except as a quote of m4.

m4_changecom()

put_when(FLAG, TEXT, OTHER) gives TEXT if FLAG is true, and OTHER if not.
m4_define(`put_when', `m4_ifelse($1, `true', `$2', `$3')`'')

m4_divert(0)m4_dnl
