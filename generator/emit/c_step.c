#include "emit/c_step.h"

#include "emit/c_expr.h"
#include "emit/c_guards.h"
#include "emit/c_statements.h"
#include "emit/m4.h"

enum {
    MOVES_IN_A_FUNCTION = 64,
    MOVES_IN_THE_LOOP = 128,
    LOOP_WEIGHT = 6000,        /* of the moves that are compiled into the loop */
    LARGE_WEIGHT = 5000,       /* of a model whose code is worth sharing */
    INLINE_GROUP_WEIGHT = 160, /* of all the copies of a group */
    INLINE_PROCEDURE_WEIGHT = 100
};

typedef struct {
    const Model *model;
    CWriter writer;
    CExpressions *expressions;
    const RefreshPlan *plan;
    StaleWriter stale;
    bool in_loop; /* the moves are compiled into the loop */
    int64_t weight;
} Emitter;

static int words_for(int bits) {
    return bits ? (bits + WORD_BITS - 1) / WORD_BITS : 1;
}

static uint64_t bit_of(int number) {
    return (uint64_t)1 << number % WORD_BITS;
}

static const char *body_write(Emitter *emitter, Code body, int depth, bool sets_stale) {
    return c_statements_write(&emitter->writer, body, depth,
                              sets_stale && emitter->plan->tracked ? &emitter->stale : NULL);
}

static Effects effects_of(const Emitter *emitter, Code code) {
    return code_effects(emitter->model, emitter->writer.effects, code);
}

static void procedures_define(Emitter *emitter, Text *input) {
    const Model *model = emitter->model;
    Text calls = {0};
    EACH (procedure, model->procedures) {
        const Effects *effects = &emitter->writer.effects[procedure_at];
        m4_call(&calls, "put_procedure", "ctbbc", emitter->writer.names->procedures[procedure_at],
                comment_make(procedure->at, procedure->name), effects->ends_path,
                effects->weight <= INLINE_PROCEDURE_WEIGHT,
                body_write(emitter, procedure->body, 1, emitter->plan->procedures[procedure_at]));
    }
    m4_define_calls(input, "procedures", &calls);
    m4_define(input, "start", body_write(emitter, model->start, 1, false));
    m4_define(input, "microstep", body_write(emitter, model->microstep, 1, true));
}

static bool group_is_inlined(const Emitter *emitter, const Group *group) {
    return emitter->in_loop && group->uses && group->weight * group->uses <= INLINE_GROUP_WEIGHT;
}

static void guards_write(Emitter *emitter, Text *calls, int number) {
    const Group *group = &emitter->plan->groups.items[number];
    uint64_t bits = 0;
    EACH (move, group->moves)
        bits |= bit_of(move);
    m4_call(calls, "put_guard_group", "dbdcc", number, group_is_inlined(emitter, group),
            group->moves.items[0] / WORD_BITS, c_bits(bits),
            c_guards_write(emitter->expressions, emitter->model, group->moves));
}

static void claim_write(Emitter *emitter, Text *calls, int number) {
    const Group *group = &emitter->plan->groups.items[number];
    const ModelClaim *claim = &emitter->model->claims.items[group->claim];
    m4_call(calls, claim->kind == LURCH_CLAIM_INVARIANT ? "put_invariant" : "put_reachable",
            "dbctd", group->claim, group_is_inlined(emitter, group),
            c_expression(emitter->expressions, claim->condition),
            comment_make(claim->at, claim->text), claim->fault);
}

static const char *words_write(const uint64_t *words, int count) {
    Text calls = {0};
    for (int word = 0; word < count; word++)
        m4_call(&calls, "put_word", "c", c_bits(words[word]));
    return text_string(&calls);
}

static void groups_define(Emitter *emitter, Text *input) {
    const RefreshPlan *plan = emitter->plan;
    int stale_words = words_for(plan->groups.count);
    uint64_t *guards = NEW_ARRAY(uint64_t, stale_words), *gated = NEW_ARRAY(uint64_t, stale_words);
    Text functions = {0}, guard_list = {0}, claim_list = {0};
    EACH (group, plan->groups) {
        emitter->weight += group.weight * (group_is_inlined(emitter, &group) ? 1 + group.uses : 1);
        if (group.claim != NONE) {
            claim_write(emitter, &functions, group_at);
            m4_call(&claim_list, "put_listed_claim", "ddc", group.claim, group_at / WORD_BITS,
                    c_bits(bit_of(group_at)));
            continue;
        }
        guards_write(emitter, &functions, group_at);
        m4_call(&guard_list, "put_listed_group", "db", group_at, group.gated);
        guards[group_at / WORD_BITS] |= bit_of(group_at);
        gated[group_at / WORD_BITS] |= group.gated ? bit_of(group_at) : 0;
    }
    m4_define_calls(input, "groups", &functions);
    m4_define_calls(input, "guard_list", &guard_list);
    m4_define_calls(input, "claim_list", &claim_list);
    m4_define_number(input, "stale_words", stale_words);
    m4_define(input, "guard_groups", words_write(guards, stale_words));
    m4_define(input, "gated_groups", words_write(gated, stale_words));
    m4_define_flag(input, "tracking", plan->tracked && guard_list.length);
}

