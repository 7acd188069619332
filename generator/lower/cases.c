#include "lower/cases.h"

#include "data/evaluate.h"
#include "data/field.h"

bool cases_lower(Scope *scope, Value value, CaseLowering *lower_case, void *context) {
    Constants constants;
    Expr *which;
    if (!value_enumerate(value, &constants, &which))
        return false;
    Stmt *cases = stmt_switch(which);
    EACH (constant, constants) {
        Code code = {0};
        Scope branch = scope_branch(scope, &code, expr_integer(1));
        lower_case(&branch, constant.kind <= CONSTANT_NULL ? NULL : constant_to_string(constant),
                   context);
        stmt_add_case(cases, constant_at, code);
    }
    code_close(scope->code, cases);
    return true;
}

Value attribute_evaluate(Scope *scope, Node *attribute) {
    if (!attribute)
        return value_undefined();
    Value value = value_pin(scope->code, evaluate(scope, attribute));
    fields_note_other_use(value, attribute->at);
    return value;
}
