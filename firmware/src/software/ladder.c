/* X25519 and X448 by Montgomery's ladder (RFC 7748, section 5). */
#include "../octa_secret.h"
#include "octa_commands.h"
#include "octa_constants.h"
#include "octa_field.h"

/* (P, Q) becomes (2P, P + Q), or (2Q, P + Q) if `swap` is 1. u is the affine coordinate of P - Q.
 * The sum is symmetric, so only the doubling has to choose. Without u, it is left out. */
static void step(octa_pair *p, octa_pair *q, const octa_fe *u, uint32_t swap)
{
    octa_pair ab, cd;
    octa_fe *a = &ab.x, *b = &ab.z, *c = &cd.x, *d = &cd.z;
    octa_pair_sum_and_difference(&ab, p);
    octa_pair_sum_and_difference(&cd, q);

    /* P + Q = ((DA + CB)^2 : u (DA - CB)^2) */
    if (u != NULL) {
        octa_fe_multiply(&p->x, d, a);
        octa_fe_multiply(&p->z, c, b);
        octa_pair_sum_and_difference(q, p);
        octa_fe_square(&q->x, &q->x);
        octa_fe_square(&q->z, &q->z);
        octa_fe_multiply(&q->z, &q->z, u);
    }

    /* 2P = (AA BB : E (AA + a24 E)), with E = AA - BB */
    octa_fe *aa = a, *bb = b, *e = c;
    octa_pair_copy_if(&ab, &cd, swap);
    octa_fe_square(aa, a);
    octa_fe_square(bb, b);
    octa_fe_subtract(e, aa, bb);
    octa_fe_add_scaled(&p->z, aa, e, OCTA_LADDER_A24);
    octa_fe_multiply(&p->z, &p->z, e);
    octa_fe_multiply(&p->x, aa, bb);
}

octa_status octa_ladder(uint8_t result[OCTA_BYTES], const uint8_t *scalar, size_t bits,
                        const uint8_t u[OCTA_BYTES], const octa_fe *scale)
{
    octa_fe base;
    octa_fe_decode(&base, u);

    octa_pair p, q; /* the neutral element and the peer's point */
    octa_fe_copy(&p.x, scale);
    octa_fe_copy(&p.z, &OCTA_FE_ZERO);
    octa_fe_copy(&q.z, scale);
    octa_fe_multiply(&q.x, scale, &base);

    /* The last bits are zero, so the points end unswapped, and Q is then of no use. */
    uint32_t previous = 0;
    for (size_t i = bits; i-- > 0;) {
        const uint32_t bit = octa_bit(scalar, i);
        step(&p, &q, i < OCTA_COFACTOR_BITS ? NULL : &base, bit ^ previous);
        previous = bit;
    }
    return octa_encode_u(result, &p.x, &p.z);
}

octa_status octa_encode_u(uint8_t result[OCTA_BYTES], octa_fe *x, octa_fe *z)
{
    octa_fe_invert(z, z);
    octa_fe_multiply(x, x, z);
    octa_fe_encode(result, x);

    /* Zero is refused, which makes it public. */
    return octa_fe_is_zero(x) ? OCTA_ZERO_RESULT : OCTA_OK;
}

OCTA_NOINLINE octa_status octa_software_exchange(uint8_t result[OCTA_BYTES],
                                                 const uint8_t scalar[OCTA_BYTES],
                                                 const uint8_t u[OCTA_BYTES])
{
    uint8_t clamped[OCTA_BYTES];
    memcpy(clamped, scalar, sizeof clamped);
    octa_scalar_clamp(clamped);
    return octa_ladder(result, clamped, OCTA_FIELD_BITS, u, &OCTA_FE_ONE);
}
