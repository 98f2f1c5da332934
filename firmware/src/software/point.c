#include "octa_point.h"

#include "../octa_secret.h"
#include "octa_constants.h"

#define LAST (OCTA_POINT_BYTES - 1)
#define SIGN_HAS_A_BYTE (LAST == OCTA_BYTES)

static const octa_fe D = {OCTA_EDWARDS_D};
static const octa_fe TWICE_D = {OCTA_EDWARDS_2D};

/* Doubling and addition both end with the point (e / g, h / f). */
typedef struct fractions {
    octa_fe e, f, g, h;
} fractions;

static void join(octa_point *p, const fractions *r, bool with_t)
{
    octa_fe_multiply(&p->x, &r->e, &r->f);
    octa_fe_multiply(&p->y, &r->g, &r->h);
    octa_fe_multiply(&p->z, &r->f, &r->g);
    if (with_t) {
        octa_fe_multiply(&p->t, &r->e, &r->h);
    }
}

void octa_point_set_neutral(octa_point *p)
{
    memset(p, 0, sizeof *p);
    p->y.word[0] = p->z.word[0] = 1;
}

/* 2P = (2xy / (yy + a xx), (yy - a xx) / (2zz - (yy + a xx))) */
static void double_point(octa_point *p, bool with_t)
{
    fractions r;
    octa_fe *sum = OCTA_EDWARDS_A < 0 ? &r.h : &r.g, *difference = OCTA_EDWARDS_A < 0 ? &r.g : &r.h;
    octa_fe_add(&r.e, &p->x, &p->y);
    octa_fe_square(&r.e, &r.e);
    octa_fe_square(&p->x, &p->x);
    octa_fe_square(&p->y, &p->y);
    octa_fe_square(&p->z, &p->z);
    octa_fe_add(sum, &p->y, &p->x);
    octa_fe_subtract(difference, &p->y, &p->x);
    octa_fe_subtract(&r.e, &r.e, sum);
    octa_fe_add(&r.f, &p->z, &p->z);
    octa_fe_subtract(&r.f, &r.f, &r.g);
    join(p, &r, with_t);
}

void octa_point_double(octa_point *p)
{
    double_point(p, true);
}

void octa_point_double_without_t(octa_point *p)
{
    double_point(p, false);
}

/* P + Q = ((B - A) / (D + C), (B + A) / (D - C)) if a is -1. B + A is twice (y1 y2 + x1 x2), so if
 * a is 1, it must lose 2x1 * 2x2. Negating Q swaps its sum with its difference, and negates C. */
void octa_point_add(octa_point *p, int sign, const octa_addend *q, const octa_fe *q_z)
{
    fractions r;
    octa_fe *a = &p->x, *b = &p->y, *c = &p->t, *d = &p->z;
    octa_fe_subtract(&r.e, &p->y, &p->x);
    octa_fe_add(&r.h, &p->y, &p->x);
#if OCTA_EDWARDS_A > 0
    octa_fe excess;
    octa_fe_add(&excess, &p->x, &p->x);
    octa_fe_subtract(a, sign < 0 ? &q->difference : &q->sum, sign < 0 ? &q->sum : &q->difference);
    octa_fe_multiply(&excess, &excess, a);
#endif
    octa_fe_multiply(a, &r.e, sign < 0 ? &q->sum : &q->difference);
    octa_fe_multiply(b, &r.h, sign < 0 ? &q->difference : &q->sum);
    octa_fe_multiply(c, &p->t, &q->product);
    octa_fe_add(d, &p->z, &p->z);
    if (q_z != NULL) {
        octa_fe_multiply(d, d, q_z);
    }
    octa_fe_subtract(&r.e, b, a);
    octa_fe_subtract(sign < 0 ? &r.g : &r.f, d, c);
    octa_fe_add(sign < 0 ? &r.f : &r.g, d, c);
    octa_fe_add(&r.h, b, a);
#if OCTA_EDWARDS_A > 0
    octa_fe_subtract(&r.h, &r.h, &excess);
#endif
    join(p, &r, true);
}

void octa_addend_from_point(octa_addend *out, const octa_point *p)
{
    octa_fe_add(&out->sum, &p->y, &p->x);
    octa_fe_subtract(&out->difference, &p->y, &p->x);
    octa_fe_multiply(&out->product, &p->t, &TWICE_D);
}

void octa_addend_negate_if(octa_addend *q, uint32_t bit)
{
    const uint32_t mask = octa_mask(bit);
    for (size_t i = 0; i < OCTA_WORDS; i++) {
        const uint32_t change = (q->sum.word[i] ^ q->difference.word[i]) & mask;
        q->sum.word[i] ^= change;
        q->difference.word[i] ^= change;
    }
    octa_fe negative;
    octa_fe_negate(&negative, &q->product);
    octa_fe_copy_if(&q->product, &negative, bit);
}

void octa_point_normalise(octa_point *p)
{
    octa_fe_invert(&p->z, &p->z);
    octa_fe_multiply(&p->x, &p->x, &p->z);
    octa_fe_multiply(&p->y, &p->y, &p->z);
    octa_fe_copy(&p->z, &OCTA_FE_ONE);
}

void octa_point_encode(uint8_t bytes[OCTA_POINT_BYTES], const octa_point *p)
{
    octa_fe_encode(bytes, &p->y);
    if (SIGN_HAS_A_BYTE) {
        bytes[LAST] = 0;
    }
    bytes[LAST] |= (uint8_t)(octa_fe_is_odd(&p->x) << 7);
}

/* x^2 = (y^2 - 1) / (d y^2 - a), and the top bit says whether x is odd. */
bool octa_point_decode(octa_point *p, const uint8_t bytes[OCTA_POINT_BYTES])
{
    const uint32_t odd = octa_bit(bytes, 8 * LAST + 7);
    if (SIGN_HAS_A_BYTE && (bytes[LAST] & 0x7FU) != 0) {
        return false;
    }
    octa_fe *numerator = &p->t, *denominator = &p->z;
    octa_fe_decode(&p->y, bytes);
    octa_fe_square(numerator, &p->y);
    octa_fe_multiply(denominator, numerator, &D);
    octa_fe_subtract(numerator, numerator, &OCTA_FE_ONE);
    (OCTA_EDWARDS_A < 0 ? octa_fe_add : octa_fe_subtract)(denominator, denominator, &OCTA_FE_ONE);
    if (!octa_fe_is_canonical(&p->y) || !octa_fe_sqrt_ratio(&p->x, numerator, denominator)) {
        return false;
    }
    octa_fe_negate(&p->t, &p->x);
    octa_fe_copy_if(&p->x, &p->t, octa_fe_is_odd(&p->x) ^ odd);
    octa_fe_copy(&p->z, &OCTA_FE_ONE);
    octa_fe_multiply(&p->t, &p->x, &p->y);
    return octa_fe_is_odd(&p->x) == odd; /* zero has no odd form */
}
