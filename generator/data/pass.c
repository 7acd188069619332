#include "data/pass.h"

Pass pass;

void pass_begin(void) {
    arena_release(&code_arena);
    tables_clear(ONE_PASS);
    pass.model = NEW(Model);
    pass.number++;
    pass.learned = false;
    pass.error = (Remark){0};
}

void pass_defer_error(Location at, const char *message) {
    if (!pass.error.text)
        pass.error = (Remark){at, message};
}

const char *pass_semantics_name(void) {
    static const char *const NAMES[] = {[SEMANTICS_SCXML] = "scxml",
                                        [SEMANTICS_SYNC] = "sync",
                                        [SEMANTICS_INTERLEAVE] = "interleave"};
    return NAMES[pass.settings->semantics];
}

void pass_learn(bool *flag) {
    pass.learned |= !*flag;
    *flag = true;
}

Variable *pass_variable(const char *name, Role role, int64_t low, int64_t high) {
    return model_add_variable(pass.model, name, role, low, high);
}

static int fault_add(Fault fault) {
    PUSH(pass.model->faults, fault);
    return pass.model->faults.count - 1;
}

int pass_fault(Fault fault) {
    TABLE(int, faults, ONE_PASS);
    Key key = {.at = fault.at, .text = fault.message};
    return MEMOIZED(faults, key, fault_add(fault));
}

void pass_warn(Fault fault) {
    int known = pass.model->faults.count, number = pass_fault(fault);
    if (number == known)
        PUSH(pass.model->evident, number);
}

int pass_cut(Location at, const char *message) {
    return pass_fault((Fault){.rule = LURCH_CUT, .at = at, .message = message, .state = NONE});
}

int pass_choice(Choice choice) {
    PUSH(pass.model->choices, choice);
    return pass.model->choices.count - 1;
}

void pass_move(Move move) {
    move.payload_end = move.payload_end ? move.payload_end : "";
    PUSH(pass.model->moves, move);
}

void pass_tell(Code *code, Telling telling) {
    TABLE(int, numbers, ONE_PASS);
    int *number = RECORD(numbers, ((Key){.text = telling.text, .number = telling.claim}));
    if (!*number) {
        PUSH(pass.model->tellings, telling);
        *number = pass.model->tellings.count;
    }
    code_mark(code, MARK_TOLD, *number - 1);
}

static void remark_once(Remarks *remarks, Location at, const char *text) {
    TABLE(int, times_made, ONE_PASS);
    Key key = {.of = {remarks}, .at = {at.source, at.line, 0}, .text = text};
    if ((*RECORD(times_made, key))++ == 0)
        PUSH(*remarks, (Remark){at, text});
}

void pass_guessed(Location at, const char *text) {
    remark_once(&pass.model->guessed, at, text);
}

void pass_skipped(Location at, const char *text) {
    remark_once(&pass.model->skipped, at, text);
}

void pass_assume(const char *text) {
    TABLE(int, times_assumed, ONE_PASS);
    if ((*RECORD(times_assumed, TEXT_KEY(text, NULL)))++ == 0)
        PUSH(pass.model->assumptions, text);
}
