#include "random.h"

static bool draw(const struct octa_protection *protection, const octa_scheme *scheme,
                 uint8_t *bytes)
{
    const size_t size = scheme->random_size;
    octa_wipe(bytes, size); /* so that a source that writes nothing is caught */
    if (!protection->source(protection->context, bytes, size)) {
        return false;
    }
    bytes[size - 1] &= scheme->top_mask;

    uint32_t from_zero = 0, from_prime = 0, gap = 0, ones = 0xFF;
    for (size_t i = 0; i < size; i++) {
        gap = i == scheme->gap_at ? scheme->gap : gap >> 8;
        ones = i == size - 1 ? scheme->top_mask : ones;
        from_zero = octa_opaque(from_zero | bytes[i]);
        from_prime = octa_opaque(from_prime | (bytes[i] ^ (ones & ~gap)));
    }
    return (octa_is_zero(from_zero) | octa_is_zero(from_prime)) == 0;
}

/* Asking twice shows up a source that is stuck, with no need to remember an earlier secret. */
octa_status octa_draw_random(const struct octa_protection *protection, const octa_scheme *scheme,
                             uint8_t *random)
{
    uint8_t *scale = random, *blind = random + scheme->random_size;
    const bool drawn = draw(protection, scheme, scale) && draw(protection, scheme, blind);
    return drawn && octa_equal(scale, blind, scheme->random_size) == 0 ? OCTA_OK
                                                                       : OCTA_NO_RANDOMNESS;
}
