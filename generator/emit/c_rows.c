/* Each case's body is written out as a text, its *shape*, with a hole for each constant that is
 * stored, compared with or marked. Cases with the same shape form a family. The body of the first
 * then serves them all, once each hole whose constant varies reads a column of the table. */
#include "emit/c_rows.h"

#include "emit/c_structure.h"

#include <inttypes.h>

/* A table pays for this many cases, if it has no more than this many rows for each. */
enum { LEAST_CASES = 4, ROWS_FOR_A_CASE = 8 };

typedef struct {
    Expr *constant;           /* a node that nothing else holds, so it can be overwritten */
    const Variable *variable; /* that it is stored in or compared with, or NULL */
    const Names *numbered;    /* for a mark: the names of the states, or of the transitions */
} Hole;

typedef struct {
    const CExpressions *expressions;
    const Case *original;
    Text shape;
    LIST(Hole) holes;
} Pattern;

typedef LIST(Pattern *) Patterns;

static Variable row_variable = {
    .name = "row", .role = ROLE_TABLE, .low = -INT32_MAX, .high = INT32_MAX, .number = NONE};

static Expr *hole_add(Pattern *pattern, int64_t value, const Variable *variable,
                      const Names *numbered) {
    Expr *constant = NEW(Expr);
    *constant = (Expr){.kind = EXPR_INTEGER, .low = value, .high = value, .size = 1};
    PUSH(pattern->holes, (Hole){constant, variable, numbered});
    text_print(&pattern->shape, "?");
    return constant;
}

static Expr *expr_copy(Pattern *pattern, Expr *expr);

static Expr *operand_copy(Pattern *pattern, Expr *operand, const Variable *variable) {
    bool fits = operand->kind == EXPR_INTEGER && operand->low >= row_variable.low &&
                operand->low <= row_variable.high;
    return fits ? hole_add(pattern, operand->low, variable, NULL) : expr_copy(pattern, operand);
}

/* A large expression gets no holes, as it may become a function, which could not see the row. */
static Expr *expr_copy(Pattern *pattern, Expr *expr) {
    if (!expr || expr->size > C_SMALL_SIZE) {
        text_print(&pattern->shape, "%" PRIdPTR " ", (intptr_t)expr);
        return expr;
    }
    text_print(&pattern->shape, "(%d %d %" PRId64 " %" PRId64 " %s %" PRIdPTR " %s ", expr->kind,
               expr->real, expr->low, expr->high,
               expr->kind == EXPR_REAL ? string_format("%a", expr->number) : "",
               (intptr_t)expr->variable, expr->function ? expr->function : "");
    Expr *copy = NEW(Expr);
    *copy = *expr;
    copy->a = expr_copy(pattern, expr->a);
    copy->b = expr_compares(expr) ? operand_copy(pattern, expr->b, expr->a->variable)
                                  : expr_copy(pattern, expr->b);
    copy->c = expr_copy(pattern, expr->c);
    return copy;
}

static const Names *mark_subjects(const CExpressions *expressions, Mark mark) {
    switch (mark) {
    case MARK_ENTERED: return &expressions->states;
    case MARK_FIRED: return &expressions->transitions;
    case MARK_HOST:
    case MARK_SELF_SEND:
    case MARK_TOOK:
    case MARK_DROPPED:
    case MARK_TOLD:
    case MARK_VALUE:
    case MARK_REACHED:
    case MARK_MOMENT:
    case MARK_SERVED:
    case MARK_COMPETED: break;
    }
    return NULL;
}

static void simple_shape(Pattern *pattern, Stmt *stmt) {
    const Names *numbered =
        stmt->kind == STMT_MARK ? mark_subjects(pattern->expressions, stmt->mark) : NULL;
    text_print(&pattern->shape, "{%d %d %d %" PRIdPTR " %" PRIdPTR " %" PRIdPTR " ", stmt->kind,
               stmt->mark, numbered ? 0 : stmt->number, (intptr_t)stmt->variable,
               (intptr_t)stmt->target, (intptr_t)stmt->procedure);
    stmt->index = expr_copy(pattern, stmt->index);
    stmt->value = numbered                    ? hole_add(pattern, stmt->number, NULL, numbered)
                  : stmt->kind == STMT_ASSIGN ? operand_copy(pattern, stmt->value, stmt->variable)
                                              : expr_copy(pattern, stmt->value);
}

