/* The model's small language: typed variables, pure expressions and structured statements.
 *
 * A switch over the kinds of expressions, statements or marks names every kind and has no
 * `default`. So the compiler points at each place that must learn of a new kind. */
#ifndef MODEL_CODE_H
#define MODEL_CODE_H

#include "base/diagnostic.h"

#include <stdint.h>

/* The integers that a double holds exactly. A range that reaches this far is unbounded. */
#define INTEGER_LIMIT ((int64_t)1 << 53)

/* From the longest-lived to the shortest. The first three make up a stable state. */
typedef enum {
    ROLE_CONTROL, /* which states are active */
    ROLE_DATA,    /* the chart's data */
    ROLE_HIDDEN,  /* the rest of a stable state: history, queues, timers */
    ROLE_STEP,    /* lives from one microstep to the next, and means nothing in a stable state */
    ROLE_SCRATCH, /* written before it is read within one move or microstep */
    ROLE_TABLE    /* a constant array */
} Role;

typedef struct {
    const char *name; /* in the chart's words: any bytes, and not unique */
    Location at;
    Role role;
    bool real;          /* it is a double that starts at 0; low, high and initial do not apply */
    int64_t low, high;  /* every value that it ever holds */
    int64_t initial;    /* of each element, before Model.start */
    int length;         /* 0 for a scalar */
    int literal_length; /* of the literal, for the elements or the length of a chart's array */
    const double *table;
    bool holds_events; /* each value is an index into Model.events */
    int number;        /* its place in Model.variables */
    bool observed;     /* false for data that no guard, setting or fault depends on */
} Variable;

typedef LIST(Variable *) VariableList;

/* Each comment says which fields of an Expr the kind uses, and how. */
typedef enum {
    EXPR_INTEGER,  /* low */
    EXPR_REAL,     /* number */
    EXPR_VARIABLE, /* variable, or variable[a], where a is in bounds whenever it is evaluated */
    EXPR_NOT,      /* !a. Conditions are 0 or 1. */
    EXPR_AND,      /* a && b */
    EXPR_OR,       /* a || b */
    EXPR_SELECT,   /* a ? b : c */
    /* Both operands are integers or both are real. Integers never overflow 64 bits. */
    EXPR_EQUAL,
    EXPR_NOT_EQUAL,
    EXPR_LESS,
    EXPR_LESS_EQUAL,
    EXPR_ADD,
    EXPR_SUBTRACT,
    EXPR_MULTIPLY,
    EXPR_DIVIDE,    /* as in C; an integer divisor is never 0 if it is evaluated */
    EXPR_REMAINDER, /* as C's % or fmod, likewise */
    /* Integers in two's complement. A shift is by 0 to 31, and multiplies or floor-divides. */
    EXPR_BIT_AND,
    EXPR_BIT_OR,
    EXPR_BIT_XOR,
    EXPR_SHIFT_LEFT,
    EXPR_SHIFT_RIGHT,
    EXPR_TO_REAL,
    EXPR_TO_INTEGER, /* of a real that is a whole number in low..high if it is evaluated */
    EXPR_MATH,       /* the <math.h> function `function` of the real a, or of a and b */
    /* The real that the user's C gives at the site `low`; see model/host.h. What that changes is
     * undone. With no arguments, a reads the C's data. Otherwise b is the last argument, and a is
     * the same call without it, which is no value by itself. */
    EXPR_HOST
} ExprKind;

/* Families of kinds, to be used as labels: `case ANY_COMPARISON:`. */
// clang-format off
#define ANY_LOGIC EXPR_NOT: case EXPR_AND: case EXPR_OR
#define ANY_COMPARISON EXPR_EQUAL: case EXPR_NOT_EQUAL: case EXPR_LESS: case EXPR_LESS_EQUAL
#define ANY_ARITHMETIC \
    EXPR_ADD: case EXPR_SUBTRACT: case EXPR_MULTIPLY: case EXPR_DIVIDE: case EXPR_REMAINDER
