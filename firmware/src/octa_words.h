/* Long unsigned integers as 32-bit words, the least significant first. All in constant time. */
#ifndef OCTA_WORDS_H
#define OCTA_WORDS_H

#include <stddef.h>
#include <stdint.h>

#include "octa_cpu.h"
#include "octa_secret.h"

/* OCTA_WORDS is the size of a field element. What depends on it is declared OCTA_PER_CURVE: the
 * library has it once for 25519, and curve448/software_448.c has a copy of its own. */
#ifdef OCTA_SOFTWARE_448
#define OCTA_WORDS ((size_t)14)
#define OCTA_PER_CURVE static
#define OCTA_PER_CURVE_DATA static
#else
#define OCTA_WORDS ((size_t)8)
#define OCTA_PER_CURVE
#define OCTA_PER_CURVE_DATA extern
#endif
#define OCTA_BYTES (4 * OCTA_WORDS)

/* The longest of any curve. */
#define OCTA_MOST_BYTES ((size_t)57)

/* A freestanding compiler has no <string.h>. A fortified one may have made macros of these.
 * Large objects are copied and cleared through them, as clang on Arm would call __aeabi_memcpy and
 * __aeabi_memclr for an assignment or an initialiser. */
void *(memcpy)(void *to, const void *from, size_t size);
void *(memset)(void *to, int byte, size_t size);

static inline uint32_t octa_load_word(const uint8_t bytes[4])
{
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
           (uint32_t)bytes[3] << 24;
}

static inline void octa_store_word(uint8_t bytes[4], uint32_t word)
{
    bytes[0] = (uint8_t)word;
    bytes[1] = (uint8_t)(word >> 8);
    bytes[2] = (uint8_t)(word >> 16);
    bytes[3] = (uint8_t)(word >> 24);
}

/* A secret is multiplied only by these two, never by `*`: see OCTA_PRODUCT_BITS. */

/* a * factor mod 2^32, for a factor under 2^16 */
#if OCTA_PRODUCT_BITS == 0
uint32_t octa_short_product(uint32_t a, uint32_t factor);
#else
static inline uint32_t octa_short_product(uint32_t a, uint32_t factor)
{
    return a * factor;
}
#endif

/* All 64 bits of a * b. */
static inline uint64_t octa_product(uint32_t a, uint32_t b)
{
#if OCTA_PRODUCT_BITS == 64
    return (uint64_t)a * b;
#else
    const uint32_t a0 = a & 0xFFFFU, a1 = a >> 16, b0 = b & 0xFFFFU, b1 = b >> 16;
    const uint64_t cross =
        (uint64_t)octa_opaque(octa_short_product(a0, b1)) + octa_opaque(octa_short_product(a1, b0));
    const uint64_t high = octa_opaque(octa_short_product(a1, b1));
    return (high << 32 | octa_opaque(octa_short_product(a0, b0))) + (cross << 16);
#endif
}

/* &array[index], for which a CPU with no multiplier could call the compiler's runtime */
#define OCTA_ELEMENT(array, index)                                                                 \
    ((const void *)((const uint8_t *)(array) +                                                     \
                    octa_short_product((uint32_t)(index), sizeof *(array))))

/* Bit `index` of a little-endian byte string. */
static inline uint32_t octa_bit(const uint8_t *bytes, size_t index)
{
    return (uint32_t)bytes[index / 8] >> index % 8 & 1U;
}

/* A copy whose ends may overlap. */
void octa_move(uint8_t *to, const uint8_t *from, size_t size);

/* 1 if the strings are equal, else 0. */
uint32_t octa_equal(const uint8_t *a, const uint8_t *b, size_t size);

void octa_words_load(uint32_t *words, const uint8_t *bytes, size_t count);
OCTA_PER_CURVE void octa_words_store(uint8_t bytes[OCTA_BYTES], const uint32_t words[OCTA_WORDS]);

/* difference = a - b mod 2^(32 OCTA_WORDS). Returns the borrow: 1 if a < b. */
OCTA_PER_CURVE uint32_t octa_words_subtract(uint32_t difference[OCTA_WORDS],
                                            const uint32_t a[OCTA_WORDS],
                                            const uint32_t b[OCTA_WORDS]);

/* Copies `from` to `to` if `bit` is 1, and not if it is 0. */
OCTA_PER_CURVE void octa_words_copy_if(uint32_t to[OCTA_WORDS], const uint32_t from[OCTA_WORDS],
                                       uint32_t bit);

/* wide = wide + a * b, where `a` has `count` words, at least one. `b` and the old `wide` have
 * OCTA_FACTOR_WORDS, and the new `wide` has `count` more. One length keeps the code to one copy. */
#define OCTA_FACTOR_WORDS (OCTA_WORDS + 1)
OCTA_PER_CURVE void octa_words_multiply_add(uint32_t *wide, const uint32_t *a, size_t count,
                                            const uint32_t b[OCTA_FACTOR_WORDS]);

#endif
