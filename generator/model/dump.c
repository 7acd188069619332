#include "model/dump.h"

#include "base/pointer_map.h"

#include <inttypes.h>

/* An expression above this size is written once, as $N=(...), and then as $N. */
enum { NAMED_SIZE = 60 };

typedef struct {
    const Model *model;
    Text text;
    PointerMap names;
} Dump;

/* "$N" for a large expression or a block, numbered in the order in which they are first met. */
static const char *name_of(Dump *dump, const void *part, bool *is_new) {
    int *number = pointer_map_slot(&dump->names, part);
    *is_new = !*number;
    if (*is_new)
        *number = (int)dump->names.count;
    return string_format("$%d", *number);
}

static void expr_dump(Dump *dump, const char *before, const Expr *expr, const char *after);

static void variable_dump(Dump *dump, const Variable *variable, const Expr *index) {
    text_print(&dump->text, "%s#%d", variable->name, variable->number);
    expr_dump(dump, "[", index, "]");
}

static void node_dump(Dump *dump, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_INTEGER: text_print(&dump->text, "%" PRId64, expr->low); break;
    case EXPR_REAL: text_print(&dump->text, "%.17gf", expr->number); break;
    case EXPR_VARIABLE: variable_dump(dump, expr->variable, expr->a); break;
    case EXPR_NOT: expr_dump(dump, "!", expr->a, ""); break;
    case EXPR_TO_REAL: expr_dump(dump, "real(", expr->a, ")"); break;
    case EXPR_TO_INTEGER: expr_dump(dump, "integer(", expr->a, ")"); break;
    case EXPR_SELECT:
        expr_dump(dump, "(", expr->a, " ? ");
        expr_dump(dump, "", expr->b, " : ");
        expr_dump(dump, "", expr->c, ")");
        break;
    case EXPR_MATH:
        expr_dump(dump, string_format("%s(", expr->function), expr->a, expr->b ? "" : ")");
        expr_dump(dump, ", ", expr->b, ")");
        break;
    case EXPR_HOST:
        expr_dump(dump, expr->b ? "" : string_format("host %" PRId64 " on ", expr->low), expr->a,
                  "");
        expr_dump(dump, " (", expr->b, ")");
        break;
    case EXPR_AND:
    case EXPR_OR:
    case ANY_COMPARISON:
    case ANY_ARITHMETIC:
    case ANY_BIT_OPERATION:
        expr_dump(dump, "(", expr->a, " ");
        text_print(&dump->text, "%s", expr_operator(expr->kind));
        expr_dump(dump, " ", expr->b, ")");
    }
}

/* Writes nothing at all for NULL. */
static void expr_dump(Dump *dump, const char *before, const Expr *expr, const char *after) {
    if (!expr)
        return;
    bool is_new = true;
    text_print(&dump->text, "%s", before);
    if (expr->size > NAMED_SIZE) {
        const char *name = name_of(dump, expr, &is_new);
        text_print(&dump->text, "%s%s", name, is_new ? "=" : "");
    }
    if (is_new)
        node_dump(dump, expr);
    text_print(&dump->text, "%s", after);
}

static void mark_dump(Dump *dump, const Stmt *stmt) {
    const Model *model = dump->model;
    Text *text = &dump->text;
    text_print(text, "mark ");
    switch (stmt->mark) {
    case MARK_ENTERED: text_print(text, "entered %s", model->states.items[stmt->number].id); break;
    case MARK_FIRED:
        text_print(text, "fired line %d", model->transitions.items[stmt->number].at.line);
        break;
    case MARK_HOST: text_print(text, "host"); break;
    case MARK_SELF_SEND: text_print(text, "self-send"); break;
    case MARK_TOOK: text_print(text, "took"); break;
    case MARK_DROPPED: text_print(text, "dropped"); break;
    case MARK_COMPETED: text_print(text, "competed"); break;
    case MARK_TOLD: text_print(text, "told %s", model->tellings.items[stmt->number].text); break;
    case MARK_VALUE: text_print(text, "value:"); break;
    case MARK_REACHED: text_print(text, "reached claim %d", stmt->number); break;
    case MARK_MOMENT: text_print(text, "moment of obligation %d:", stmt->number); break;
    case MARK_SERVED:
        text_print(text, "served %s", model->promises.items[stmt->number].name);
        break;
    }
    expr_dump(dump, " ", stmt->value, "");
}

static void choose_dump(Dump *dump, const Stmt *stmt) {
    variable_dump(dump, stmt->variable, NULL);
    text_print(&dump->text, " = choose '%s'", dump->model->choices.items[stmt->number].name);
    expr_dump(dump, " below ", stmt->value, "");
    for (int64_t option = 0; stmt->options && option < stmt->value->low; option++)
        expr_dump(dump, option ? ", " : " where ", stmt->options[option], "");
}

