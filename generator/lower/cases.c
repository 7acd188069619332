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
        Scope branch = scope_case(scope, cases, constant_at);
        lower_case(&branch, constant.kind <= CONSTANT_NULL ? NULL : constant_to_string(constant),
                   context);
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
