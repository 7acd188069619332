#include "emit/c_state.h"

#include "emit/c_expr.h"
#include "emit/m4.h"

#include <inttypes.h>

/* The parts of LurchLayout, in order. */
typedef enum { HIDDEN, VISIBLE, UNOBSERVED, STEP, SCRATCH, REGION_COUNT } Region;

static const char *const REGION_NAMES[] = {"hidden", "visible", "unobserved", "step", "scratch"};

typedef struct {
    const char *name, *runtime_name;
    int64_t low, high;
} Type;

/* From the narrowest, with the real type last. */
static const Type TYPES[] = {
    {"uint8_t", "LURCH_U8", 0, UINT8_MAX},          {"int8_t", "LURCH_I8", INT8_MIN, INT8_MAX},
    {"int16_t", "LURCH_I16", INT16_MIN, INT16_MAX}, {"int32_t", "LURCH_I32", INT32_MIN, INT32_MAX},
    {"int64_t", "LURCH_I64", INT64_MIN, INT64_MAX}, {"double", "LURCH_REAL", 0, 0}};

enum { TYPE_COUNT = COUNT_OF(TYPES), REAL_TYPE = TYPE_COUNT - 1, ITEMS_IN_A_LINE = 8 };

typedef LIST(const Variable *) Variables;

typedef struct {
    const Identifiers *names;
    Text fields, initial, key_names, keys, hash, table;
    int key_count, table_count;
    int *places;
} Layout;

static int type_of(const Variable *variable) {
    int type = variable->real ? REAL_TYPE : 0;
    while (type < REAL_TYPE &&
           (variable->low < TYPES[type].low || variable->high > TYPES[type].high))
        type++;
    return type;
}

static Region region_of(const Variable *variable) {
    switch (variable->role) {
    case ROLE_HIDDEN: return HIDDEN;
    case ROLE_STEP: return STEP;
    case ROLE_SCRATCH: return SCRATCH;
    default: return variable->observed ? VISIBLE : UNOBSERVED;
    }
}

/* The nth output of SplitMix64, made odd so that no change of one value can leave the hash. */
static uint64_t key_make(int number) {
    uint64_t key = (uint64_t)(number + 1) * 0x9e3779b97f4a7c15;
    key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9;
    key = (key ^ key >> 27) * 0x94d049bb133111eb;
    return (key ^ key >> 31) | 1;
}

static void keys_add(Layout *layout, const Variable *variable, const char *name) {
    if (variable->length)
        m4_call(&layout->key_names, "put_array_keys", "cd", name, layout->key_count);
    else
        m4_call(&layout->key_names, "put_scalar_key", "cc", name,
                c_bits(key_make(layout->key_count)));
    for (int left = variable_elements(variable); left > 0;) {
        Text line = {0};
        for (int at = 0; at < ITEMS_IN_A_LINE / 2 && left > 0; at++, left--)
            text_print(&line, " 0x%016" PRIx64 ",", key_make(layout->key_count++));
        m4_call(&layout->keys, "put_items", "c", line.bytes);
    }
}

static void field_add(Layout *layout, const Variable *variable) {
    const char *name = layout->names->variables[variable->number];
    const Type *type = &TYPES[type_of(variable)];
    Region region = region_of(variable);
    m4_call(&layout->fields, "put_field", "ccdll", type->name, name, variable->length,
            variable->low, variable->high);
    if (!variable->real && variable->initial)
        m4_call(&layout->initial, "put_initial", "cdl", name, variable->length, variable->initial);
    if (region < UNOBSERVED)
        keys_add(layout, variable, name);
    if (region < STEP) {
        layout->places[variable->number] = layout->table_count++;
        m4_call(&layout->table, "put_variable", "tcdcll", variable->name, name,
                variable_elements(variable), type->runtime_name, variable->low, variable->high);
    }
}

/* Fields of one type lie together, so a loop can hash them. */
static void run_add(Layout *layout, Variables run, Region region, int type) {
    int first_key = layout->key_count;
    EACH (variable, run)
        field_add(layout, variable);
    if (region < UNOBSERVED)
        m4_call(&layout->hash, "put_hash_run", "ccdd", TYPES[type].name,
                layout->names->variables[run.items[0]->number], layout->key_count - first_key,
                first_key);
}

/* Returns the name of its first field, or NULL. The widest come first, to need no padding. */
static const char *region_add(Layout *layout, const Model *model, Region region) {
    Variables runs[TYPE_COUNT] = {0};
    EACH (variable, model->variables)
        if (!variable->table && region_of(variable) == region)
            PUSH(runs[type_of(variable)], variable);
    const char *first = NULL;
    for (int type = TYPE_COUNT - 1; type >= 0; type--) {
        if (!runs[type].count)
            continue;
        if (!first) {
            first = layout->names->variables[runs[type].items[0]->number];
            m4_call(&layout->fields, "put_region", "c", REGION_NAMES[region]);
        }
        run_add(layout, runs[type], region, type);
    }
    return first;
}

static void table_add(Text *tables, const Variable *variable, const char *name) {
    Text lines = {0};
    for (int at = 0; at < variable->length;) {
        Text line = {0};
        for (int end = at + ITEMS_IN_A_LINE; at < end && at < variable->length; at++)
            if (variable->real)
                text_print(&line, " %s,", c_real(variable->table[at]));
            else
                text_print(&line, " %" PRId64 ",", (int64_t)variable->table[at]);
        m4_call(&lines, "put_items", "c", line.bytes);
    }
    m4_call(tables, "put_constant_table", "ccc", TYPES[type_of(variable)].name, name,
            text_string(&lines));
}

static void constants_define(Text *input, const Model *model, const Identifiers *names) {
    Text tables = {0}, values = {0};
    EACH (variable, model->variables)
        if (variable->table)
            table_add(&tables, variable, names->variables[variable_at]);
    EACH (state, model->states)
        m4_call(&values, "put_state_value", "cd", names->states[state_at], state.value);
    m4_define_calls(input, "constant_tables", &tables);
    m4_define_calls(input, "state_values", &values);
}

const int *c_state_define(Text *input, const Model *model, const Identifiers *names) {
    Layout layout = {.names = names, .places = NEW_ARRAY(int, model->variables.count)};
    for (int number = 0; number < model->variables.count; number++)
        layout.places[number] = NONE;
    const char *firsts[REGION_COUNT];
    for (Region region = HIDDEN; region < REGION_COUNT; region++)
        firsts[region] = region_add(&layout, model, region);
    const char *first = "stale"; /* an empty region starts where the next one does */
    for (int region = REGION_COUNT - 1; region >= 0; region--) {
        first = firsts[region] ? firsts[region] : first;
        m4_define(input, string_format("first_%s", REGION_NAMES[region]), first);
    }
    m4_define_calls(input, "fields", &layout.fields);
    m4_define_calls(input, "initial_values", &layout.initial);
    m4_define_calls(input, "key_names", &layout.key_names);
    m4_define_calls(input, "keys", &layout.keys);
    m4_define_calls(input, "hash_runs", &layout.hash);
    m4_define_table(input, "variables", &layout.table, layout.table_count);
    constants_define(input, model, names);
    return layout.places;
}
