/* The rest of the arithmetic mod p, built on the kernel and under the same rules. */
#ifndef OCTA_FIELD_H
#define OCTA_FIELD_H

#include "octa_kernel.h"

OCTA_PER_CURVE_DATA const octa_fe OCTA_FE_ZERO, OCTA_FE_ONE;

/* Ignores the bits from OCTA_FIELD_BITS up. */
OCTA_PER_CURVE void octa_fe_decode(octa_fe *out, const uint8_t bytes[OCTA_BYTES]);

/* These two write the value below p. */
OCTA_PER_CURVE void octa_fe_reduce(octa_fe *value, const octa_fe *a);
OCTA_PER_CURVE void octa_fe_encode(uint8_t bytes[OCTA_BYTES], const octa_fe *a);

/* 1 if the words hold a value below p, else 0. */
OCTA_PER_CURVE uint32_t octa_fe_is_canonical(const octa_fe *a);

/* These two answer 1 or 0, for the value below p. */
OCTA_PER_CURVE uint32_t octa_fe_is_zero(const octa_fe *a);
OCTA_PER_CURVE uint32_t octa_fe_is_odd(const octa_fe *a);

/* The inverse of zero is zero. */
OCTA_PER_CURVE void octa_fe_invert(octa_fe *out, const octa_fe *a);

/* Sets `out` to a square root of u / v and returns 1, or returns 0 if there is none. */
OCTA_PER_CURVE uint32_t octa_fe_sqrt_ratio(octa_fe *out, const octa_fe *u, const octa_fe *v);

static inline void octa_fe_negate(octa_fe *out, const octa_fe *a)
{
    octa_fe_subtract(out, &OCTA_FE_ZERO, a);
}

#endif
