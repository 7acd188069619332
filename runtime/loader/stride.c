/* The stride for a model that TinyCC compiled. It calls the model's step through a pointer. */
#include "loader/stride.h"

typedef struct {
    LurchState head;
} State;

static const LurchModel *quick;

#define MODEL_ENABLED(state) ((const uint64_t *)((const char *)(state) + quick->layout.enabled))
#define MODEL_WORDS ((int)((quick->layout.size - quick->layout.enabled) / sizeof(uint64_t)))
#define MODEL_LOOPS true
#define model_step(run, state, move) quick->step(run, &(state)->head, move)
#include "lurch_stride.h"

void lurch_stride_supply(LurchModel *model, const LurchModel *loaded) {
    quick = loaded;
    model->stride = model_stride;
}

int lurch_lowest_bit(uint64_t word) {
    return __builtin_ctzll(word);
}
