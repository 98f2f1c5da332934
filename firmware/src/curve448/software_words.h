/* The interface of words.h and scalar.h that software/ uses, at Curve448's length. */
#ifndef OCTA_CURVE448_SOFTWARE_WORDS_H
#define OCTA_CURVE448_SOFTWARE_WORDS_H

#include <stdbool.h>

#include "../words.h"
#include "octacurve_tables_448.h"

#undef OCTA_WORDS
#define OCTA_WORDS ((size_t)14)

#define octa_words_store store_448
#define octa_words_subtract subtract_448
#define octa_words_copy_if copy_if_448
#define octa_words_multiply_add multiply_add_448

static inline void octa_words_store(uint8_t *bytes, const uint32_t *words)
{
    for (size_t i = 0; i < OCTA_WORDS; i++) {
        octa_store_word(bytes + 4 * i, words[i]);
    }
}

static inline uint32_t octa_words_subtract(uint32_t *difference, const uint32_t *a,
                                           const uint32_t *b)
{
    uint32_t borrow = 0;
    for (size_t i = 0; i < OCTA_WORDS; i++) {
        const uint64_t column = (uint64_t)a[i] - b[i] - borrow;
        difference[i] = (uint32_t)column;
        borrow = (uint32_t)(column >> 63);
    }
    return borrow;
}

static inline void octa_words_copy_if(uint32_t *to, const uint32_t *from, uint32_t bit)
{
    const uint32_t mask = octa_mask(bit);
    for (size_t i = 0; i < OCTA_WORDS; i++) {
        to[i] ^= (to[i] ^ from[i]) & mask;
    }
}

static inline void octa_words_multiply_add(uint32_t *wide, const uint32_t *a, size_t count,
                                           const uint32_t *b)
{
    for (size_t row = 0; row < count; row++) {
        uint64_t column = 0;
        for (size_t i = 0; i < OCTA_FACTOR_WORDS; i++) {
            column += octa_product(a[row], b[i]) + wide[row + i]; /* at most 2^64 - 1 */
            wide[row + i] = (uint32_t)column;
            column >>= 32;
        }
        wide[row + OCTA_FACTOR_WORDS] = (uint32_t)column;
    }
}

static inline void octa_scalar_clamp(uint8_t scalar[OCTA_BYTES])
{
    scalar[0] &= 0xFCU;
    scalar[OCTA_BYTES - 1] |= 0x80U;
}

static inline bool octa_scalar_is_reduced(const uint8_t scalar[OCTA_BYTES + 1])
{
    static const uint32_t ORDER[OCTA_WORDS] = OCTA_GROUP_ORDER;
    uint32_t words[OCTA_WORDS];
    octa_words_load(words, scalar, OCTA_WORDS);
    return (octa_words_subtract(words, words, ORDER) & octa_is_zero(scalar[OCTA_BYTES])) == 1;
}

#endif
