/* The application's source of random bytes, for countermeasures. Keys never come from it. */
#ifndef OCTA_RANDOM_H
#define OCTA_RANDOM_H

#include "octa_curve_info.h"
#include "octa_words.h"

/* Clears the bits of an operand that lie above the prime's. */
static OCTA_INLINE void octa_cut_to_field(uint8_t *bytes, size_t size)
{
    bytes[size - 1] = (uint8_t)(size % 4 == 0 ? bytes[size - 1] & 0x7FU : 0U);
}

/* Draws the two operands of a protected command: the scale, then the blind. They are secret, no
 * longer than p, different, and not zero mod p; or the answer is OCTA_NO_RANDOMNESS. */
octa_status octa_draw_random(const struct octa_protection *protection, const octa_curve_info *info,
                             uint8_t *random);

#endif
