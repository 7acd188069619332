/* Whether the moments at which a comparison tried its inputs stand for all of real time. */
#ifndef RUNTIME_DIFF_MOMENTS_H
#define RUNTIME_DIFF_MOMENTS_H

#include "diff/product.h"

/* The product is complete. */
bool lurch_moments_suffice(const Product *product);

#endif
