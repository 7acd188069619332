/* Cases of a switch that differ only in their constants can share one body, which reads those from
 * a row of a table. The C compiler then has a fraction of the work. */
#ifndef EMIT_C_ROWS_H
#define EMIT_C_ROWS_H

#include "emit/c_expr.h"

typedef struct {
    int64_t value; /* of its case */
    Names cells;   /* its constants, as C spells them */
} Row;

/* With several rows, `body` reads the cells from `row`, a variable whose number is NONE. A mark
 * whose number is in a cell has that read as its `value`. */
typedef struct {
    LIST(Row) rows;
    Code body;
    int64_t lowest; /* of the rows' values */
} CaseGroup;

typedef LIST(CaseGroup) CaseGroups;

/* Each case is a row of one group. Unless `sharing`, that group has no other. The cases are from
 * code_structure, and this changes their statements. */
CaseGroups cases_group(const CExpressions *expressions, const Case *cases, bool sharing);

#endif
