#include "octa_random.h"

/* 1 if `bytes`, which are no longer than p, are 0 or p. Inlined, it would leave their words in
 * registers that later calls push on the stack. */
OCTA_NOINLINE static uint32_t is_zero_mod_p(const octa_curve_info *info, const uint8_t *bytes)
{
    uint32_t from_zero = 0, from_prime = 0;
    uint32_t ones = info->random_size % 4 == 0 ? UINT32_MAX >> 1 : UINT32_MAX;
    for (size_t i = info->random_size / 4U; i-- > 0; ones = UINT32_MAX) {
        const uint32_t word = octa_load_word(bytes + 4 * i);
        const uint32_t prime = i == info->gap_at ? ones - info->gap : ones;
        from_zero = octa_opaque(from_zero | word);
        from_prime = octa_opaque(from_prime | (word ^ prime));
    }
    return octa_is_zero(from_zero) | octa_is_zero(from_prime);
}

static bool draw(const struct octa_protection *protection, const octa_curve_info *info,
                 uint8_t *bytes)
{
    const size_t size = info->random_size;
    octa_wipe(bytes, size); /* so that a source that writes nothing is caught */
    if (!protection->source(protection->context, bytes, size)) {
        return false;
    }
    octa_cut_to_field(bytes, size);
    return is_zero_mod_p(info, bytes) == 0;
}

/* Asking twice shows up a source that is stuck, with no need to remember an earlier secret. */
octa_status octa_draw_random(const struct octa_protection *protection, const octa_curve_info *info,
                             uint8_t *random)
{
    uint8_t *scale = random, *blind = random + info->random_size;
    const bool drawn = draw(protection, info, scale) && draw(protection, info, blind);
    return drawn && octa_equal(scale, blind, info->random_size) == 0 ? OCTA_OK : OCTA_NO_RANDOMNESS;
}