static void gate_define(const Model *model, Text *input) {
    int words = words_for(model->moves.count);
    uint64_t *gated = NEW_ARRAY(uint64_t, words);
    EACH (move, model->moves)
        gated[move_at / WORD_BITS] |= move_is_gated(model, &move) ? bit_of(move_at) : 0;
    m4_define_number(input, "move_words", words);
    m4_define(input, "gated_moves", words_write(gated, words));
    m4_define_flag(input, "gating", !expr_always(model->quiet, 1));
}

static const char *direct_ending_write(const Emitter *emitter, Numbers groups) {
    Text calls = {0}, claims = {0};
    EACH (number, groups) {
        int claim = emitter->plan->groups.items[number].claim;
        if (claim == NONE)
            m4_call(&calls, "put_refresh", "d", number);
        else
            m4_call(&claims, "put_check", "d", claim);
    }
    m4_call(&calls, "put_direct_end", "c", text_string(&claims));
    return calls.bytes;
}

static const char *cases_write(Emitter *emitter, int first, int end) {
    Text calls = {0};
    for (int number = first; number < end && number < emitter->model->moves.count; number++) {
        const Move *move = &emitter->model->moves.items[number];
        const MovePlan *plan = &emitter->plan->moves[number];
        m4_call(&calls, "put_move", "dtcc", number, comment_make(move->at, move->line),
                body_write(emitter, move->body, 2, !plan->direct),
                plan->direct ? direct_ending_write(emitter, plan->groups) : "put_indirect_end()");
    }
    return text_string(&calls);
}

static void moves_define(Emitter *emitter, Text *input) {
    int count = emitter->model->moves.count;
    Text parts = {0}, part_list = {0};
    for (int first = 0; !emitter->in_loop && first < count; first += MOVES_IN_A_FUNCTION) {
        m4_call(&parts, "put_part", "dc", first / MOVES_IN_A_FUNCTION,
                cases_write(emitter, first, first + MOVES_IN_A_FUNCTION));
        m4_call(&part_list, "put_listed_part", "d", first / MOVES_IN_A_FUNCTION);
    }
    m4_define_calls(input, "parts", &parts);
    m4_define_calls(input, "part_list", &part_list);
    m4_define_number(input, "part_size", MOVES_IN_A_FUNCTION);
    m4_define(input, "cases", emitter->in_loop ? cases_write(emitter, 0, count) : "");
    m4_define_flag(input, "inlining", emitter->in_loop);
}

static void conditions_define(Emitter *emitter, Text *input) {
    const Model *model = emitter->model;
    CExpressions *expressions = emitter->expressions;
    Text claims = {0};
    EACH (claim, model->claims)
        m4_call(&claims, "put_holds", "dcc", claim_at, c_expression(expressions, claim.condition),
                claim.response ? c_expression(expressions, claim.response) : "");
    m4_define_calls(input, "holds", &claims);
    m4_define(input, "stable", c_expression(expressions, model->stable));
    m4_define(input, "quiet", c_guard(expressions, model->quiet));
    m4_define(input, "finished", c_expression(expressions, model->finished));
    m4_define(input, "deadline", c_expression(expressions, model->deadline));
}

/* Weighs the moves, and so decides whether they fit in the loop. Returns a step's mean cost. */
static int64_t moves_weigh(Emitter *emitter) {
    const Model *model = emitter->model;
    int64_t cost = 0, weight = 0, settling = effects_of(emitter, model->microstep).cost;
    int direct = 0, searched = 0;
    EACH (move, model->moves) {
        const MovePlan *plan = &emitter->plan->moves[move_at];
        Effects effects = effects_of(emitter, move.body);
        weight += effects.weight;
        cost += effects.cost + (plan->direct ? 0 : settling + emitter->plan->groups.count / 8 + 8);
        EACH (group, plan->groups)
            cost += emitter->plan->groups.items[group].weight / 4;
        direct += plan->direct && !move.replay_only;
        searched += !move.replay_only;
    }
    emitter->in_loop =
        2 * direct >= searched && model->moves.count <= MOVES_IN_THE_LOOP && weight <= LOOP_WEIGHT;
    emitter->weight += emitter->in_loop ? 2 * weight : weight;
    return 1 + cost / (model->moves.count ? model->moves.count : 1);
}

static void procedures_weigh(Emitter *emitter) {
    const Model *model = emitter->model;
    for (int at = 0; at < model->procedures.count; at++)
        emitter->weight += emitter->writer.effects[at].weight;
    emitter->weight += effects_of(emitter, model->start).weight;
    emitter->weight += effects_of(emitter, model->microstep).weight;
}

int64_t c_step_define(Text *input, const Model *model, const Identifiers *names) {
    const Effects *effects = procedures_effects(model);
    Emitter emitter = {.model = model,
                       .expressions = c_expressions_new(model, names),
                       .plan = refresh_plan(model, effects)};
    emitter.writer = (CWriter){
        .model = model, .names = names, .effects = effects, .expressions = emitter.expressions};
    emitter.stale = (StaleWriter){.plan = emitter.plan, .names = names};
    m4_define_number(input, "step_cost", moves_weigh(&emitter));
    procedures_weigh(&emitter);
    emitter.writer.shares_cases = emitter.weight > LARGE_WEIGHT;
    procedures_define(&emitter, input);
    groups_define(&emitter, input);
    gate_define(model, input);
    moves_define(&emitter, input);
    conditions_define(&emitter, input);
    m4_define_calls(input, "touches", &emitter.stale.touches);
    m4_define_calls(input, "shared", &emitter.expressions->definitions);
    m4_define_flag(input, "math", emitter.expressions->needs_math);
    return emitter.weight;
}
