/* What tells one curve from another in the code that they share. */
#ifndef OCTA_CURVE_INFO_H
#define OCTA_CURVE_INFO_H

#include "octacurve.h"

typedef struct octa_curve_info {
    uint8_t curve;
    uint8_t size; /* of a scalar, a point or a result: whole words, and at most one byte more */
    uint8_t signing_key_size; /* of that object, on a curve that signs */

    /* p = 2^k - 1 - gap * 2^(32 gap_at), where k is whole words or one bit less. A random operand
     * has the fewest bytes that hold k + 1 bits. */
    uint8_t random_size;
    uint8_t gap_at;
    uint8_t cofactor;
    uint16_t gap;

    /* Runs any command on the CPU, and wipes the stack. Only a curve's own calls refer to it, so
     * only they link its software. Null for 25519, whose software comes with the device. */
    octa_status (*software)(octa_curve curve, const struct octa_request *request, uint8_t *result);
} octa_curve_info;

extern const octa_curve_info octa_curve_25519;

#endif
