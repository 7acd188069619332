/* Translates LTL by Couvreur's tableau ("On-the-fly verification of linear temporal logic", 1999).
 *
 * A state is a set of formulas that must hold from now on. Each formula *expands* into terms, any
 * one of which makes it true: some atoms hold now, and some formulas hold from the next moment on.
 * `a U b` expands into b, or else a together with `a U b` next. Taking the second term for ever
 * would never bring b, so that term *promises* it. Each promise is a mark, and an edge has the
 * marks of all the promises that it does not make. As Gastin and Oddoux do, it drops a term when
 * another asks no more in any respect. */
#include "model/automaton.h"

#include "base/limits.h"
#include "base/map.h"
#include "base/pointer_map.h"

#include <stdlib.h>

enum { MOST_DEFERRED = 64, MOST_COMPARISONS = 50000000 };

typedef struct {
    uint32_t mask, value, promises;
    uint64_t next; /* a set of Translator.deferred */
} Term;

typedef LIST(Term) Terms;

/* A formula in negation normal form. Equal ones are one object. */
typedef struct {
    Formula formula; /* first, so that its operands lead to other Normals */
    bool expanded;
    Terms terms;
} Normal;

typedef struct {
    Location at;
    Map normals;
    Formulas deferred; /* those that some term leaves to the next moment */
    int promises;
    int64_t comparisons;
    LIST(uint64_t) states; /* each is a set of `deferred` */
} Translator;

static _Noreturn void too_large(const Translator *translator, int limit, const char *what) {
    fail_at(translator->at,
            "the automaton for this requirement, with the assumptions, passes the limit of %d %s; "
            "split it into simpler ones",
            limit, what);
}

/* ---- Negation normal form, which has only AND, OR, NEXT, UNTIL and RELEASE above its atoms. */

static const Formula *normal_find(Translator *translator, Formula like) {
    const char *key = string_format("%d %d %p %p", like.kind, like.atom, (const void *)like.a,
                                    (const void *)like.b);
    Normal *normal = map_get(&translator->normals, key);
    if (!normal) {
        normal = NEW(Normal);
        normal->formula = like;
        map_put(&translator->normals, key, normal);
    }
    return &normal->formula;
}

static const Formula *truth(Translator *translator, bool value) {
    return normal_find(translator, (Formula){.kind = value ? FORMULA_TRUE : FORMULA_FALSE});
}

static bool is_constant(const Formula *formula) {
    return formula->kind == FORMULA_TRUE || formula->kind == FORMULA_FALSE;
}

/* Makes a binary formula, or its dual if `negated`. It folds constants and repeats. */
static const Formula *join(Translator *translator, FormulaKind kind, bool negated, const Formula *a,
                           const Formula *b) {
    bool temporal = kind == FORMULA_UNTIL || kind == FORMULA_RELEASE;
    static const FormulaKind DUALS[] = {[FORMULA_AND] = FORMULA_OR,
                                        [FORMULA_OR] = FORMULA_AND,
                                        [FORMULA_UNTIL] = FORMULA_RELEASE,
                                        [FORMULA_RELEASE] = FORMULA_UNTIL};
    kind = negated ? DUALS[kind] : kind;
    FormulaKind neutral =
        kind == FORMULA_AND || kind == FORMULA_RELEASE ? FORMULA_TRUE : FORMULA_FALSE;
    if (a == b || a->kind == neutral ||
        (temporal && (is_constant(b) || (b->kind == kind && b->a == a))))
        return b;
    if (!temporal && (is_constant(a) || is_constant(b)))
        return is_constant(a) || b->kind == neutral ? a : b;
    return normal_find(translator, (Formula){.kind = kind, .a = a, .b = b});
}

static const Formula *normalise(Translator *translator, const Formula *formula, bool negated);

static const Formula *normal_make(Translator *translator, const Formula *formula, bool negated) {
    FormulaKind kind = formula->kind;
    bool flips = kind == FORMULA_NOT || kind == FORMULA_IMPLIES;
    const Formula *a = normalise(translator, formula->a, negated != flips);
    const Formula *b = normalise(translator, formula->b, negated);
    switch (kind) {
    case FORMULA_TRUE:
    case FORMULA_FALSE: return truth(translator, (kind == FORMULA_TRUE) != negated);
    case FORMULA_ATOM:
        a = normal_find(translator, (Formula){.kind = FORMULA_ATOM, .atom = formula->atom});
        return negated ? normal_find(translator, (Formula){.kind = FORMULA_NOT, .a = a}) : a;
    case FORMULA_NOT: return a;
    case FORMULA_NEXT:
        return is_constant(a) ? a : normal_find(translator, (Formula){.kind = kind, .a = a});
    case FORMULA_ALWAYS:
        return join(translator, FORMULA_RELEASE, negated, truth(translator, negated), a);
    case FORMULA_EVENTUALLY:
        return join(translator, FORMULA_UNTIL, negated, truth(translator, !negated), a);
    case FORMULA_IMPLIES: return join(translator, FORMULA_OR, negated, a, b);
    case FORMULA_IFF:
        return join(
            translator, FORMULA_OR, false,
            join(translator, FORMULA_AND, false, normalise(translator, formula->a, false), b),
            join(translator, FORMULA_AND, false, normalise(translator, formula->a, true),
                 normalise(translator, formula->b, !negated)));
    case FORMULA_WEAK_UNTIL:
        return join(translator, FORMULA_RELEASE, negated, b,
                    join(translator, FORMULA_OR, negated, a, b));
    case FORMULA_AND:
    case FORMULA_OR:
    case FORMULA_UNTIL:
    case FORMULA_RELEASE: break;
    }
    return join(translator, kind, negated, a, b);
}

