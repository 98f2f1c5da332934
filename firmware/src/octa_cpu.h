/* Picks the code for the CPU that the compiler targets. OCTA_PORTABLE leaves out all assembly. */
#ifndef OCTA_CPU_H
#define OCTA_CPU_H

#include <stdint.h>

#if defined(__thumb__) && !defined(__thumb2__)
#define OCTA_IS_THUMB_1 1
#else
#define OCTA_IS_THUMB_1 0
#endif

/* The widest product that the CPU is known to make by itself, in a fixed time: 64 bits, 32 or none.
 * A wider one would call the compiler's runtime, which branches on its operands, or end early on
 * small ones, as Cortex-M3's long multiplications do. Soft CPUs may have no multiplier at all. */
#ifndef OCTA_PRODUCT_BITS
#if defined(__riscv) && !defined(__riscv_mul) && !defined(__riscv_zmmul)
#define OCTA_PRODUCT_BITS 0
#elif defined(__ARM_ARCH) && __ARM_ARCH < 6
#define OCTA_PRODUCT_BITS 0
#elif defined(__ARM_ARCH_7M__) || OCTA_IS_THUMB_1 || defined(__AVR_HAVE_MUL__)
#define OCTA_PRODUCT_BITS 32
#elif defined(__riscv) || defined(__arm__) || defined(__ARM_ARCH) || defined(__i386__) ||          \
    defined(_M_IX86) || SIZE_MAX > UINT32_MAX
#define OCTA_PRODUCT_BITS 64
#else
#define OCTA_PRODUCT_BITS 0
#endif
#endif

#if OCTA_PRODUCT_BITS != 64 && OCTA_PRODUCT_BITS != 32 && OCTA_PRODUCT_BITS != 0
#error "OCTA_PRODUCT_BITS must be 64, 32 or 0"
#endif

#if defined(OCTA_PORTABLE) || !defined(__GNUC__) || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#define OCTA_CPU_PORTABLE
#elif OCTA_PRODUCT_BITS == 64 && defined(__arm__) && __ARM_ARCH_ISA_THUMB >= 2 &&                  \
    defined(__ARM_FEATURE_DSP)
#define OCTA_CPU_CORTEX_M4 /* or any other with UMAAL and Thumb-2, such as Cortex-A9 */
#elif OCTA_PRODUCT_BITS >= 32 && defined(__ARM_ARCH_7M__)
#define OCTA_CPU_CORTEX_M3
#elif OCTA_PRODUCT_BITS == 64 && defined(__riscv_mul) && __riscv_xlen == 32 && !defined(__riscv_32e)
#define OCTA_CPU_RV32IM
#else
#define OCTA_CPU_PORTABLE
#endif

/* Where joining four bytes takes ten instructions, aligned bytes are moved as words. */
#ifdef OCTA_CPU_RV32IM
#define OCTA_PREFERS_WORDS 1
#else
#define OCTA_PREFERS_WORDS 0
#endif

/* Whether four bytes may be read as a little-endian word. */
#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define OCTA_CAN_MOVE_WORDS 1
#else
#define OCTA_CAN_MOVE_WORDS 0
#endif

/* Where the compiler is known to keep its frames small, less of the stack needs wiping. */
#if defined(__OPTIMIZE_SIZE__) && (defined(OCTA_CPU_CORTEX_M3) || defined(OCTA_CPU_CORTEX_M4))
#define OCTA_SMALL_FRAMES 1
#else
#define OCTA_SMALL_FRAMES 0
#endif

#ifdef __OPTIMIZE__
#define OCTA_IS_OPTIMISED 1
#else
#define OCTA_IS_OPTIMISED 0
#endif

/* A word that may be part of any object, if the compiler allows that. */
#ifdef __GNUC__
typedef uint32_t __attribute__((may_alias)) octa_any_word;
#else
typedef uint32_t octa_any_word;
#endif

/* GCC has the pragma from version 8. Clang calls itself version 4. */
#if defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 8)
#define OCTA_CAN_UNROLL
#endif

/* Goes before a hot loop, which -Os would leave rolled. On Cortex-M, flash matters more. */
#if defined(OCTA_CAN_UNROLL) && !defined(OCTA_CPU_CORTEX_M3) && !defined(OCTA_CPU_CORTEX_M4)
#define OCTA_UNROLLED _Pragma("GCC unroll 16")
#else
#define OCTA_UNROLLED
#endif

/* The same on any CPU, for code that only the large tables come with. */
#ifdef OCTA_CAN_UNROLL
#define OCTA_ALWAYS_UNROLLED _Pragma("GCC unroll 16")
#else
#define OCTA_ALWAYS_UNROLLED
#endif

/* Goes before a cold loop, which -O2 would unroll. */
#ifdef OCTA_CAN_UNROLL
#define OCTA_ROLLED _Pragma("GCC unroll 1")
#else
#define OCTA_ROLLED
#endif

#endif
