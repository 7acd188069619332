#include "data/nonstandard.h"

#include "data/pass.h"

void nonstandard_warn(const Scope *scope, Location at, const char *message, const char *hint) {
    if (pass.settings->standard)
        pass_warn((Fault){.rule = LURCH_NONSTANDARD,
                          .at = at,
                          .message = message,
                          .hint = hint,
                          .state = scope->state});
}
