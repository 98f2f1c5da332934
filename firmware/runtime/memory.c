/* The two functions of libc that the library and the compiler call. */

#include <stddef.h>
#include <stdint.h>

typedef uint32_t __attribute__((may_alias)) word;
#define BURST (4 * sizeof(word))

/* `used`, since a compiler may make calls of them after link-time optimisation has dropped them. */
__attribute__((used)) void *memcpy(void *restrict destination, const void *restrict source,
                                   size_t size);
__attribute__((used)) void *memset(void *destination, int value, size_t size);

void *memcpy(void *restrict destination, const void *restrict source, size_t size)
{
    uint8_t *to = destination;
    const uint8_t *from = source;
    const uint8_t *end = from + size;
    if (((uintptr_t)to | (uintptr_t)from) % sizeof(word) == 0) {
        const uint8_t *words_end = end - (size % sizeof(word));
        /* On RV32IM a branch costs as much as a move. At -O0, a burst would reach the stack. */
#if defined(__riscv_mul) && defined(__OPTIMIZE__)
        for (; (size_t)(end - from) >= BURST; to += BURST, from += BURST) {
            const word *in = (const word *)from;
            word *out = (word *)to;
            const word a = in[0], b = in[1], c = in[2], d = in[3];
            out[0] = a, out[1] = b, out[2] = c, out[3] = d;
        }
#endif
        for (; from != words_end; to += sizeof(word), from += sizeof(word)) {
            *(word *)to = *(const word *)from;
        }
    }
    while (from != end) {
        *to++ = *from++;
    }
    return destination;
}

void *memset(void *destination, int value, size_t size)
{
    uint8_t *to = destination;
    const uint8_t *end = to + size;
    if ((uintptr_t)to % sizeof(word) == 0) {
        const uint8_t *words_end = end - (size % sizeof(word));
        uint32_t pattern = (uint8_t)value;
        __asm__("" : "+r"(pattern)); /* or the shifts become a product, which RV32I has to call */
        pattern |= pattern << 8;
        pattern |= pattern << 16;
        for (; to != words_end; to += sizeof(word)) {
            *(word *)to = pattern;
        }
    }
    while (to != end) {
        *to++ = (uint8_t)value;
    }
    return destination;
}

#ifdef __ARM_EABI__
/* Clang may call them by these names. Through pointers, no call here can become one of itself. */
#define EABI_NAMES(alignment)                                                                      \
    __attribute__((used, weak)) void __aeabi_memcpy##alignment(void *to, const void *from,         \
                                                               size_t size)                        \
    {                                                                                              \
        __typeof__(memcpy) *volatile copy = memcpy;                                                \
        copy(to, from, size);                                                                      \
    }                                                                                              \
    __attribute__((used, weak)) void __aeabi_memclr##alignment(void *to, size_t size)              \
    {                                                                                              \
        __typeof__(memset) *volatile fill = memset;                                                \
        fill(to, 0, size);                                                                         \
    }

EABI_NAMES()
EABI_NAMES(4)
EABI_NAMES(8)
#endif
