/* Keeping secrets out of branches, and off the stack. */
#ifndef OCTA_SECRET_H
#define OCTA_SECRET_H

#include <stddef.h>
#include <stdint.h>

#include "octa_cpu.h"

/* Gives a function a frame of its own, where octa_wipe_stack can reach it; or the opposite. */
#ifdef __GNUC__
#define OCTA_NOINLINE __attribute__((noinline))
#define OCTA_INLINE __attribute__((always_inline)) inline
#else
#define OCTA_NOINLINE
#define OCTA_INLINE inline
#endif

/* Zeroes the stack that the caller's finished callees used, spilled registers included. */
void octa_wipe_stack(void);

/* The same, deeper: for the software path under protection. */
void octa_wipe_deep_stack(void);

/* The same, less deep: for callees that only moved words to or from the core's registers. */
void octa_wipe_shallow_stack(void);

#ifdef __arm__
typedef uint64_t octa_widest_store;
#else
typedef uintptr_t octa_widest_store;
#endif

/* The body of such a function. Without `register`, GCC at -O0 would put the counter and some
 * padding above the array, where a callee's secrets may have been. */
#define OCTA_WIPE_FRAME(size)                                                                      \
    volatile octa_widest_store frame[(size) / sizeof(octa_widest_store)];                          \
    OCTA_UNROLLED for (register size_t i = 0; i < sizeof frame / sizeof *frame; i++) {             \
        frame[i] = 0;                                                                              \
    }

/* Defines one. On Thumb-1, GCC pads the top of a large frame, so a small one goes over that. */
#if OCTA_IS_THUMB_1
void octa_wipe_top_of_stack(void);
#define OCTA_DEFINE_WIPE(name, size)                                                               \
    OCTA_NOINLINE static void name##_in_depth(void){OCTA_WIPE_FRAME(size)}                         \
    OCTA_NOINLINE void name(void)                                                                  \
    {                                                                                              \
        name##_in_depth();                                                                         \
        octa_wipe_top_of_stack();                                                                  \
    }
#else
#define OCTA_DEFINE_WIPE(name, size) OCTA_NOINLINE void name(void){OCTA_WIPE_FRAME(size)}
#endif

/* Returns `word`, of which the compiler then knows nothing. */
static inline uint32_t octa_opaque(uint32_t word)
{
#ifdef __GNUC__
    __asm__("" : "+r"(word));
    return word;
#else
    volatile uint32_t hidden = word;
    return hidden;
#endif
}

/* All ones if `bit` is 1, zero if it is 0. The compiler must not learn that there are only two
 * values, or it would turn the masking that follows into a branch. */
static inline uint32_t octa_mask(uint32_t bit)
{
    return 0U - octa_opaque(bit);
}

/* 1 if `word` is zero, else 0. */
static inline uint32_t octa_is_zero(uint32_t word)
{
    return (~word & (word - 1U)) >> 31;
}

#endif
