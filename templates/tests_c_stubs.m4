m4_divert(-1)
The stubs of the C driver.

NUMBER, TYPE.
m4_define(`put_parameter', `m4_ifelse(`$1', `1', `', `, ')$2a$1`'')
NUMBER, and whether it is a string.
m4_define(`put_passed', `m4_ifelse(`$1', `1', `', `, ')put_when(`$2', `{a$1, 0}', `{0, (double)a$1}')')

m4_define(`put_result', `m4_ifelse(`$1', `long long ', `(long long)')')

NAME, the TYPE of its result, the COUNT of its parameters, those, and their VALUES.
m4_define(`put_stub', `
STUB $2$1(m4_ifelse(`$3', `0', `void', `$4')) {
m4_ifelse(`$3', `0', `', `    const TestValue arguments[] = {$5};
')    return put_result(`$2')test_call("$1", $3, m4_ifelse(`$3', `0', `0', `arguments')).m4_dnl
m4_ifelse(`$2', `const char *', `text', `number');
}
')

m4_divert(0)m4_dnl
/* Written by lurch tests. A stub for each function of the host that the chart calls.
 *
 * The types are those that the values in the tests need. If a function has others, such as float,
 * define it yourself in the same way. Your definition then takes the place of the weak one here.
 * To link the real functions instead, compile driver.c with TEST_REAL_HOST defined. */
#include "driver.h"

#define STUB __attribute__((weak))

STUB long lurch_any(long low, long high) {
    return test_any(low, high);
}
the_stubs`'m4_dnl