/* It remembers its results, since `<->` needs its operands both ways. */
static const Formula *normalise(Translator *translator, const Formula *formula, bool negated) {
    if (!formula)
        return NULL;
    const char *key = string_format("%s%p", negated ? "-" : "+", (const void *)formula);
    if (!map_get(&translator->normals, key))
        map_put(&translator->normals, key, (void *)normal_make(translator, formula, negated));
    return map_get(&translator->normals, key);
}

/* ---- Expansion. */

static bool asks_no_more(Term a, Term b) {
    return !(a.mask & ~b.mask) && a.value == (b.value & a.mask) && !(a.promises & ~b.promises) &&
           !(a.next & ~b.next);
}

static void term_add(Translator *translator, Terms *terms, Term term) {
    translator->comparisons += 1 + terms->count;
    if (terms->count > LIMIT_AUTOMATON_EDGES || translator->comparisons > MOST_COMPARISONS)
        too_large(translator, LIMIT_AUTOMATON_EDGES, "edges");
    EACH (known, *terms)
        if (asks_no_more(known, term))
            return;
    int kept = 0;
    EACH (known, *terms)
        if (!asks_no_more(term, known))
            terms->items[kept++] = known;
    terms->count = kept;
    PUSH(*terms, term);
}

static Terms only(Term term) {
    Terms terms = {0};
    PUSH(terms, term);
    return terms;
}

static Terms either(Translator *translator, Terms a, Terms b) {
    Terms terms = {0};
    EACH (term, a)
        PUSH(terms, term);
    EACH (term, b)
        term_add(translator, &terms, term);
    return terms;
}

static Terms both(Translator *translator, Terms a, Terms b) {
    Terms terms = {0};
    EACH (left, a)
        EACH (right, b)
            if (!((left.value ^ right.value) & left.mask & right.mask))
                term_add(translator, &terms,
                         (Term){left.mask | right.mask, left.value | right.value,
                                left.promises | right.promises, left.next | right.next});
    return terms;
}

/* The set that stands for the formula, with a member for each side of an AND. */
static uint64_t defer(Translator *translator, const Formula *formula) {
    if (formula->kind == FORMULA_TRUE)
        return 0;
    EACH (known, translator->deferred)
        if (known == formula)
            return (uint64_t)1 << known_at;
    if (formula->kind == FORMULA_AND)
        return defer(translator, formula->a) | defer(translator, formula->b);
    if (translator->deferred.count == MOST_DEFERRED)
        too_large(translator, MOST_DEFERRED, "temporal operators");
    PUSH(translator->deferred, formula);
    return (uint64_t)1 << (translator->deferred.count - 1);
}

static Terms expand(Translator *translator, const Formula *formula);

static Terms terms_make(Translator *translator, const Formula *formula) {
    const Formula *a = formula->a, *b = formula->b;
    Term again = {0};
    switch (formula->kind) {
    case FORMULA_TRUE: return only((Term){0});
    case FORMULA_FALSE: return (Terms){0};
    case FORMULA_ATOM: return only((Term){.mask = 1U << formula->atom, 1U << formula->atom});
    case FORMULA_NOT: return only((Term){.mask = 1U << a->atom});
    case FORMULA_NEXT: return only((Term){.next = defer(translator, a)});
    case FORMULA_AND: return both(translator, expand(translator, a), expand(translator, b));
    case FORMULA_OR: return either(translator, expand(translator, a), expand(translator, b));
    case FORMULA_UNTIL:
        if (translator->promises == LIMIT_FORMULA_PROMISES)
            too_large(translator, LIMIT_FORMULA_PROMISES, "things that must come");
        again = (Term){.promises = 2U << translator->promises++, defer(translator, formula)};
        return either(translator, expand(translator, b),
                      both(translator, expand(translator, a), only(again)));
    case FORMULA_RELEASE:
        again.next = defer(translator, formula);
        return both(translator, expand(translator, b),
                    either(translator, expand(translator, a), only(again)));
    case FORMULA_ALWAYS:
    case FORMULA_EVENTUALLY:
    case FORMULA_IMPLIES:
    case FORMULA_IFF:
    case FORMULA_WEAK_UNTIL: break;
    }
    UNEXPECTED_KIND();
}

