/* A formula is written much as the user wrote it. Only three things change. `->`, `<->` and `W` are
 * spelt out, as the targets do not share them. `X` passes over the steps that give no new moment.
 * And an atom that is not known takes whichever value tells against the whole formula. */
#include "export/temporal.h"

/* Spelling out doubles a part, so a small formula can have a long text. */
enum { MOST_NODES = 500 };

typedef struct {
    int nodes, operators; /* as it is written out */
    bool has_next;
} Measure;

static void formula_measure(const Formula *formula, Measure *measure) {
    if (!formula || ++measure->nodes > MOST_NODES)
        return;
    formula_measure(formula->a, measure);
    formula_measure(formula->b, measure);
    switch (formula->kind) {
    case FORMULA_IFF:
        formula_measure(formula->a, measure);
        formula_measure(formula->b, measure);
        break;
    case FORMULA_WEAK_UNTIL:
        formula_measure(formula->b, measure);
        measure->operators++;
        break;
    case FORMULA_NEXT:
    case FORMULA_ALWAYS:
    case FORMULA_EVENTUALLY:
    case FORMULA_UNTIL:
    case FORMULA_RELEASE:
        measure->has_next |= formula->kind == FORMULA_NEXT;
        measure->operators++;
        break;
    case FORMULA_TRUE:
    case FORMULA_FALSE:
    case FORMULA_ATOM:
    case FORMULA_NOT:
    case FORMULA_AND:
    case FORMULA_OR:
    case FORMULA_IMPLIES: break;
    }
}

bool logic_can_say(const Logic *logic, const Formula *formula) {
    Measure measure = {0};
    formula_measure(formula, &measure);
    return measure.nodes <= MOST_NODES && measure.operators <= logic->most_operators &&
           (logic->next || !measure.has_next);
}

typedef struct {
    const Logic *logic;
    const Signals *signals;
} Printer;

static const char *part_text(const Printer *printer, const Formula *formula, bool negated);

static const char *signal_text(const Printer *printer, Expr *condition) {
    return printer->signals->spell(printer->signals->context, condition);
}

static const char *unary_text(const Printer *printer, const char *sign, const Formula *a,
                              bool negated) {
    return string_format("(%s %s)", sign, part_text(printer, a, negated));
}

static const char *binary_text(const Printer *printer, const Formula *a, const char *sign,
                               const Formula *b, bool negated) {
    const char *left = part_text(printer, a, negated);
    return string_format("(%s %s %s)", left, sign, part_text(printer, b, negated));
}

static const char *next_text(const Printer *printer, const Formula *a, bool negated) {
    const char *fresh = signal_text(printer, printer->signals->fresh);
    return string_format("(%s (!%s U (%s %s %s)))", printer->logic->next, fresh, fresh,
                         printer->logic->both, part_text(printer, a, negated));
}

static const char *atom_text(const Printer *printer, int number, bool negated) {
    Expr *known = printer->signals->known, *atom = printer->signals->atoms.items[number];
    return signal_text(printer, negated ? expr_or(expr_not(known), atom) : expr_and(known, atom));
}

/* `negated` says that the part stands under an odd number of negations. */
static const char *part_text(const Printer *printer, const Formula *formula, bool negated) {
    const Logic *logic = printer->logic;
    const Formula *a = formula->a, *b = formula->b;
    switch (formula->kind) {
    case FORMULA_TRUE:
    case FORMULA_FALSE: return signal_text(printer, expr_integer(formula->kind == FORMULA_TRUE));
    case FORMULA_ATOM: return atom_text(printer, formula->atom, negated);
    case FORMULA_NOT: return unary_text(printer, "!", a, !negated);
    case FORMULA_NEXT: return next_text(printer, a, negated);
    case FORMULA_ALWAYS: return unary_text(printer, logic->always, a, negated);
    case FORMULA_EVENTUALLY: return unary_text(printer, logic->eventually, a, negated);
    case FORMULA_AND: return binary_text(printer, a, logic->both, b, negated);
    case FORMULA_OR: return binary_text(printer, a, logic->either, b, negated);
    case FORMULA_IMPLIES:
        return binary_text(printer, formula_new(FORMULA_NOT, a, NULL), logic->either, b, negated);
    case FORMULA_IFF:
        return binary_text(printer, formula_new(FORMULA_IMPLIES, a, b), logic->both,
                           formula_new(FORMULA_IMPLIES, b, a), negated);
    case FORMULA_UNTIL: return binary_text(printer, a, "U", b, negated);
    case FORMULA_WEAK_UNTIL:
        return binary_text(printer, b, "V", formula_new(FORMULA_OR, a, b), negated);
    case FORMULA_RELEASE: return binary_text(printer, a, "V", b, negated);
    }
    UNEXPECTED_KIND();
}

const char *formula_text(const Logic *logic, const Signals *signals, const Formula *formula) {
    return part_text(&(Printer){logic, signals}, formula, false);
}
