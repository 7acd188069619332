/* The way to GNU m4. A back end describes its output as macro calls, which templates lay out.
 *
 * Every macro's name starts with `put_` (a template defines it) or `the_` (a back end does). Text
 * from the user reaches m4 only through m4_encode, and so can neither name a macro nor end a quote.
 */
#ifndef EMIT_M4_H
#define EMIT_M4_H

#include "base/diagnostic.h"

#include <stdint.h>

/* The one escaper. It leaves letters, digits, space and .-/:<>=+ and makes each other byte @XX. */
const char *m4_encode(const char *user_text);

/* Appends a call. Each letter of `types` is one argument: `d` an int, `l` an int64_t, `b` a bool,
 * `t` the user's text, and `c` code of our own making, in which the user's text is encoded. */
void m4_call(Text *calls, const char *macro, const char *types, ...);
/* Appends the definition of `the_NAME`, whose body is calls or code. */
void m4_define(Text *input, const char *name, const char *body);
/* The same for long code with no calls in it, which m4 then need not search for any. */
void m4_define_code(Text *input, const char *name, const char *code);
void m4_define_calls(Text *input, const char *name, const Text *calls);
void m4_define_number(Text *input, const char *name, int64_t number);
/* For put_when. */
void m4_define_flag(Text *input, const char *name, bool flag);
/* Defines `the_NAME_count` as well. */
void m4_define_table(Text *input, const char *name, const Text *rows, int count);

/* Arguments that the templates of every target language take. The first is the white space for a
 * depth of nesting. The second is "line 12: TEXT", cut to fit, and is not yet encoded. */
const char *indentation(int depth);
const char *comment_make(Location at, const char *text);

/* Appends an encoded byte to the output as the target language spells it. */
typedef void ByteSpeller(Text *output, unsigned char byte);

/* Runs $M4 on `input`, and then on each of the `templates` in `folder`. Exits 3 if that fails. */
Text m4_run(const Text *input, const char *folder, Names templates, ByteSpeller *spell);

#endif
