/* The field operations that each CPU has its own code for. Arithmetic is mod p, in constant time.
 * Any value of the words is an element, and an output may be one of the inputs. */
#ifndef OCTA_KERNEL_H
#define OCTA_KERNEL_H

#include "octa_curve.h"

#define OCTA_FIELD_MAX_FACTOR 0xFFFFFFU

typedef struct octa_fe {
    uint32_t word[OCTA_WORDS];
} octa_fe;

OCTA_PER_CURVE void octa_fe_add(octa_fe *out, const octa_fe *a, const octa_fe *b);
OCTA_PER_CURVE void octa_fe_subtract(octa_fe *out, const octa_fe *a, const octa_fe *b);
OCTA_PER_CURVE void octa_fe_multiply(octa_fe *out, const octa_fe *a, const octa_fe *b);
OCTA_PER_CURVE void octa_fe_square(octa_fe *out, const octa_fe *a);

/* out = a + b * factor, for a factor up to OCTA_FIELD_MAX_FACTOR */
OCTA_PER_CURVE void octa_fe_add_scaled(octa_fe *out, const octa_fe *a, const octa_fe *b,
                                       uint32_t factor);

static inline void octa_fe_copy(octa_fe *to, const octa_fe *from)
{
    memcpy(to, from, sizeof *to);
}

/* Copies `from` to `to` if `bit` is 1, and not if it is 0. */
OCTA_PER_CURVE void octa_fe_copy_if(octa_fe *to, const octa_fe *from, uint32_t bit);

/* The ladder works on pairs, and one call for both saves Cortex-M4 a fiftieth of its time. */
typedef struct octa_pair {
    octa_fe x, z;
} octa_pair;

#ifdef OCTA_PAIRS_IN_ASSEMBLY
void octa_pair_sum_and_difference(octa_pair *out, const octa_pair *in);
void octa_pair_copy_if(octa_pair *to, const octa_pair *from, uint32_t bit);
#else
/* `out` is not `in`. */
static inline void octa_pair_sum_and_difference(octa_pair *out, const octa_pair *in)
{
    octa_fe_add(&out->x, &in->x, &in->z);
    octa_fe_subtract(&out->z, &in->x, &in->z);
}

static inline void octa_pair_copy_if(octa_pair *to, const octa_pair *from, uint32_t bit)
{
    octa_fe_copy_if(&to->x, &from->x, bit);
    octa_fe_copy_if(&to->z, &from->z, bit);
}
#endif

/* For the kernels in C: stores a column's word and returns its carry. */
static inline uint32_t octa_settle(uint32_t *word, uint64_t column)
{
    *word = (uint32_t)(column & UINT32_MAX);
    return (uint32_t)(column >> 32);
}

#endif
