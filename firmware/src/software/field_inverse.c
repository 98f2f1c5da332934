/* Inverses mod 2^255 - 19 by divsteps, as octacurve/spec/divsteps.py defines them.
 *
 * f and g start as p and a, and d and e as 0 and 1. Every step does to (d, e) mod p what it does to
 * (f, g), so d a = f mod p throughout, and f ends as 1 or -1. A limb's worth of steps needs only
 * the lowest limbs of f and g, and comes out as one matrix. */
#include "../octa_secret.h"
#include "octa_constants.h"
#include "octa_field.h"

#if OCTA_INVERTS_BY_DIVSTEPS

/* NOLINTBEGIN(bugprone-signed-bitwise) */
typedef char right_shifts_keep_the_sign[INT64_C(-3) >> 1 == -2 && INT32_C(-3) >> 1 == -2 ? 1 : -1];

#define LIMB_BITS 30U
#define LIMB_MASK ((UINT32_C(1) << LIMB_BITS) - 1U)
#define LIMBS 9U
#define TOP_BITS (OCTA_FIELD_BITS - (LIMBS - 1) * LIMB_BITS)
#define ROUNDS ((OCTA_FIELD_DIVSTEPS + LIMB_BITS - 1) / LIMB_BITS)

/* Only the top limb has a sign. */
typedef struct number {
    int32_t limb[LIMBS];
} number;

/* 2^LIMB_BITS (f, g) becomes (u f + v g, q f + r g). Each row's sizes sum to at most 2^LIMB_BITS.
 */
typedef struct matrix {
    int32_t u, v, q, r;
} matrix;

/* The low bits of f and g, and -1/2 - delta, which is negative where delta is positive. */
typedef struct state {
    uint32_t f, g, zeta;
} state;

/* A row's entries are above -2^15, and at most 2^15. */
static void unpack(int32_t *lower, int32_t *upper, uint32_t row)
{
    const uint32_t biased = row + UINT32_C(0x7FFF7FFF);
    *lower = (int32_t)(biased & 0xFFFFU) - 0x7FFF;
    *upper = (int32_t)(biased >> 16) - 0x7FFF;
}

/* Half a limb's steps, so few that a row of their matrix fits one word. */
OCTA_NOINLINE static void run_steps(matrix *out, state *s)
{
    uint32_t f = s->f, g = s->g, zeta = s->zeta, f_row = 1, g_row = UINT32_C(1) << 16;
    OCTA_ALWAYS_UNROLLED for (unsigned step = 0; step < LIMB_BITS / 2; step++)
    {
        const uint32_t odd = octa_opaque(g & 1U), swaps = octa_opaque(odd & zeta >> 31);
        const uint32_t sign = octa_opaque(odd - 2 * swaps);
        g = octa_opaque(g + sign * f);
        g_row = octa_opaque(g_row + sign * f_row);
        f = octa_opaque(f + swaps * g);
        f_row = octa_opaque(2 * octa_opaque(f_row + swaps * g_row));
        g = octa_opaque(g >> 1);
        zeta = (zeta ^ (uint32_t)((int32_t)sign >> 31)) - 1U;
    }
    *s = (state){f, g, zeta};
    unpack(&out->u, &out->v, f_row);
    unpack(&out->q, &out->r, g_row);
}

/* How many times p clears the lowest limb of `column`: none, if that is clear already. */
static int32_t times_p(int64_t column)
{
    return (int32_t)((uint32_t)column * OCTA_FIELD_C_INVERSE & LIMB_MASK);
}