static void heading_dump(Dump *dump, const Stmt *stmt) {
    bool is_new;
    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_FILL:
        variable_dump(dump, stmt->variable, stmt->index);
        expr_dump(dump, stmt->kind == STMT_FILL ? "[all] = " : " = ", stmt->value, "");
        break;
    case STMT_IF: expr_dump(dump, "if ", stmt->value, ""); break;
    case STMT_SWITCH: expr_dump(dump, "switch ", stmt->value, ""); break;
    case STMT_BLOCK: text_print(&dump->text, "block %s", name_of(dump, stmt, &is_new)); break;
    case STMT_LOOP: text_print(&dump->text, "loop %s", name_of(dump, stmt, &is_new)); break;
    case STMT_LEAVE:
        text_print(&dump->text, "leave %s", name_of(dump, stmt->target, &is_new));
        break;
    case STMT_CALL:
        text_print(&dump->text, "call %s#%d", stmt->procedure->name, stmt->procedure->number);
        break;
    case STMT_CHOOSE: choose_dump(dump, stmt); break;
    case STMT_FAULT:
        text_print(&dump->text, "fault %d: %s", stmt->number,
                   dump->model->faults.items[stmt->number].message);
        break;
    case STMT_HOST:
        if (stmt->variable)
            variable_dump(dump, stmt->variable, NULL);
        expr_dump(dump, stmt->variable ? " = run " : "run ", stmt->value, "");
        break;
    case STMT_MARK: mark_dump(dump, stmt); break;
    }
}

static void code_dump(Dump *dump, Code code, int indent) {
    for (const Stmt *stmt = code.first; stmt; stmt = stmt->next) {
        text_print(&dump->text, "%*s", indent, "");
        heading_dump(dump, stmt);
        text_print(&dump->text, "\n");
        code_dump(dump, stmt->body, indent + 2);
        for (const Case *each = stmt->cases; each; each = each->next) {
            text_print(&dump->text, "%*scase %" PRId64 "\n", indent, "", each->value);
            code_dump(dump, each->body, indent + 2);
        }
        if (stmt->otherwise.first)
            text_print(&dump->text, "%*selse\n", indent, "");
        code_dump(dump, stmt->otherwise, indent + 2);
    }
}

static void declaration_dump(Dump *dump, const Variable *variable) {
    static const char *const roles[] = {"control", "data", "hidden", "step", "scratch", "table"};
    text_print(&dump->text, "%s ", roles[variable->role]);
    variable_dump(dump, variable, variable->length ? expr_integer(variable->length) : NULL);
    if (variable->real)
        text_print(&dump->text, " real");
    else
        text_print(&dump->text, " %" PRId64 "..%" PRId64 " = %" PRId64, variable->low,
                   variable->high, variable->initial);
    for (int at = 0; variable->table && at < variable->length; at++)
        text_print(&dump->text, "%s%.17g", at ? ", " : ": ", variable->table[at]);
    text_print(&dump->text, "%s\n", variable->observed ? "" : " unobserved");
}

static void declarations_dump(Dump *dump, const Model *model) {
    text_print(&dump->text, "model %s, semantics %s, time scale %d\n", model->name,
               model->semantics, model->time_scale);
    EACH (variable, model->variables)
        declaration_dump(dump, variable);
    EACH (state, model->states)
        if (state.active)
            text_print(&dump->text, "state %s: %s#%d == %d\n", state.id, state.active->name,
                       state.active->number, state.value);
    EACH (event, model->events)
        text_print(&dump->text, "event %d: %s\n", event_at, event.name);
    EACH (atom, model->atoms)
        text_print(&dump->text, "atom %d: %s\n", atom_at, atom ? atom : "");
}

static void conditions_dump(Dump *dump, const Model *model) {
    expr_dump(dump, "stable ", model->stable, "\n");
    expr_dump(dump, "admits ", model->admits, "\n");
    expr_dump(dump, "finished ", model->finished, "\n");
    expr_dump(dump, "deadline ", model->deadline, "\n");
    EACH (claim, model->claims) {
        expr_dump(dump, string_format("claim '%s': ", claim.text), claim.condition, "\n");
        expr_dump(dump, "  ~> ", claim.response, "\n");
    }
    EACH (obligation, model->obligations) {
        text_print(&dump->text, "obligation %d, of claim %d:\n", obligation_at, obligation.claim);
        EACH (atom, obligation.atoms)
            expr_dump(dump, string_format("  atom %d: ", atom_at), atom, "\n");
        EACH (edge, obligation.automaton.edges)
            text_print(&dump->text, "  %d -> %d if letter & %#x is %#x, with marks %#x\n",
                       edge.from, edge.to, edge.mask, edge.value, edge.marks);
    }
}

const char *model_dump(const Model *model) {
    Dump dump = {.model = model};
    declarations_dump(&dump, model);
    conditions_dump(&dump, model);
    EACH (procedure, model->procedures) {
        text_print(&dump.text, "\nprocedure %s#%d\n", procedure->name, procedure->number);
        code_dump(&dump, procedure->body, 2);
    }
    text_print(&dump.text, "\nstart\n");
    code_dump(&dump, model->start, 2);
    text_print(&dump.text, "\nmicrostep\n");
    code_dump(&dump, model->microstep, 2);
    EACH (move, model->moves) {
        text_print(&dump.text, "\nmove %d '%s'", move_at, move.line);
        expr_dump(&dump, " when ", move.guard, "\n");
        code_dump(&dump, move.body, 2);
    }
    return text_string(&dump.text);
}
