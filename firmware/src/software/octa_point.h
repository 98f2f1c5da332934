/* Points of a x^2 + y^2 = 1 + d x^2 y^2, where a is 1 or -1, with the complete formulas of Hisil,
 * Wong, Carter and Dawson, "Twisted Edwards Curves Revisited". All take constant time, but for
 * the refusal of an encoding. */
#ifndef OCTA_POINT_H
#define OCTA_POINT_H

#include <stdbool.h>

#include "octa_field.h"

/* The point (x / z, y / z), with t = xy / z. */
typedef struct octa_point {
    octa_fe x, y, z, t;
} octa_point;

/* A point made ready for adding: (y + x, y - x, 2dt). Its z is kept apart, as it is often 1. */
typedef struct octa_addend {
    octa_fe sum, difference, product;
} octa_addend;

OCTA_PER_CURVE void octa_point_set_neutral(octa_point *p);
OCTA_PER_CURVE void octa_point_double(octa_point *p);

/* Quicker, but leaves t stale: only an addition and octa_addend_from_point read it. */
OCTA_PER_CURVE void octa_point_double_without_t(octa_point *p);

/* p = p + q, or p - q if `sign` is negative. The sign is public. `q_z` is null if it is 1. */
OCTA_PER_CURVE void octa_point_add(octa_point *p, int sign, const octa_addend *q,
                                   const octa_fe *q_z);

OCTA_PER_CURVE void octa_addend_from_point(octa_addend *out, const octa_point *p);
OCTA_PER_CURVE void octa_addend_negate_if(octa_addend *q, uint32_t bit);

/* Makes z 1, and leaves t stale. */
OCTA_PER_CURVE void octa_point_normalise(octa_point *p);

/* The point is normalised. */
OCTA_PER_CURVE void octa_point_encode(uint8_t bytes[OCTA_POINT_BYTES], const octa_point *p);

/* Accepts only the canonical encoding of a point of the curve, and gives z = 1. */
OCTA_PER_CURVE bool octa_point_decode(octa_point *p, const uint8_t bytes[OCTA_POINT_BYTES]);

#endif
