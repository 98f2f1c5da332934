/* The functions of octa_words.h that are the same for every curve. */
#include "octa_words.h"

void octa_move(uint8_t *to, const uint8_t *from, size_t size)
{
    const uintptr_t ahead = (uintptr_t)to - (uintptr_t)from;
    if (OCTA_PREFERS_WORDS && ahead >= size && -ahead >= size) {
        memcpy(to, from, size);
        return;
    }
    if (ahead < size) {
        while (size-- > 0) {
            to[size] = from[size];
        }
        return;
    }
    while (size-- > 0) {
        *to++ = *from++;
    }
}

OCTA_NOINLINE uint32_t octa_equal(const uint8_t *a, const uint8_t *b, size_t size)
{
    uint32_t difference = 0;
    if (OCTA_PREFERS_WORDS && ((uintptr_t)a | (uintptr_t)b | size) % sizeof(uint32_t) == 0) {
        const octa_any_word *left = (const void *)a, *right = (const void *)b;
        for (size_t i = 0; i < size / sizeof(uint32_t); i++) {
            difference = octa_opaque(difference | (left[i] ^ right[i]));
        }
        return octa_is_zero(difference);
    }
    for (size_t i = 0; i < size; i++) {
        difference = octa_opaque(difference | (uint32_t)(a[i] ^ b[i]));
    }
    return octa_is_zero(difference);
}

#if OCTA_PRODUCT_BITS == 0
OCTA_NOINLINE uint32_t octa_short_product(uint32_t a, uint32_t factor)
{
    uint32_t sum = 0;
    OCTA_UNROLLED for (unsigned bit = 0; bit < 16; bit++) {
        sum += a & octa_mask(factor & 1U);
        a <<= 1;
        factor >>= 1;
    }
    return sum;
}
#endif

void octa_words_load(uint32_t *words, const uint8_t *bytes, size_t count)
{
    if (OCTA_PREFERS_WORDS && (uintptr_t)bytes % sizeof(uint32_t) == 0) {
        memcpy(words, bytes, count * sizeof(uint32_t));
        return;
    }
    for (size_t i = 0; i < count; i++) {
        words[i] = octa_load_word(bytes + 4 * i);
    }
}