static Terms expand(Translator *translator, const Formula *formula) {
    Normal *normal = (Normal *)formula;
    if (!normal->expanded)
        normal->terms = terms_make(translator, formula);
    normal->expanded = true;
    return normal->terms;
}

/* ---- States and edges. */

static Formulas members_of(const Translator *translator, uint64_t set) {
    Formulas members = {0};
    EACH (formula, translator->deferred)
        if (set >> formula_at & 1)
            PUSH(members, formula);
    return members;
}

/* `a R b` expands b anyway, so a state needs no b beside it. That makes `G F b` one state. */
static int state_find(Translator *translator, uint64_t set) {
    Formulas members = members_of(translator, set);
    EACH (member, members)
        EACH (formula, translator->deferred)
            if (member->kind == FORMULA_RELEASE && member->b == formula)
                set &= ~((uint64_t)1 << formula_at);
    EACH (state, translator->states)
        if (state == set)
            return state_at;
    if (translator->states.count == LIMIT_AUTOMATON_STATES)
        too_large(translator, LIMIT_AUTOMATON_STATES, "states");
    PUSH(translator->states, set);
    return translator->states.count - 1;
}

static int burden(const Term *term) {
    return MOST_DEFERRED * __builtin_popcount(term->promises) + __builtin_popcountll(term->next);
}

static int term_order(const void *a, const void *b) {
    const Term *left = a, *right = b;
    int64_t keys[] = {burden(left) - burden(right), (int64_t)left->mask - right->mask,
                      (int64_t)left->value - right->value,
                      (int64_t)left->promises - right->promises};
    for (int i = 0; i < COUNT_OF(keys); i++)
        if (keys[i])
            return keys[i] < 0 ? -1 : 1;
    return (left->next > right->next) - (left->next < right->next);
}

Automaton automaton_of(const Formula *formula, Location at) {
    Translator translator = {.at = at};
    Automaton automaton = {0};
    state_find(&translator, defer(&translator, normalise(&translator, formula, false)));
    EACH (state, translator.states) {
        Formulas members = members_of(&translator, state);
        Terms terms = only((Term){0});
        EACH (member, members)
            terms = both(&translator, terms, expand(&translator, member));
        if (terms.count)
            qsort(terms.items, (size_t)terms.count, sizeof(Term), term_order);
        EACH (term, terms)
            PUSH(automaton.edges, (LurchEdge){state_at, state_find(&translator, term.next),
                                              term.mask, term.value, ~term.promises});
        if (automaton.edges.count > LIMIT_AUTOMATON_EDGES)
            too_large(&translator, LIMIT_AUTOMATON_EDGES, "edges");
        PUSH(automaton.states, members);
    }
    automaton.marks = (2U << translator.promises) - 1;
    return automaton_simplify(automaton);
}

typedef struct {
    Exprs atoms, values;
    PointerMap places; /* from a formula to its place in `values`, plus 1 */
} Evaluation;

/* Where nothing ever changes, what will hold is what holds now. */
static Expr *value_for_ever(Evaluation *evaluation, const Formula *formula) {
    if (formula->kind == FORMULA_ATOM)
        return evaluation->atoms.items[formula->atom];
    if (is_constant(formula))
        return expr_integer(formula->kind == FORMULA_TRUE);
    if (!*pointer_map_slot(&evaluation->places, formula)) {
        Expr *value = value_for_ever(evaluation, formula->b ? formula->b : formula->a);
        if (formula->kind == FORMULA_NOT)
            value = expr_not(value);
        if (formula->kind == FORMULA_AND)
            value = expr_and(value_for_ever(evaluation, formula->a), value);
        if (formula->kind == FORMULA_OR)
            value = expr_or(value_for_ever(evaluation, formula->a), value);
        PUSH(evaluation->values, value);
        *pointer_map_slot(&evaluation->places, formula) = evaluation->values.count;
    }
    REQUIRE(evaluation->values.items);
    return evaluation->values.items[*pointer_map_slot(&evaluation->places, formula) - 1];
}

Expr *automaton_accepts_for_ever(const Automaton *automaton, int state, Exprs atoms) {
    Evaluation evaluation = {.atoms = atoms};
    Expr *accepts = expr_integer(1);
    EACH (formula, automaton->states.items[state])
        accepts = expr_and(accepts, value_for_ever(&evaluation, formula));
    return accepts;
}
