#include "emit/c_rows.h"

#include "base/map.h"
#include "emit/c_expr.h"

#include <inttypes.h>

/* A table pays for this many cases, if it has no more than this many rows for each. */
enum { LEAST_CASES = 4, ROWS_FOR_A_CASE = 8 };

typedef struct {
    Expr *constant; /* which only the copy holds */
    const Variable *variable;
} Hole;

/* A copy of a case's body. Two with the same `shape` differ only in their holes. */
typedef struct {
    const Case *original;
    Code body;
    Text shape;
    LIST(Hole) holes;
    const Procedure *origin;
    bool unshareable;
} Pattern;

typedef LIST(Pattern *) Patterns;

static Variable row_variable = {
    .name = "row", .role = ROLE_TABLE, .low = -INT32_MAX, .high = INT32_MAX, .number = NONE};

static Expr *hole_add(Pattern *pattern, int64_t value, const Variable *variable) {
    Expr *constant = NEW(Expr);
    *constant = (Expr){.kind = EXPR_INTEGER, .low = value, .high = value, .size = 1};
    PUSH(pattern->holes, (Hole){constant, variable});
    text_print(&pattern->shape, "?");
    return constant;
}

static Expr *expr_copy(Pattern *pattern, Expr *expr);

static Expr *operand_copy(Pattern *pattern, Expr *operand, const Variable *variable) {
    bool fits = operand->kind == EXPR_INTEGER && operand->low >= row_variable.low &&
                operand->low <= row_variable.high;
    return fits ? hole_add(pattern, operand->low, variable) : expr_copy(pattern, operand);
}

/* A large expression gets no holes, as it may become a function, which could not see the row. */
static Expr *expr_copy(Pattern *pattern, Expr *expr) {
    if (!expr || expr->size > C_SHARED_SIZE) {
        text_print(&pattern->shape, "%p ", (void *)expr);
        return expr;
    }
    text_print(&pattern->shape, "(%d %d %" PRId64 " %" PRId64 " %a %p %s ", expr->kind, expr->real,
               expr->low, expr->high, expr->number, (void *)expr->variable,
               expr->function ? expr->function : "");
    Expr *copy = NEW(Expr);
    *copy = *expr;
    copy->a = expr_copy(pattern, expr->a);
    copy->b = expr_compares(expr) ? operand_copy(pattern, expr->b, expr->a->variable)
                                  : expr_copy(pattern, expr->b);
    copy->c = expr_copy(pattern, expr->c);
    return copy;
}

static Code code_copy(Pattern *pattern, Code code);

static void stmt_copy(Pattern *pattern, Stmt *copy, const Stmt *stmt) {
    bool covers =
        stmt->kind == STMT_MARK && (stmt->mark == MARK_ENTERED || stmt->mark == MARK_FIRED);
    *copy = *stmt;
    copy->next = NULL;
    if (stmt->kind == STMT_BLOCK) {
        pattern->origin = pattern->origin ? pattern->origin : stmt->procedure;
        copy->procedure = NULL;
    }
    text_print(&pattern->shape, "{%d %d %d %p %p %p ", stmt->kind, stmt->mark,
               covers ? 0 : stmt->number, (void *)stmt->variable, (void *)stmt->target,
               (void *)copy->procedure);
    copy->index = expr_copy(pattern, stmt->index);
    copy->value = covers                      ? hole_add(pattern, stmt->number, NULL)
                  : stmt->kind == STMT_ASSIGN ? operand_copy(pattern, stmt->value, stmt->variable)
                                              : expr_copy(pattern, stmt->value);
    copy->body = code_copy(pattern, stmt->body);
    copy->otherwise = code_copy(pattern, stmt->otherwise);
}

/* No block of a copy is ever left, so each STMT_LEAVE in it keeps its target. */
static Code code_copy(Pattern *pattern, Code code) {
    Code copy = {0};
    for (const Stmt *stmt = code.first; stmt && !pattern->unshareable; stmt = stmt->next) {
        pattern->unshareable = stmt->left || stmt->cases || stmt->options;
        if (!pattern->unshareable)
            stmt_copy(pattern, code_add(&copy, stmt->kind), stmt);
    }
    text_print(&pattern->shape, "}");
    return copy;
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
        PUSH(group->rows.items[pattern_at].cells, (RowCell){own.constant->low, own.variable});
    }
    *family.items[0]->holes.items[hole].constant = (Expr){.kind = EXPR_VARIABLE,
                                                          .low = row_variable.low,
                                                          .high = row_variable.high,
                                                          .size = 2,
                                                          .variable = &row_variable,
                                                          .a = expr_integer(column)};
}

static void family_add(CaseGroups *groups, Patterns family) {
    CaseGroup group = {.body = family.items[0]->body, .lowest = INT64_MAX};
    int64_t highest = INT64_MIN;
    EACH (pattern, family) {
        int64_t value = pattern->original->value;
        PUSH(group.rows, (Row){.value = value, .origin = pattern->origin});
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

CaseGroups cases_group(const Case *cases, bool sharing) {
    CaseGroups groups = {0};
    LIST(Patterns *) families = {0};
    Map by_shape = {0};
    for (const Case *each = cases; each; each = each->next) {
        Pattern *pattern = NEW(Pattern);
        *pattern = (Pattern){.original = each, .unshareable = !sharing};
        pattern->body = code_copy(pattern, each->body);
        if (pattern->unshareable) {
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
