/* Multiples of the base point by a signed comb (Hamburg, "Fast and compact elliptic-curve
 * cryptography"). Every bit stands for +1 or -1, so no digit is zero and a table holds only the
 * sums whose top tooth is positive. */
#include "../octa_secret.h"
#include "octa_commands.h"
#include "octa_constants.h"
#include "octa_point.h"

#define ENTRIES (1U << (OCTA_COMB_TEETH - 1))

static const octa_addend TABLE[OCTA_COMBS * ENTRIES] = OCTA_COMB_TABLE;

/* With n signs, sum((2 b_i - 1) 2^i) = 2b + 1 - 2^n. That is odd, so an even scalar k first loses
 * L. Then 2b + 1 = k + 2^n, whose bit i + 1 is sign i, and whose top bit is set unless k < 0. */
static void recode(uint8_t signs[OCTA_BYTES + 1], const uint8_t scalar[OCTA_BYTES])
{
    static const uint8_t ORDER[OCTA_BYTES] = OCTA_GROUP_ORDER_BYTES;
    const uint32_t if_even = octa_mask(~(uint32_t)scalar[0] & 1U);
    uint32_t borrow = 0;
    OCTA_ROLLED for (size_t i = 0; i < OCTA_BYTES; i++) {
        const uint32_t column = scalar[i] - (ORDER[i] & if_even) - borrow;
        signs[i] = (uint8_t)column;
        borrow = column >> 31;
    }
    signs[OCTA_BYTES] = (uint8_t)(borrow ^ 1U);
}

/* Reads every entry, whichever one the index picks. */
static void look_up(octa_addend *out, const octa_addend entries[ENTRIES], uint32_t index)
{
    uint32_t masks[ENTRIES];
    for (uint32_t entry = 0; entry < ENTRIES; entry++) {
        masks[entry] = octa_mask(octa_is_zero(entry ^ index));
    }
    for (size_t i = 0; i < OCTA_WORDS; i++) {
        uint32_t sum = 0, difference = 0, product = 0;
        OCTA_UNROLLED for (size_t entry = 0; entry < ENTRIES; entry++) {
            sum |= entries[entry].sum.word[i] & masks[entry];
            difference |= entries[entry].difference.word[i] & masks[entry];
            product |= entries[entry].product.word[i] & masks[entry];
        }
        out->sum.word[i] = sum;
        out->difference.word[i] = difference;
        out->product.word[i] = product;
    }
}

/* The sum of one comb's teeth, where they stand on this column of the signs. */
static void comb_sum(octa_addend *out, const uint8_t *signs, size_t comb, size_t column)
{
    uint32_t teeth = 0;
    for (size_t tooth = 0; tooth < OCTA_COMB_TEETH; tooth++) {
        const size_t row = comb * OCTA_COMB_TEETH + tooth;
        teeth |= octa_bit(signs, row * OCTA_COMB_SPACING + column + 1) << tooth;
    }
    const uint32_t negative = (teeth / ENTRIES) ^ 1U;
    look_up(out, TABLE + comb * ENTRIES, (teeth ^ octa_mask(negative)) % ENTRIES);
    octa_addend_negate_if(out, negative);
}

OCTA_NOINLINE void octa_comb(octa_point *total, const uint8_t scalar[OCTA_BYTES])
{
    uint8_t signs[OCTA_BYTES + 1];
    recode(signs, scalar);
    for (size_t column = OCTA_COMB_SPACING; column-- > 0;) {
        for (size_t comb = 0; comb < OCTA_COMBS; comb++) {
            octa_addend addend;
            comb_sum(&addend, signs, comb, column);
            octa_point_add(total, +1, &addend, NULL);
        }
        if (column > 0) {
            octa_point_double(total);
        }
    }
}

OCTA_NOINLINE void octa_software_base_multiply(uint8_t result[OCTA_POINT_BYTES],
                                               const uint8_t scalar[OCTA_BYTES])
{
    octa_point total;
    octa_point_set_neutral(&total);
    octa_comb(&total, scalar);
    octa_point_normalise(&total);
    octa_point_encode(result, &total);
}

/* The maps of RFC 7748, section 4, which take B to the Montgomery curve's base point. */
octa_status octa_point_encode_u(uint8_t result[OCTA_BYTES], octa_point *p)
{
#if OCTA_EDWARDS_A < 0
    octa_fe_subtract(&p->x, &p->z, &p->y);
    octa_fe_add(&p->y, &p->z, &p->y);
#else
    octa_fe_square(&p->x, &p->x);
    octa_fe_square(&p->y, &p->y);
#endif
    return octa_encode_u(result, &p->y, &p->x);
}

OCTA_NOINLINE octa_status octa_software_exchange_public(uint8_t result[OCTA_BYTES],
                                                        const uint8_t scalar[OCTA_BYTES])
{
    uint8_t clamped[OCTA_BYTES];
    octa_point total;
    memcpy(clamped, scalar, sizeof clamped);
    octa_scalar_clamp(clamped);
    octa_point_set_neutral(&total);
    octa_comb(&total, clamped);
    return octa_point_encode_u(result, &total);
}
