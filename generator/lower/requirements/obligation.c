/* An obligation's formula is the AND of the assumptions and of what breaks the requirement. Its
 * automaton sees the happenings of all those parts, while each part must see only its own. So where
 * they differ, a part gets one more atom that says whether a moment is its own, and each of its
 * operators is rewritten to pass over the others. */
#include "lower/requirements/obligation.h"

#include "base/limits.h"
#include "data/pass.h"
#include "lower/events/chart_scope.h"
#include "model/liveness.h"

/* What an atom stands for. Just one field is set: a condition of the user's, an expression of the
 * model, or the happenings of a part, whose atom is true at that part's moments. */
typedef struct {
    Node *condition;
    Expr *expr;
    Happenings own;
} Proposition;

typedef struct {
    int number;
    Location at;
    LIST(Proposition) atoms;
    Happenings happenings; /* of all the parts */
} Builder;

/* The texts of long nodes are abridged, so those cannot be compared. */
static bool conditions_are_alike(const Node *a, const Node *b) {
    if (!a || !b)
        return a == b;
    bool alike = a->kind == b->kind && a->op == b->op && string_equal(a->name, b->name) &&
                 string_equal(constant_show(a->constant), constant_show(b->constant)) &&
                 string_equal(names_join(a->names, "\n"), names_join(b->names, "\n")) &&
                 a->items.count == b->items.count;
    EACH (item, a->items)
        alike = alike && conditions_are_alike(item, b->items.items[item_at]);
    return alike && conditions_are_alike(a->a, b->a) && conditions_are_alike(a->b, b->b) &&
           conditions_are_alike(a->c, b->c);
}

static const Formula *atom_number(Builder *builder, Proposition atom) {
    Formula *formula = NEW(Formula);
    *formula = (Formula){.kind = FORMULA_ATOM, .atom = builder->atoms.count};
    EACH (known, builder->atoms)
        if (known.condition && atom.condition &&
            conditions_are_alike(known.condition, atom.condition))
            formula->atom = known_at;
    if (formula->atom == LIMIT_FORMULA_ATOMS)
        fail_at(builder->at,
                "this requirement, with the assumptions, passes the limit of %d different "
                "conditions; join some within one pair of braces",
                LIMIT_FORMULA_ATOMS);
    if (formula->atom == builder->atoms.count)
        PUSH(builder->atoms, atom);
    return formula;
}

/* `own` is NULL where every moment is the part's own. */
static const Formula *at_next_own(const Formula *own, const Formula *formula) {
    return own ? formula_new(FORMULA_UNTIL, formula_new(FORMULA_NOT, own, NULL),
                             formula_new(FORMULA_AND, own, formula))
               : formula;
}

/* A copy with numbered atoms, which means at the part's own moments what the formula means on a run
 * that has no others. */
static const Formula *part_rewrite(Builder *builder, const Formula *own, const Formula *formula) {
    if (!formula)
        return NULL;
    const Formula *a = part_rewrite(builder, own, formula->a);
    const Formula *b = part_rewrite(builder, own, formula->b);
    FormulaKind for_a = FORMULA_IMPLIES, for_b = FORMULA_AND; /* how each is joined with `own` */
    switch (formula->kind) {
    case FORMULA_ATOM: return atom_number(builder, (Proposition){.condition = formula->condition});
    case FORMULA_NEXT: return formula_new(FORMULA_NEXT, at_next_own(own, a), NULL);
    case FORMULA_EVENTUALLY:
    case FORMULA_RELEASE: for_a = FORMULA_AND, for_b = FORMULA_IMPLIES; break;
    case FORMULA_ALWAYS:
    case FORMULA_UNTIL:
    case FORMULA_WEAK_UNTIL: break;
    case FORMULA_TRUE:
    case FORMULA_FALSE:
    case FORMULA_NOT:
    case FORMULA_AND:
    case FORMULA_OR:
    case FORMULA_IMPLIES:
    case FORMULA_IFF: own = NULL;
    }
    return formula_new(formula->kind, own ? formula_new(for_a, own, a) : a,
                       own && b ? formula_new(for_b, own, b) : b);
}

static const Formula *part_add(Builder *builder, const Formula *formula, Happenings happenings) {
    const Formula *own = happenings.count < builder->happenings.count
                             ? atom_number(builder, (Proposition){.own = happenings})
                             : NULL;
    return at_next_own(own, part_rewrite(builder, own, formula));
}

static void letter_lower(Code *code, const Moment *moment, void *data) {
    const Builder *builder = data;
    Exprs values = {0};
    if (moment->kind == MOMENT_MICROSTEP)
        return;
    EACH (atom, builder->atoms)
        PUSH(values, atom.condition                  ? setting_condition_at(atom.condition, moment)
                     : atom.expr                     ? atom.expr
                     : moment->kind == MOMENT_STABLE ? expr_integer(1)
                                                     : moment_has(moment, atom.own));
    if (moment->kind == MOMENT_STABLE)
        pass.model->obligations.items[builder->number].atoms = values;
    else
        code_mark(code, MARK_MOMENT, builder->number)->value = letter_of(values);
}

void obligation_add(int claim, const Formula *violation, Expr *overdue) {
    const Settings *settings = pass.settings;
    const Claim *required = &settings->claims.items[claim];
    Builder *builder = NEW(Builder);
    *builder = (Builder){.number = pass.model->obligations.count, .at = required->at};
    EACH (part, settings->claims)
        if (part_at == claim || part.kind == LURCH_CLAIM_ASSUME)
            EACH (happening, part.happenings)
                PUSH(builder->happenings, happening);
    const Formula *formula = part_add(builder, violation, required->happenings);
    uint32_t unwatched = overdue ? 1U << builder->atoms.count : 0;
    if (overdue)
        formula =
            formula_new(FORMULA_OR, formula,
                        formula_new(FORMULA_EVENTUALLY,
                                    atom_number(builder, (Proposition){.expr = overdue}), NULL));
    EACH (part, settings->claims)
        if (part.kind == LURCH_CLAIM_ASSUME)
            formula =
                formula_new(FORMULA_AND, formula, part_add(builder, part.formula, part.happenings));
    PUSH(pass.model->obligations, (Obligation){.claim = claim,
                                               .fault = pass.model->claims.items[claim].fault,
                                               .violation = formula,
                                               .unwatched = unwatched,
                                               .has_happenings = builder->happenings.count > 0,
                                               .may_wait = required->kind == LURCH_CLAIM_PROGRESS});
    listener_add(builder->happenings, letter_lower, builder);
}

void premise_add(int claim, const Formula *formula, int fault) {
    obligation_add(claim, formula, NULL);
    Obligation *premise = &pass.model->obligations.items[pass.model->obligations.count - 1];
    premise->fault = fault;
    premise->may_wait = false;
    pass.model->premises++;
}

void obligations_translate(void) {
    EACH (obligation, pass.model->obligations)
        pass.model->obligations.items[obligation_at].automaton =
            automaton_of(obligation.violation, pass.model->claims.items[obligation.claim].at);
}
