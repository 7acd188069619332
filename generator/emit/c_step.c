#include "emit/c_step.h"

#include "emit/c_guards.h"
#include "emit/m4.h"
#include "emit/refresh.h"
#include "emit/statements.h"

#include <inttypes.h>

enum {
    MOVES_IN_A_FUNCTION = 64,
    MOVES_IN_THE_LOOP = 128,
    LOOP_WEIGHT = 6000,        /* of the moves that are compiled into the loop */
    INLINE_GROUP_WEIGHT = 160, /* of all the copies of a group */
    INLINE_PROCEDURE_WEIGHT = 100,
    INLINE_MASKS = 3
};

typedef struct {
    const Model *model;
    Writer writer;
    CExpressions *expressions;
    const RefreshPlan *plan;
    bool marks_stale; /* the code in hand does */
    bool in_loop;     /* the moves are compiled into the loop */
    Text touches;     /* functions that set the stale bits of widely read variables */
    int touch_count;
    int64_t weight;
} Emitter;

static const char *hex(uint64_t bits) {
    return string_format("0x%" PRIx64 "u", bits);
}

static int words_for(int bits) {
    return bits ? (bits + WORD_BITS - 1) / WORD_BITS : 1;
}

static uint64_t bit_of(int number) {
    return (uint64_t)1 << number % WORD_BITS;
}

static const char *expression_write(const Writer *writer, Expr *expr) {
    const Emitter *emitter = writer->target;
    return c_expression(emitter->expressions, expr);
}

static void masks_write(Text *calls, const char *indent, Masks masks) {
    EACH (mask, masks)
        m4_call(calls, "put_stale", "cdc", indent, mask.word, hex(mask.bits));
}

static void touch_write(Emitter *emitter, const char *indent, Channel *channel) {
    if (!channel->label) {
        Text body = {0};
        channel->label = ++emitter->touch_count;
        masks_write(&body, indentation(1), channel->groups);
        m4_call(&emitter->touches, "put_touch_function", "dcc", channel->label,
                emitter->writer.names->variables[channel->variable->number], body.bytes);
    }
    m4_call(emitter->writer.calls, "put_touch", "cd", indent, channel->label);
}

/* One line sets the stale bits for all the assignments of a sequence. */
static void sequence_begin(const Writer *writer, const char *indent, Code code) {
    Emitter *emitter = writer->target;
    Masks masks = {0};
    for (const Stmt *stmt = code.first; stmt && emitter->marks_stale; stmt = stmt->next) {
        Access written;
        Channel *channels[2];
        int count =
            stmt_writes(stmt, &written) ? refresh_channels(emitter->plan, written, channels) : 0;
        for (int at = 0; at < count; at++)
            if (channels[at]->groups.count > INLINE_MASKS)
                touch_write(emitter, indent, channels[at]);
            else
                EACH (mask, channels[at]->groups)
                    masks_add(&masks, mask);
    }
    masks_write(writer->calls, indent, masks);
}

static const char *body_write(Emitter *emitter, Code body, int depth, bool marks_stale) {
    Text calls = {0};
    emitter->marks_stale = marks_stale && emitter->plan->tracked;
    emitter->writer.calls = &calls;
    statements_write(&emitter->writer, body, depth);
    emitter->writer.calls = NULL;
    return text_string(&calls);
}

static Effects effects_of(const Emitter *emitter, Code code) {
    return code_effects(emitter->model, emitter->writer.effects, code);
}