#define ANY_BIT_OPERATION EXPR_BIT_AND: case EXPR_BIT_OR: case EXPR_BIT_XOR: \
    case EXPR_SHIFT_LEFT: case EXPR_SHIFT_RIGHT
/* Those that a model of integers never has. */
#define ANY_REAL_KIND \
    EXPR_REAL: case EXPR_TO_REAL: case EXPR_TO_INTEGER: case EXPR_MATH: case EXPR_HOST
/* Those that expr_binary does not take. */
#define ANY_NON_BINARY \
    EXPR_INTEGER: case EXPR_VARIABLE: case EXPR_SELECT: case ANY_LOGIC: case ANY_REAL_KIND
// clang-format on

/* For the kinds that cannot reach a switch. */
#define UNEXPECTED_KIND() fail_internal(__FILE__, __LINE__, "an unexpected kind")

/* Expressions are immutable, and one may be shared by many parents. AND, OR and SELECT evaluate an
 * operand only if they need it, as in C, and an operand's range holds only then. In `i < 4 && a[i]`
 * the index may be out of bounds whenever the left side is false. */
typedef struct Expr Expr;
struct Expr {
    ExprKind kind;
    bool real;
    int64_t low, high; /* of an integer */
    int size;          /* nodes, counted as a tree */
    double number;
    Variable *variable;
    const char *function;
    Expr *a, *b, *c;
};

typedef LIST(Expr *) Exprs;

typedef struct Stmt Stmt;

/* A sequence of statements. All zeros is the empty one. */
typedef struct {
    Stmt *first, *last;
} Code;

/* Shared code. It takes no arguments and is never recursive. */
typedef struct {
    const char *name; /* in the chart's words: any bytes, and not unique */
    Location at;
    Code body;
    int number; /* its place in Model.procedures */
} Procedure;

typedef struct Case {
    int64_t value;
    Code body;
    struct Case *next;
} Case;

/* What a step did. No mark changes the state. */
typedef enum {
    MARK_ENTERED,   /* the state `number` */
    MARK_FIRED,     /* the transition `number` */
    MARK_HOST,      /* it acted on the host */
    MARK_SELF_SEND, /* a chart sent to itself with no delay, or did what only a restart repeats */
    MARK_TOOK,      /* the event `value` was taken, from outside, a queue or a timer */
    MARK_DROPPED,   /* no transition wanted the event taken last */
    MARK_COMPETED,  /* one microstep selected more than one transition */
    MARK_TOLD,      /* traces show the telling `number` */
    MARK_VALUE,     /* `value` belongs to the last telling */
    MARK_REACHED,   /* a happening met the `reachable` claim `number` */
    MARK_MOMENT,    /* a happening gives the letter `value` to the obligation `number` */
    MARK_SERVED     /* the world kept its promise `number` */
} Mark;

/* Each comment says which fields of a Stmt the kind uses, and how. */
typedef enum {
    STMT_ASSIGN, /* variable[index] = value, which is in range; index is NULL for a scalar */
    STMT_FILL,   /* every element of variable = value, a constant */
    STMT_IF,     /* if (value) body else otherwise */
    STMT_SWITCH, /* the case that equals value, or else otherwise; no case falls through */
    STMT_BLOCK,  /* body */
    STMT_LOOP,   /* body, again and again; a STMT_LEAVE or a fault always ends it */
    STMT_LEAVE,  /* goes on after `target`, a block or loop around it in the same procedure */
    STMT_CALL,   /* procedure */
    STMT_CHOOSE, /* variable = any of 0..value-1 at the choice `number`, where value >= 1. With
                    `options`, value is a constant and only an i whose options[i] holds is chosen;
                    where none does, variable = value. */
    STMT_FAULT,  /* the fault `number`; unless the path goes on after it, the step ends here */
    STMT_HOST, /* variable = value, an EXPR_HOST whose changes last, and that may end the step in a
                  fault. The variable is a scratch one, or NULL. */
    STMT_MARK  /* mark */
} StmtKind;

