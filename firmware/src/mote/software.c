/* Key exchange on the mote curves by Montgomery's ladder, as RFC 7748 has it for X25519. */
#include "octa_software.h"

#include "../octa_job.h"
#include "octa_software_field.h"

#define BLIND_WORDS 2U

typedef struct parameters {
    uint8_t code, base_u;
    octa_mote_field field;
    uint32_t a24;
    uint32_t twist_safe_order[2 * OCTA_MOTE_MOST_WORDS]; /* under 2^(2k - 2) */
} parameters;

typedef struct xz {
    octa_mote_element x, z;
} xz;

/* Reads an operand, without its bit k. */
OCTA_NOINLINE static void decode(uint32_t *out, const uint8_t *bytes, size_t words)
{
    octa_words_load(out, bytes, words);
    out[words - 1] &= OCTA_MOTE_TOP_MASK;
}

/* scalar = scalar + r * the twist-safe order, where r is a 1 and then the blind's first words. The
 * order of the base point would not do: u may be on the twist. Returns the most bits of the sum. */
static size_t blind_scalar(const parameters *curve, uint32_t *scalar, const uint8_t *blind)
{
    const size_t words = 2U * curve->field.words;
    uint32_t factor[BLIND_WORDS + 1];
    octa_words_load(factor, blind, BLIND_WORDS);
    factor[BLIND_WORDS] = 1;
    for (size_t i = 0; i <= BLIND_WORDS; i++) {
        uint32_t *row = scalar + i;
        row[words] = octa_mote_add_row(row, curve->twist_safe_order, words, factor[i]);
    }
    const size_t order_bits = 32 * words - 4, factor_bits = 32 * BLIND_WORDS + 1;
    return order_bits + factor_bits;
}

/* (P, Q) becomes (2P, P + Q), or (2Q, P + Q) if `swap` is 1. u is the affine coordinate of P - Q.
 * The sum is symmetric, so only the doubling has to choose. */
static void step(const parameters *curve, xz *p, xz *q, const uint32_t *u, uint32_t swap)
{
    const octa_mote_field *field = &curve->field;
    octa_mote_element a, b, c, d;
    octa_mote_add(field, a, p->x, p->z);
    octa_mote_subtract(field, b, p->x, p->z);
    octa_mote_add(field, c, q->x, q->z);
    octa_mote_subtract(field, d, q->x, q->z);

    /* P + Q = ((DA + CB)^2 : u (DA - CB)^2) */
    uint32_t *da = p->x, *cb = p->z;
    octa_mote_multiply(field, da, d, a);
    octa_mote_multiply(field, cb, c, b);
    octa_mote_add(field, q->x, da, cb);
    octa_mote_subtract(field, q->z, da, cb);
    octa_mote_multiply(field, q->x, q->x, q->x);
    octa_mote_multiply(field, q->z, q->z, q->z);
    octa_mote_multiply(field, q->z, q->z, u);

    const uint32_t mask = octa_mask(swap);
    for (size_t i = 0; i < field->words; i++) {
        a[i] ^= (a[i] ^ c[i]) & mask;
        b[i] ^= (b[i] ^ d[i]) & mask;
    }

    /* 2P = (AA BB : E (AA + a24 E)), with E = AA - BB */
    uint32_t *aa = a, *bb = b, *e = c;
    octa_mote_multiply(field, aa, a, a);
    octa_mote_multiply(field, bb, b, b);
    octa_mote_multiply(field, p->x, aa, bb);
    octa_mote_subtract(field, e, aa, bb);
    octa_mote_add_scaled(field, aa, e, curve->a24);
    octa_mote_multiply(field, p->z, aa, e);
}

OCTA_NOINLINE static octa_status exchange(const parameters *curve, const octa_request *request,
                                          uint8_t *result)
{
    const octa_mote_field *field = &curve->field;
    const size_t words = field->words;
    struct {
        xz p, q; /* the neutral element and the peer's point, each times the scale */
        octa_mote_element u;
        uint32_t scalar[2 * OCTA_MOTE_MOST_WORDS + BLIND_WORDS + 1];
    } s;
    memset(&s, 0, sizeof s);

    size_t bits = 32 * words - 1;
    s.u[0] = curve->base_u;
    if (request->point != NULL) {
        decode(s.u, request->point, words);
    }
    decode(s.scalar, request->scalar, words);
    s.scalar[0] &= ~UINT32_C(7);
    s.scalar[words - 1] |= UINT32_C(1) << 30;
    s.p.x[0] = 1;
    if (request->random != NULL) {
        decode(s.p.x, request->random, words);
        bits = blind_scalar(curve, s.scalar, request->random + 4 * words);
    }
    memcpy(s.q.z, s.p.x, sizeof s.q.z);
    octa_mote_multiply(field, s.q.x, s.q.z, s.u);

    /* The last bit is zero, so the points end unswapped. */
    uint32_t previous = 0;
    while (bits-- > 0) {
        const uint32_t bit = s.scalar[bits / 32] >> bits % 32 & 1U;
        step(curve, &s.p, &s.q, s.u, bit ^ previous);
        previous = bit;
    }
    octa_mote_invert(field, s.u, s.p.z);
    octa_mote_multiply(field, s.u, s.u, s.p.x);
    octa_mote_reduce(field, s.u);

    uint32_t any = 0;
    for (size_t i = 0; i < words; i++) {
        octa_store_word(result + 4 * i, s.u[i]);
        any |= s.u[i];
    }
    /* Zero depends only on the peer's point, which is public. */
    return any == 0 ? OCTA_ZERO_RESULT : OCTA_OK;
}

octa_status octa_software_mote(octa_curve curve, const octa_request *request, uint8_t *result)
{
    static const parameters CURVES[] = OCTA_MOTE_PARAMETERS;
    octa_status status = OCTA_UNSUPPORTED;
    if (octa_is_among(request->command, OCTA_COMMANDS_GIVING_U_COORDINATE)) {
        for (size_t i = 0; i < sizeof CURVES / sizeof *CURVES; i++) {
            if (CURVES[i].code == curve) {
                status = exchange(&CURVES[i], request, result);
            }
        }
    }
    octa_wipe_stack();
    return status;
}
