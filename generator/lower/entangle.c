#include "lower/entangle.h"

/* A machine's number from 1, or none, or several. */
enum { NOBODY = 0, SEVERAL = -1 };

typedef struct {
    int *readers, *writers; /* by variable */
    int machine;
    bool recording, entangled;
} Survey;

static void variable_touch(Survey *survey, const Variable *variable, bool writes) {
    int *reader = &survey->readers[variable->number], *writer = &survey->writers[variable->number];
    if (variable->role > ROLE_HIDDEN)
        return;
    if (survey->recording) {
        int *user = writes ? writer : reader;
        *user = *user == NOBODY || *user == survey->machine ? survey->machine : SEVERAL;
    } else {
        survey->entangled |= (*writer != NOBODY && *writer != survey->machine) ||
                             (writes && *reader != NOBODY && *reader != survey->machine);
    }
}

static void read_touch(Expr *read, void *survey) {
    variable_touch(survey, read->variable, false);
}

static void stmt_touch(Stmt *stmt, void *survey) {
    expr_walk_reads(stmt->index, read_touch, survey);
    expr_walk_reads(stmt->value, read_touch, survey);
    if (stmt->variable)
        variable_touch(survey, stmt->variable, true);
    if (stmt->procedure)
        code_walk(stmt->procedure->body, stmt_touch, survey);
}

bool *pieces_entangled(const Model *model, const Piece *pieces, int count) {
    bool *entangled = NEW_ARRAY(bool, count);
    Survey survey = {.readers = NEW_ARRAY(int, model->variables.count),
                     .writers = NEW_ARRAY(int, model->variables.count)};
    for (int round = 0; round < 2; round++)
        for (int i = 0; i < count; i++) {
            survey.machine = pieces[i].machine + 1;
            survey.recording = round == 0;
            survey.entangled = false;
            code_walk(pieces[i].code, stmt_touch, &survey);
            entangled[i] = survey.entangled;
        }
    return entangled;
}