struct Stmt {
    StmtKind kind;
    bool left;         /* some STMT_LEAVE targets it */
    bool may_run_long; /* a loop of the user's, whose laps count as effort */
    Location at;       /* may be empty */
    Stmt *next;
    Variable *variable;
    Expr *index, *value;
    Expr **options;
    Code body, otherwise;
    Case *cases;
    Stmt *target;
    Procedure *procedure;
    Mark mark;
    int number;
};

/* Expressions and statements live here. The lowering empties it between its passes. */
extern Arena code_arena;

/* The constructors fold constants and work out ranges. An integer beside a real is converted. */
Expr *expr_integer(int64_t value);
Expr *expr_real(double value);
Expr *expr_variable(Variable *variable);
Expr *expr_element(Variable *array, Expr *index);
Expr *expr_not(Expr *a);
Expr *expr_and(Expr *a, Expr *b);
Expr *expr_or(Expr *a, Expr *b);
Expr *expr_select(Expr *condition, Expr *yes, Expr *no);
/* As expr_select, and it also folds two separate constants that are equal. */
Expr *expr_merge(Expr *condition, Expr *yes, Expr *no);
/* A comparison, arithmetic, or an operation on bits. */
Expr *expr_binary(ExprKind kind, Expr *a, Expr *b);
Expr *expr_is(Expr *a, int64_t value);
Expr *expr_plus(Expr *a, int64_t value);
Expr *expr_between(Expr *a, int64_t low, int64_t high);
Expr *expr_to_real(Expr *a);
Expr *expr_math(const char *function, Expr *a, Expr *b);
Expr *expr_host(int site, Expr *a, Expr *b);
/* The same value as an integer, which the caller knows to be in low..high when it is evaluated. */
Expr *expr_within(Expr *a, int64_t low, int64_t high);
/* A balanced tree of EXPR_AND or EXPR_OR. */
Expr *expr_join(ExprKind kind, Expr **terms, int count);

static inline Expr *expr_any(Exprs terms) {
    return expr_join(EXPR_OR, terms.items, terms.count);
}

static inline int variable_elements(const Variable *variable) {
    return variable->length ? variable->length : 1;
}

bool expr_compares(const Expr *expr);
/* The infix operator of a kind as C spells it, or NULL if it has none. */
const char *expr_operator(ExprKind kind);

static inline bool expr_is_constant(const Expr *expr) {
    return expr->kind == EXPR_INTEGER || expr->kind == EXPR_REAL;
}

static inline bool expr_always(const Expr *expr, int64_t value) {
    return expr->kind == EXPR_INTEGER && expr->low == value;
}

/* Each of these appends to `code`, and leaves out what plainly does nothing. */
Stmt *code_add(Code *code, StmtKind kind);
void code_append(Code *code, Code more);
void code_assign(Code *code, Variable *variable, Expr *value);
void code_assign_element(Code *code, Variable *variable, Expr *index, Expr *value);
void code_set(Code *code, Variable *variable, int64_t value);
void code_change_by(Code *code, Variable *variable, int64_t change);
/* Puts a scalar, or a whole array, back to its initial value. */
void code_reset(Code *code, Variable *variable);
void code_if(Code *code, Expr *condition, Code body, Code otherwise);
void code_when(Code *code, Expr *condition, Code body);
void code_call(Code *code, Procedure *procedure);
void code_fault(Code *code, int fault);
void code_fault_when(Code *code, Expr *condition, int fault);
Stmt *code_mark(Code *code, Mark mark, int number);
Stmt *code_choose(Code *code, Variable *variable, int choice, Expr *count);

/* A block, loop or switch is made first, then filled, and then added by code_close. */
Stmt *stmt_open(StmtKind kind);
Stmt *stmt_switch(Expr *value);
void stmt_add_case(Stmt *stmt, int64_t value, Code body);
void code_leave(Code *code, Stmt *target);
void code_leave_when(Code *code, Expr *condition, Stmt *target);
void code_close(Code *code, Stmt *stmt);

/* Calls `visit` on each statement, parents first, without following calls. */
void code_walk(Code code, void (*visit)(Stmt *stmt, void *context), void *context);

#endif
