/* Lanes run the code of every move in every sweep, and take long to compile. So they pay only where
 * many regions move side by side, the code for each is short, and the model is too large for a
 * quick proof. The model's shape is judged first, and the code's size once it is built. */
#include "lanes/engine.h"

#include "emit/c_expr.h"
#include "emit/m4.h"

#include <math.h>

enum {
    LARGEST_CODE = 300000,   /* operations, even where the user asks for lanes */
    WORTHWHILE_CODE = 50000, /* where they are chosen for speed */
    CHEAP_CODE = 2000,       /* where they are added just in case */
    FEWEST_REGIONS = 4,
    OPERATIONS_A_REGION = 600,
    SHORTEST_HEAD_START = 100, /* ms */
    LONGEST_HEAD_START = 1000,
    WEIGHT_A_MS = 20,  /* so much weight of the scalar source adds 1 ms to the head start */
    PROVABLE_BITS = 30 /* a model with fewer states may soon be proved */
};

/* How many regions can be active together, and the base-2 logarithm of the number of states. */
typedef struct {
    int regions;
    double bits;
} Breadth;

/* Parts that are active together multiply their states, and alternatives add them. */
static Breadth breadth_join(Breadth a, Breadth b, bool together) {
    if (together)
        return (Breadth){a.regions + b.regions, a.bits + b.bits};
    if (!a.regions)
        return b;
    return (Breadth){a.regions > b.regions ? a.regions : b.regions,
                     fmax(a.bits, b.bits) + log2(1 + exp2(-fabs(a.bits - b.bits)))};
}

static Breadth breadth_measure(const Model *model) {
    Breadth *inner = NEW_ARRAY(Breadth, model->states.count), whole = {0}, chart = {0};
    for (int at = model->states.count - 1; at >= 0; at--) {
        const ModelState *state = &model->states.items[at];
        Breadth own = inner[at].regions ? inner[at] : (Breadth){1, 0};
        if (state->parent == NONE)
            chart = breadth_join(chart, own, false);
        else
            inner[state->parent] = breadth_join(inner[state->parent], own,
                                                model->states.items[state->parent].parallel);
        if (at == 0 || !string_equal(state->chart, state[-1].chart)) {
            whole = breadth_join(whole, chart, true);
            chart = (Breadth){0};
        }
    }
    EACH (variable, model->variables)
        if (variable->role == ROLE_DATA && variable->observed && !variable->real)
            whole.bits +=
                log2((double)(variable->high - variable->low + 1)) * variable_elements(variable);
    return whole;
}

/* A reason against lanes that can be seen without building them. */
static Obstacle early_obstacle(const Model *model, Breadth breadth) {
    if (model->obligations.count)
        return (Obstacle){"only scalar walks look for the cycles that break this setting",
                          model->claims.items[model->obligations.items[0].claim].at};
    if (breadth.regions < FEWEST_REGIONS)
        return (Obstacle){"few regions run side by side", {0}};
    if (breadth.bits < PROVABLE_BITS)
        return (Obstacle){"the model is small enough to check before they would compile", {0}};
    return (Obstacle){0};
}

Engine engine_deferred(const Model *model, LanesWish wish, int64_t weight) {
    if (wish == WISH_NONE)
        return (Engine){.obstacle.cause = "the checker was made without them"};
    if (model->host)
        return (Engine){.obstacle = {string_format("only scalar walks can run the C of '%s'",
                                                   model->host->sites.items[0].symbol->name),
                                     model->host->sites.items[0].at}};
    int64_t wait = SHORTEST_HEAD_START + weight / WEIGHT_A_MS;
    return (Engine){.obstacle = early_obstacle(model, breadth_measure(model)),
                    .head_start_ms = wait < LONGEST_HEAD_START ? (int)wait : LONGEST_HEAD_START};
}

Engine engine_choose(const Model *model, LanesWish wish, int64_t weight) {
    Engine engine = engine_deferred(model, wish, weight);
    if (model->host && wish == WISH_ALWAYS)
        fail_at(engine.obstacle.at, "this model cannot run in lanes: %s", engine.obstacle.cause);
    if (wish == WISH_NONE || model->host || (wish == WISH_IF_FASTER && engine.obstacle.cause))
        return engine;
    int limit = engine.obstacle.cause ? CHEAP_CODE : WORTHWHILE_CODE;
    Blaster *blaster = blaster_new(model, wish == WISH_ALWAYS ? LARGEST_CODE : limit);
    Sweep sweep = sweep_build(blaster);
    if (blaster->obstacle.cause && wish == WISH_ALWAYS)
        fail_at(blaster->obstacle.at, "this model cannot run in lanes: %s",
                blaster->obstacle.cause);
    if (blaster->obstacle.cause)
        return (Engine){.obstacle = blaster->obstacle};
    if (!engine.obstacle.cause &&
        blaster->circuit.size > (int64_t)OPERATIONS_A_REGION * breadth_measure(model).regions)
        engine.obstacle.cause = "each step would take too many operations";
    bool is_cheap = wish == WISH_IF_CHEAP && blaster->circuit.size <= CHEAP_CODE;
    if (wish == WISH_ALWAYS || is_cheap || !engine.obstacle.cause)
        engine.sweep = sweep;
    return engine;
}

static void literal_add(Text *text, const char *string) {
    text_add(text, string ? "\"" : "NULL");
    for (const char *byte = string; byte && *byte; byte++)
        c_byte_spell(text, (unsigned char)*byte);
    text_add(text, string ? "\"" : "");
}

/* Most checks start with nothing of the lanes but this, so it does not wait for m4. */
static void plan_add(Text *text, const Engine *engine) {
    Location at = engine->obstacle.at;
    text_print(text, "\nstatic const LurchLanePlan model_lanes = {\n    %s, ",
               engine->sweep.masker ? "&lanes_code" : "NULL");
    literal_add(text, engine->obstacle.cause);
    text_add(text, ", {");
    literal_add(text, at.source ? at.source->path : NULL);
    text_print(text, ", %d}, %d};\n", at.line, engine->head_start_ms);
}

void lanes_emit(CSource *source, const Engine *engine, const char *templates) {
    source->has_lanes = engine->sweep.masker != NULL;
    if (source->has_lanes) {
        Text input = {0};
        sweep_define(&input, &engine->sweep);
        Text text = m4_run(&input, templates, string_words("lanes"), c_byte_spell);
        text_append(&source->text, text.bytes, text.length);
    }
    plan_add(&source->text, engine);
}