static void procedures_define(Emitter *emitter, Text *input) {
    const Model *model = emitter->model;
    Text calls = {0};
    EACH (procedure, model->procedures) {
        const Effects *effects = &emitter->writer.effects[procedure_at];
        emitter->weight += effects->weight;
        m4_call(&calls, "put_procedure", "ctbbc", emitter->writer.names->procedures[procedure_at],
                comment_make(procedure->at, procedure->name), effects->ends_path,
                effects->weight <= INLINE_PROCEDURE_WEIGHT,
                body_write(emitter, procedure->body, 1, emitter->plan->procedures[procedure_at]));
    }
    m4_define(input, "procedures", text_string(&calls));
    m4_define(input, "start", body_write(emitter, model->start, 1, false));
    m4_define(input, "microstep", body_write(emitter, model->microstep, 1, true));
    emitter->weight += effects_of(emitter, model->start).weight;
    emitter->weight += effects_of(emitter, model->microstep).weight;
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
            group->moves.items[0] / WORD_BITS, hex(bits),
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
        m4_call(&calls, "put_word", "c", hex(words[word]));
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
                    hex(bit_of(group_at)));
            continue;
        }
        guards_write(emitter, &functions, group_at);
        m4_call(&guard_list, "put_listed_group", "db", group_at, group.gated);
        guards[group_at / WORD_BITS] |= bit_of(group_at);
        gated[group_at / WORD_BITS] |= group.gated ? bit_of(group_at) : 0;
    }
    m4_define(input, "groups", text_string(&functions));
    m4_define(input, "guard_list", text_string(&guard_list));
    m4_define(input, "claim_list", text_string(&claim_list));
    m4_define(input, "stale_words", string_format("%d", stale_words));
    m4_define(input, "guard_groups", words_write(guards, stale_words));
    m4_define(input, "gated_groups", words_write(gated, stale_words));
    m4_define(input, "tracking", plan->tracked && guard_list.length ? "true" : "false");
}

static void gate_define(const Model *model, Text *input) {
    int words = words_for(model->moves.count);
    uint64_t *gated = NEW_ARRAY(uint64_t, words);
    EACH (move, model->moves)
        gated[move_at / WORD_BITS] |= move_is_gated(model, &move) ? bit_of(move_at) : 0;
    m4_define(input, "move_words", string_format("%d", words));
    m4_define(input, "gated_moves", words_write(gated, words));
    m4_define(input, "gating", expr_always(model->quiet, 1) ? "false" : "true");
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
    m4_define(input, "parts", text_string(&parts));
    m4_define(input, "part_list", text_string(&part_list));
    m4_define(input, "part_size", string_format("%d", MOVES_IN_A_FUNCTION));
    m4_define(input, "cases", emitter->in_loop ? cases_write(emitter, 0, count) : "");
    m4_define(input, "inlining", emitter->in_loop ? "true" : "false");
}

static void conditions_define(Emitter *emitter, Text *input) {
    const Model *model = emitter->model;
    CExpressions *expressions = emitter->expressions;
    Text claims = {0};
    EACH (claim, model->claims)
        m4_call(&claims, "put_holds", "dcc", claim_at, c_expression(expressions, claim.condition),
                claim.response ? c_expression(expressions, claim.response) : "");
    m4_define(input, "holds", text_string(&claims));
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

int64_t c_step_define(Text *input, const Model *model, const Identifiers *names) {
    const Effects *effects = procedures_effects(model);
    Emitter emitter = {.model = model,
                       .expressions = c_expressions_new(model, names),
                       .plan = refresh_plan(model, effects)};
    emitter.writer = (Writer){.model = model,
                              .names = names,
                              .effects = effects,
                              .target = &emitter,
                              .expression = expression_write,
                              .sequence_begin = sequence_begin};
    m4_define(input, "step_cost", string_format("%" PRId64, moves_weigh(&emitter)));
    procedures_define(&emitter, input);
    groups_define(&emitter, input);
    gate_define(model, input);
    moves_define(&emitter, input);
    conditions_define(&emitter, input);
    m4_define(input, "touches", text_string(&emitter.touches));
    m4_define(input, "shared", text_string(&emitter.expressions->definitions));
    m4_define(input, "math", emitter.expressions->needs_math ? "true" : "false");
    return emitter.weight;
}
