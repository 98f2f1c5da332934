/* The curve that the files of this folder are compiled for: 25519, unless curve448/ includes them.
 * It fixes their sizes, and the scalars that they build on. */
#ifndef OCTA_SOFTWARE_CURVE_H
#define OCTA_SOFTWARE_CURVE_H

#ifdef OCTA_SOFTWARE_448
#include <stdbool.h>

#include "../octa_words.h"

#define OCTA_FIELD_BITS 448U
#define OCTA_FIELD_TOP_MASK 0xFFFFFFFFU
#define OCTA_POINT_BYTES (OCTA_BYTES + 1)
#define OCTA_COFACTOR_BITS 2U

#ifdef OCTA_CPU_CORTEX_M4
#define OCTA_FIELD_ASM(function) OCTA_ASM_448_##function
#endif

/* As octa_scalar.h has them for 25519. Only verification reads a scalar's 57th byte. */
static void octa_scalar_clamp(uint8_t scalar[OCTA_BYTES]);
static bool octa_scalar_is_reduced(const uint8_t scalar[OCTA_POINT_BYTES]);
#else
#include "../octa_scalar.h"

#define OCTA_FIELD_BITS 255U
#define OCTA_FIELD_TOP_MASK 0x7FFFFFFFU /* the bits of the top word that are below 2^255 */
#define OCTA_POINT_BYTES OCTA_BYTES
#define OCTA_COFACTOR_BITS 3U

/* The Fermat chain is smaller, and needs no signed products. */
#if OCTA_PRODUCT_BITS == 64 && !defined(OCTA_SMALL_TABLES)
#define OCTA_INVERTS_BY_DIVSTEPS 1
#else
#define OCTA_INVERTS_BY_DIVSTEPS 0
#endif

#if defined(OCTA_CPU_CORTEX_M4) && !defined(OCTA_SMALL_TABLES)
#define OCTA_PAIRS_IN_ASSEMBLY
#endif

#ifndef OCTA_CPU_PORTABLE
#define OCTA_FIELD_ASM(function) OCTA_ASM_##function
#endif
#endif

#endif
