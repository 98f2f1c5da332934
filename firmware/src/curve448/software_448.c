/* The files of software/, compiled a second time for Curve448. Here their functions are static. */
#define OCTA_SOFTWARE_448

#ifdef OCTA_NO_SOFTWARE_448
#include "octacurve.h" /* a file may not be empty */
#else
#include "octa_software.h"

#include "../software/octa_dispatch.h"
#include "octa_kernel_448.h"
#include "octa_powers_448.h"
/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "../randomised.c"
#include "../software/base_multiply.c"
#include "../software/field.c"
#include "../software/kernel_assembly.c"
#include "../software/ladder.c"
#include "../software/point.c"
#include "../software/point_multiply.c"
#include "../software/verify.c"
#include "../words.c"
/* NOLINTEND(bugprone-suspicious-include) */

/* More than a plain exchange or multiplication takes. */
#ifndef OCTA_STACK_WIPE_SIZE_448
#define OCTA_STACK_WIPE_SIZE_448 (OCTA_SMALL_FRAMES ? 2048 : 3072)
#endif

/* The same for the other commands. Verification keeps multiples of the key on the stack. */
#define DEEP_WIPE_SIZE                                                                             \
    (OCTA_STACK_WIPE_SIZE_448 * 3 / 2 + (ODD_MULTIPLES(OCTA_KEY_WINDOW) - 1) * sizeof(multiple))

static void wipe_stack(void);
static void wipe_deep_stack(void);
OCTA_DEFINE_WIPE(wipe_stack, OCTA_STACK_WIPE_SIZE_448)
OCTA_DEFINE_WIPE(wipe_deep_stack, DEEP_WIPE_SIZE)

static void octa_scalar_clamp(uint8_t scalar[OCTA_BYTES])
{
    scalar[0] &= 0xFCU;
    scalar[OCTA_BYTES - 1] |= 0x80U;
}

static bool octa_scalar_is_reduced(const uint8_t scalar[OCTA_POINT_BYTES])
{
    static const uint32_t ORDER[OCTA_WORDS] = OCTA_GROUP_ORDER;
    uint32_t words[OCTA_WORDS];
    octa_words_load(words, scalar, OCTA_WORDS);
    return (octa_words_subtract(words, words, ORDER) & octa_is_zero(scalar[OCTA_BYTES])) == 1;
}

/* A wipe misses its own frame's padding. This frame holds no secret, and keeps the others below
 * that: `volatile` rules out a tail call. */
OCTA_NOINLINE static octa_status run_below(const octa_request *request, uint8_t *result)
{
    const volatile octa_status status = run(request, result, octa_run_randomised);
    return status;
}

octa_status octa_software_448(octa_curve curve, const octa_request *request, uint8_t *result)
{
    (void)curve;
    const octa_status status = run_below(request, result);
    if (request->random == NULL && request->command != OCTA_COMMAND_CODE_VERIFY) {
        wipe_stack();
    } else {
        wipe_deep_stack(); /* after verifying too: a faulty signature of our own is a secret */
    }
    return status;
}

#endif
