/* Multiples of any point: each bit adds the point or the neutral element. It needs no table. */
#include "../octa_secret.h"
#include "octa_commands.h"
#include "octa_point.h"

OCTA_NOINLINE void octa_double_and_add(octa_point *total, const uint8_t scalar[OCTA_BYTES],
                                       size_t bits, const octa_addend *base)
{
    for (size_t i = bits; i-- > 0;) {
        octa_addend addend;
        memset(&addend, 0, sizeof addend);
        addend.sum.word[0] = addend.difference.word[0] = 1; /* the neutral element */
        const uint32_t bit = octa_bit(scalar, i);
        octa_fe_copy_if(&addend.sum, &base->sum, bit);
        octa_fe_copy_if(&addend.difference, &base->difference, bit);
        octa_fe_copy_if(&addend.product, &base->product, bit);
        octa_point_double(total);
        octa_point_add(total, +1, &addend, NULL);
    }
}

OCTA_NOINLINE octa_status octa_software_point_multiply(uint8_t result[OCTA_POINT_BYTES],
                                                       const uint8_t scalar[OCTA_BYTES],
                                                       const uint8_t point[OCTA_POINT_BYTES])
{
    octa_point total;
    octa_addend base;
    if (!octa_point_decode(&total, point)) {
        return OCTA_BAD_POINT;
    }
    octa_addend_from_point(&base, &total);
    octa_point_set_neutral(&total);
    octa_double_and_add(&total, scalar, OCTA_FIELD_BITS, &base);
    octa_point_normalise(&total);
    octa_point_encode(result, &total);
    return OCTA_OK;
}