/* Applies the matrix, and divides by 2^LIMB_BITS mod p. The larger size grows by less than p. */
OCTA_NOINLINE static void transform(number *a, number *b, const matrix *by)
{
    const int32_t u = by->u, v = by->v, q = by->q, r = by->r;
    int64_t next_a = (int64_t)u * a->limb[0] + (int64_t)v * b->limb[0];
    int64_t next_b = (int64_t)q * a->limb[0] + (int64_t)r * b->limb[0];
    const int32_t a_ps = times_p(next_a), b_ps = times_p(next_b);
    next_a -= (int64_t)a_ps * OCTA_FIELD_C;
    next_b -= (int64_t)b_ps * OCTA_FIELD_C;
    OCTA_ALWAYS_UNROLLED for (size_t i = 1; i < LIMBS; i++)
    {
        const int32_t from_a = a->limb[i], from_b = b->limb[i];
        next_a = (next_a >> LIMB_BITS) + (int64_t)u * from_a + (int64_t)v * from_b;
        next_b = (next_b >> LIMB_BITS) + (int64_t)q * from_a + (int64_t)r * from_b;
        a->limb[i - 1] = (int32_t)((uint32_t)next_a & LIMB_MASK);
        b->limb[i - 1] = (int32_t)((uint32_t)next_b & LIMB_MASK);
    }
    next_a += (int64_t)a_ps << TOP_BITS;
    next_b += (int64_t)b_ps << TOP_BITS;
    a->limb[LIMBS - 2] = (int32_t)((uint32_t)next_a & LIMB_MASK);
    b->limb[LIMBS - 2] = (int32_t)((uint32_t)next_b & LIMB_MASK);
    a->limb[LIMBS - 1] = (int32_t)(next_a >> LIMB_BITS);
    b->limb[LIMBS - 1] = (int32_t)(next_b >> LIMB_BITS);
}

static void to_limbs(number *out, const uint32_t words[OCTA_WORDS])
{
    uint32_t left_over = 0;
    for (unsigned i = 0; i < OCTA_WORDS; i++) {
        out->limb[i] = (int32_t)((left_over | words[i] << 2 * i) & LIMB_MASK);
        left_over = words[i] >> (LIMB_BITS - 2 * i);
    }
    out->limb[LIMBS - 1] = (int32_t)left_over;
}

/* For a number whose size is below (ROUNDS + 1) p. */
static void from_limbs(octa_fe *out, const number *a)
{
    static const octa_fe C = {{OCTA_FIELD_C}}, BIAS = {{OCTA_FIELD_C * (ROUNDS + 1)}};
    for (unsigned i = 0; i < OCTA_WORDS; i++) {
        out->word[i] = (uint32_t)a->limb[i] >> 2 * i | (uint32_t)a->limb[i + 1]
                                                           << (LIMB_BITS - 2 * i);
    }
    out->word[OCTA_WORDS - 1] &= OCTA_FIELD_TOP_MASK;
    octa_fe_add_scaled(out, out, &C, (uint32_t)(a->limb[LIMBS - 1] >> TOP_BITS) + ROUNDS + 1);
    octa_fe_subtract(out, out, &BIAS);
}

void octa_fe_invert(octa_fe *out, const octa_fe *a)
{
    static const uint32_t PRIME[OCTA_WORDS] = OCTA_FIELD_PRIME;
    struct {
        number f, g, d, e;
    } s;
    memset(&s, 0, sizeof s);
    octa_fe_reduce(out, a);
    to_limbs(&s.f, PRIME);
    to_limbs(&s.g, out->word);
    s.e.limb[0] = 1;

    state low = {0, 0, UINT32_MAX};
    for (unsigned round = 0; round < ROUNDS; round++) {
        matrix early, late;
        low.f = (uint32_t)s.f.limb[0];
        low.g = (uint32_t)s.g.limb[0];
        run_steps(&early, &low);
        run_steps(&late, &low);
        const matrix steps = {
            late.u * early.u + late.v * early.q, late.u * early.v + late.v * early.r,
            late.q * early.u + late.r * early.q, late.q * early.v + late.r * early.r};
        transform(&s.f, &s.g, &steps);
        transform(&s.d, &s.e, &steps);
    }
    octa_fe negative;
    from_limbs(out, &s.d);
    octa_fe_negate(&negative, out);
    octa_fe_copy_if(out, &negative, (uint32_t)s.f.limb[LIMBS - 1] >> 31);
}
/* NOLINTEND(bugprone-signed-bitwise) */

#endif
