m4_dnl Read last by every back end. It writes an encoded zero byte, which no other text can hold.
m4_dnl So the generator knows that the output is whole, and that the program was really m4.
@0`'m4_eval(0)
