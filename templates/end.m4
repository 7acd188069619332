m4_dnl Read last by every back end. This byte shows that the output is whole.
@0`'m4_eval(0)
