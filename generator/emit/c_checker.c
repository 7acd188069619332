#include "emit/c_checker.h"

#include "emit/c_expr.h"
#include "emit/c_state.h"
#include "emit/c_step.h"
#include "emit/c_tables.h"
#include "emit/m4.h"

CSource c_checker_emit(const Model *model, const char *templates) {
    Identifiers names = identifiers_make(model);
    Text input = {0};
    c_tables_define(&input, model, c_state_define(&input, model, &names));
    int64_t weight = c_step_define(&input, model, &names);
    Names parts = string_words("c_code c_state c_step c_tables");
    return (CSource){m4_run(&input, templates, parts, c_byte_spell), weight, false};
}