static bool code_shape(Pattern *pattern, Code code);

/* False for a statement that no two cases can share. */
static bool stmt_shape(Pattern *pattern, Stmt *stmt) {
    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_FILL:
    case STMT_LEAVE:
    case STMT_CALL:
    case STMT_FAULT:
    case STMT_MARK: simple_shape(pattern, stmt); return true;
    case STMT_CHOOSE: simple_shape(pattern, stmt); return !stmt->options;
    case STMT_IF:
        simple_shape(pattern, stmt);
        return code_shape(pattern, stmt->body) && code_shape(pattern, stmt->otherwise);
    case STMT_BLOCK: return stmt_is_comment(stmt);
    case STMT_HOST:
    case STMT_SWITCH:
    case STMT_LOOP: break;
    }
    return false;
}

static bool code_shape(Pattern *pattern, Code code) {
    for (Stmt *stmt = code.first; stmt; stmt = stmt->next)
        if (!stmt_shape(pattern, stmt))
            return false;
    text_print(&pattern->shape, "}");
    return true;
}

static CaseGroup group_of_one(const Case *only) {
    CaseGroup group = {.body = only->body, .lowest = only->value};
    PUSH(group.rows, (Row){.value = only->value});
    return group;
}

static bool hole_varies(Patterns family, int hole) {
    EACH (pattern, family)
        if (pattern->holes.items[hole].constant->low !=
            family.items[0]->holes.items[hole].constant->low)
            return true;
    return false;
}

static void column_add(CaseGroup *group, Patterns family, int hole) {
    int column = group->rows.items[0].cells.count;
    EACH (pattern, family) {
        Hole own = pattern->holes.items[hole];
        int64_t value = own.constant->low;
        PUSH(group->rows.items[pattern_at].cells,
             own.numbered ? c_number(*own.numbered, value)
                          : c_value(pattern->expressions, own.variable, value));
    }
    *family.items[0]->holes.items[hole].constant = (Expr){.kind = EXPR_VARIABLE,
                                                          .low = row_variable.low,
                                                          .high = row_variable.high,
                                                          .size = 2,
                                                          .variable = &row_variable,
                                                          .a = expr_integer(column)};
}

static void family_add(CaseGroups *groups, Patterns family) {
    CaseGroup group = {.body = family.items[0]->original->body, .lowest = INT64_MAX};
    int64_t highest = INT64_MIN;
    EACH (pattern, family) {
        int64_t value = pattern->original->value;
        PUSH(group.rows, (Row){.value = value});
        group.lowest = value < group.lowest ? value : group.lowest;
        highest = value > highest ? value : highest;
    }
    if (family.count < LEAST_CASES ||
        highest - group.lowest >= (int64_t)family.count * ROWS_FOR_A_CASE) {
        EACH (pattern, family)
            PUSH(*groups, group_of_one(pattern->original));
        return;
    }
    for (int hole = 0; hole < family.items[0]->holes.count; hole++)
        if (hole_varies(family, hole))
            column_add(&group, family, hole);
    PUSH(*groups, group);
}

CaseGroups cases_group(const CExpressions *expressions, const Case *cases, bool sharing) {
    CaseGroups groups = {0};
    LIST(Patterns *) families = {0};
    Map by_shape = {0};
    for (const Case *each = cases; each; each = each->next) {
        Pattern *pattern = NEW(Pattern);
        *pattern = (Pattern){.expressions = expressions, .original = each};
        if (!sharing || !code_shape(pattern, each->body)) {
            PUSH(groups, group_of_one(each));
            continue;
        }
        Patterns *family = map_get(&by_shape, pattern->shape.bytes);
        if (!family) {
            map_put(&by_shape, pattern->shape.bytes, family = NEW(Patterns));
            PUSH(families, family);
        }
        PUSH(*family, pattern);
    }
    EACH (family, families)
        family_add(&groups, *family);
    return groups;
}
