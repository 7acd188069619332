/* Which values a model's variables take in practice, judged from some random paths. */
#ifndef LANES_SAMPLE_H
#define LANES_SAMPLE_H

#include "model/model.h"

/* What was stored in one variable. */
typedef struct {
    int64_t low, high;
    int length;      /* 1 more than the highest index */
    bool is_settled; /* longer paths, or more of them, would probably add little to that */
    /* The elements that Model.start leaves, or NULL if they vary or a step may well change them. */
    const double *fixed;
} Usage;

/* One for each variable. It is a function of the model, and takes a bounded effort. */
Usage *usages_sample(const Model *model);

#endif
