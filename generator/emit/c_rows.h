/* Cases of a switch that differ only in their constants can share one body, which reads those from
 * a row of a table. The C compiler then has a fraction of the work. */
#ifndef EMIT_C_ROWS_H
#define EMIT_C_ROWS_H

#include "model/model.h"

typedef struct {
    int64_t value;
    const Variable *variable; /* that it is assigned to or compared with, or NULL */
} RowCell;

typedef struct {
    int64_t value;           /* of its case */
    const Procedure *origin; /* of the first code in it that has one, or NULL */
    LIST(RowCell) cells;
} Row;

/* With several rows, `body` reads the cells from `row`, a variable whose number is NONE. A mark
 * whose number is in a cell has that read as its `value`. */
typedef struct {
    LIST(Row) rows;
    Code body;
    int64_t lowest; /* of the rows' values */
} CaseGroup;

typedef LIST(CaseGroup) CaseGroups;

/* Each case is a row of one group. Unless `sharing`, that group has no other. */
CaseGroups cases_group(const Case *cases, bool sharing);

#endif
