/* Each variable gets one of 64 bits, in the order met, so neighbours get different ones. So does
 * each element of an array that has only constant indices. Sharing a bit can only make moves seem
 * to conflict. A move conflicts with all others if it may start microsteps or empty a queue. */
#include "model/footprint.h"

#include "model/effects.h"

typedef struct {
    bool indexed;   /* by a value that is not constant, somewhere; or it is a scalar */
    bool unsettles; /* it decides whether a state is stable */
    uint64_t *bits; /* for each element, or only one if it is `indexed` */
} Usage;

typedef struct {
    Usage *usages; /* for each variable */
    unsigned bits_given;
} Tracer;

static void indices_note(Tracer *tracer, Accesses accesses) {
    EACH (access, accesses)
        tracer->usages[access.variable->number].indexed |=
            access.element < 0 || access.element >= access.variable->length;
}

static uint64_t bits_of(Tracer *tracer, AccessSet set) {
    uint64_t bits = set.everything ? UINT64_MAX : 0;
    EACH (access, set.members) {
        Usage *usage = &tracer->usages[access.variable->number];
        if (!usage->bits)
            usage->bits = NEW_ARRAY(uint64_t, usage->indexed ? 1 : access.variable->length);
        uint64_t *bit = &usage->bits[usage->indexed ? 0 : access.element];
        if (!*bit)
            *bit = UINT64_C(1) << tracer->bits_given++ % 64;
        bits |= *bit;
    }
    return bits;
}

static bool stands_alone(const Tracer *tracer, const Move *move, AccessSet writes) {
    EACH (access, writes.members)
        if (tracer->usages[access.variable->number].unsettles)
            return true;
    return move->kind == LURCH_MOVE_TAKE;
}

const LurchFootprint *footprints_find(const Model *model) {
    if (!expr_always(model->admits, 1) || !model->moves.count)
        return NULL;
    const Effects *procedures = procedures_effects(model);
    Tracer tracer = {NEW_ARRAY(Usage, model->variables.count), 0};
    Effects *bodies = NEW_ARRAY(Effects, model->moves.count);
    Accesses *guards = NEW_ARRAY(Accesses, model->moves.count), stable = expr_reads(model->stable);
    EACH (read, stable)
        tracer.usages[read.variable->number].unsettles = true;
    EACH (move, model->moves) {
        bodies[move_at] = code_effects(model, procedures, move.body);
        guards[move_at] = expr_reads(move.guard);
        indices_note(&tracer, bodies[move_at].reads.members);
        indices_note(&tracer, bodies[move_at].writes.members);
        indices_note(&tracer, guards[move_at]);
    }
    LurchFootprint *footprints = NEW_ARRAY(LurchFootprint, model->moves.count);
    uint64_t written_by_all = UINT64_MAX;
    EACH (move, model->moves) {
        LurchFootprint *own = &footprints[move_at];
        own->writes = stands_alone(&tracer, &move, bodies[move_at].writes)
                          ? UINT64_MAX
                          : bits_of(&tracer, bodies[move_at].writes);
        own->touches = own->writes | bits_of(&tracer, bodies[move_at].reads) |
                       bits_of(&tracer, (AccessSet){guards[move_at], false});
        written_by_all &= own->writes;
    }
    return written_by_all ? NULL : footprints;
}
