/* The scale multiplies every coordinate of the running points, which leaves them the same points.
 * The blind turns the scalar into other numbers that give the same product.
 * Like the files of software/, this is compiled once for each curve. */
#include "octa_randomised.h"

#include "software/octa_constants.h"

#define FACTOR_RANDOM_WORDS 2U
#define BLINDED_BITS (OCTA_GROUP_TWIST_SAFE_ORDER_BITS + 32 * FACTOR_RANDOM_WORDS + 1)

/* blinded = the clamped scalar + r * n, where r is a 1 and then 64 random bits. A multiple of L
 * would not do for n: u may be on the twist. */
OCTA_NOINLINE static void blind_scalar(uint8_t blinded[3 * OCTA_BYTES],
                                       const uint8_t scalar[OCTA_BYTES],
                                       const uint8_t blind[OCTA_BYTES])
{
    static const uint32_t ORDER[2 * OCTA_WORDS] = OCTA_GROUP_TWIST_SAFE_ORDER;
    uint32_t factor[OCTA_FACTOR_WORDS], sum[2 * OCTA_WORDS + OCTA_FACTOR_WORDS];
    memset(factor, 0, sizeof factor);
    memset(sum, 0, sizeof sum);
    factor[FACTOR_RANDOM_WORDS] = 1;
    memcpy(blinded, scalar, OCTA_BYTES);
    octa_scalar_clamp(blinded);
    octa_words_load(sum, blinded, OCTA_WORDS);
    octa_words_load(factor, blind, FACTOR_RANDOM_WORDS);
    octa_words_multiply_add(sum, ORDER, 2 * OCTA_WORDS, factor);
    for (size_t i = 0; i < 3; i++) {
        octa_words_store(blinded + i * OCTA_BYTES, sum + i * OCTA_WORDS);
    }
}

OCTA_NOINLINE static octa_status exchange_blinded(const struct octa_arithmetic *math,
                                                  uint8_t result[OCTA_BYTES],
                                                  const octa_request *request)
{
    uint8_t blinded[3 * OCTA_BYTES];
    octa_fe scale;
    octa_words_load(scale.word, request->random, OCTA_WORDS);
    blind_scalar(blinded, request->scalar, request->random + OCTA_POINT_BYTES);
    return math->ladder(result, blinded, BLINDED_BITS, request->point, &scale);
}

/* other = scalar - share mod the number of points, which suits a point of any order, and may fill
 * the words. L is so near a power of two that adding a short multiple would leave the top half as
 * it is. */
OCTA_NOINLINE static void other_share(uint8_t other[OCTA_BYTES], const uint8_t scalar[OCTA_BYTES],
                                      const uint8_t share[OCTA_BYTES])
{
    static const uint32_t MINUS_POINTS[OCTA_WORDS] = OCTA_GROUP_MINUS_POINTS;
    uint32_t rest[OCTA_WORDS], part[OCTA_WORDS];
    octa_words_load(rest, scalar, OCTA_WORDS);
    rest[OCTA_WORDS - 1] &= OCTA_FIELD_TOP_MASK;
    octa_words_load(part, share, OCTA_WORDS);
    uint32_t negative = octa_words_subtract(rest, rest, part);
    for (size_t pass = 0; pass < OCTA_GROUP_WRAPS; pass++) {
        const uint32_t stays_negative = octa_words_subtract(part, rest, MINUS_POINTS);
        octa_words_copy_if(rest, part, negative);
        negative &= stays_negative;
    }
    octa_words_store(other, rest);
}

/* total = share * base, or share * B if `base` is null */
static void multiply_share(const struct octa_arithmetic *math, octa_point *total,
                           const uint8_t share[OCTA_BYTES], const octa_addend *base,
                           const octa_fe *scale)
{
    memset(total, 0, sizeof *total); /* the neutral element */
    octa_fe_copy(&total->y, scale);
    octa_fe_copy(&total->z, scale);
    if (base == NULL) {
        math->comb(total, share);
    } else {
        math->double_and_add(total, share, 8 * OCTA_BYTES, base);
    }
}

/* y^2 + a x^2 - d x^2 y^2 = 1, for a normalised point. A z of zero gives (0, 0), which fails. */
OCTA_NOINLINE static bool is_on_curve(const struct octa_arithmetic *math, const octa_point *p)
{
    static const octa_fe EDWARDS_D = {OCTA_EDWARDS_D}, ONE = {{1}};
    octa_fe xx, rest, product;
    math->fe_multiply(&xx, &p->x, &p->x);
    math->fe_multiply(&rest, &p->y, &p->y);
    math->fe_multiply(&product, &xx, &rest);
    math->fe_multiply(&product, &product, &EDWARDS_D);
    octa_fe *side = OCTA_EDWARDS_A < 0 ? &rest : &product;
    math->fe_subtract(side, side, &xx);
    math->fe_subtract(&rest, &rest, &product);
    math->fe_subtract(&rest, &rest, &ONE);
    return math->fe_is_zero(&rest) == 1;
}

/* Multiplies the request's point, or B if it has none. */
OCTA_NOINLINE static octa_status multiply_in_shares(const struct octa_arithmetic *math,
                                                    uint8_t result[OCTA_POINT_BYTES],
                                                    const octa_request *request)
{
    const uint8_t *share = request->random + OCTA_POINT_BYTES;
    uint8_t other[OCTA_BYTES];
    octa_point total, aside;
    octa_addend addend;
    const octa_addend *base = NULL;
    if (request->point != NULL) {
        if (!math->point_decode(&total, request->point)) {
            return OCTA_BAD_POINT;
        }
        math->addend_from_point(&addend, &total);
        base = &addend;
    }

    octa_fe scale;
    octa_words_load(scale.word, request->random, OCTA_WORDS);
    const bool is_for_exchange = request->command == OCTA_COMMAND_CODE_PROTECTED_EXCHANGE_PUBLIC;
    memcpy(other, request->scalar, sizeof other);
    if (is_for_exchange) {
        octa_scalar_clamp(other);
    }
    other_share(other, other, share);
    multiply_share(math, &aside, share, base, &scale);
    math->fe_multiply(&scale, &scale, &scale);
    multiply_share(math, &total, other, base, &scale);
    math->addend_from_point(&addend, &aside);
    math->point_add(&total, +1, &addend, &aside.z);

    math->point_normalise(&total);
    if (!is_on_curve(math, &total)) {
        return OCTA_FAULT;
    }
    if (is_for_exchange) {
        return math->point_encode_u(result, &total);
    }
    math->point_encode(result, &total);
    return OCTA_OK;
}

octa_status octa_run_randomised(const struct octa_arithmetic *math, const octa_request *request,
                                uint8_t *result)
{
    return request->command == OCTA_COMMAND_CODE_PROTECTED_EXCHANGE
               ? exchange_blinded(math, result, request)
               : multiply_in_shares(math, result, request);
}
