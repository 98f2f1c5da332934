/* The core's commands in software. All but verification take constant time, and leave secrets on
 * the stack for the caller to wipe. */
#ifndef OCTA_COMMANDS_H
#define OCTA_COMMANDS_H

#include "octacurve.h"
#include "octa_point.h"

OCTA_PER_CURVE octa_status octa_software_exchange(uint8_t result[OCTA_BYTES],
                                                  const uint8_t scalar[OCTA_BYTES],
                                                  const uint8_t u[OCTA_BYTES]);

OCTA_PER_CURVE octa_status octa_software_exchange_public(uint8_t result[OCTA_BYTES],
                                                         const uint8_t scalar[OCTA_BYTES]);

OCTA_PER_CURVE void octa_software_base_multiply(uint8_t result[OCTA_POINT_BYTES],
                                                const uint8_t scalar[OCTA_BYTES]);

OCTA_PER_CURVE octa_status octa_software_point_multiply(uint8_t result[OCTA_POINT_BYTES],
                                                        const uint8_t scalar[OCTA_BYTES],
                                                        const uint8_t point[OCTA_POINT_BYTES]);

/* `challenge` is below L. */
OCTA_PER_CURVE octa_status octa_software_verify(const uint8_t challenge[OCTA_BYTES],
                                                const uint8_t public_key[OCTA_POINT_BYTES],
                                                const uint8_t signature[2 * OCTA_POINT_BYTES]);

/* Their loops, which the protected commands share. */

/* An exchange by any multiple of the cofactor, on points whose coordinates begin times `scale`. */
OCTA_PER_CURVE octa_status octa_ladder(uint8_t result[OCTA_BYTES], const uint8_t *scalar,
                                       size_t bits, const uint8_t u[OCTA_BYTES],
                                       const octa_fe *scale);

/* The end of an exchange: x / z, or the u coordinate that `p` maps to. They overwrite those. */
OCTA_PER_CURVE octa_status octa_encode_u(uint8_t result[OCTA_BYTES], octa_fe *x, octa_fe *z);
OCTA_PER_CURVE octa_status octa_point_encode_u(uint8_t result[OCTA_BYTES], octa_point *p);

/* These two turn `total` from the neutral element, at any scale, into scalar * B or * base. */
OCTA_PER_CURVE void octa_comb(octa_point *total, const uint8_t scalar[OCTA_BYTES]);
OCTA_PER_CURVE void octa_double_and_add(octa_point *total, const uint8_t scalar[OCTA_BYTES],
                                        size_t bits, const octa_addend *base);

#endif
