/* The files of software/, compiled a second time for Curve448. */
#define OCTA_SOFTWARE_448
#include "software.h"

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "../randomised.c"
#include "../software/base_multiply.c"
#include "../software/dispatch.h"
#include "../software/field.c"
#include "../software/kernel_assembly.c"
#include "../software/ladder.c"
#include "../software/point.c"
#include "../software/point_multiply.c"
#include "../software/verify.c"
/* NOLINTEND(bugprone-suspicious-include) */

/* More than an exchange or a multiplication takes in an optimised build. Verification and the
 * protected commands take under twice as much. */
#ifndef OCTA_STACK_WIPE_SIZE_448
#define OCTA_STACK_WIPE_SIZE_448 (1280 + 128 * sizeof(uintptr_t))
#endif
#define WIPE_WORDS (OCTA_STACK_WIPE_SIZE_448 / sizeof(uintptr_t))

OCTA_NOINLINE static void wipe_stack(void)
{
    volatile uintptr_t stack[WIPE_WORDS];
    for (size_t i = 0; i < WIPE_WORDS; i++) {
        stack[i] = 0;
    }
}

OCTA_NOINLINE static void wipe_deep_stack(void)
{
    volatile uintptr_t stack[2 * WIPE_WORDS];
    for (size_t i = 0; i < 2 * WIPE_WORDS; i++) {
        stack[i] = 0;
    }
}

/* As in the core, the scale must not be zero mod p, nor the blind zero. */
OCTA_NOINLINE static bool is_random(const uint8_t random[2 * OCTA_POINT_BYTES])
{
    octa_fe value;
    octa_fe_decode(&value, random);
    const uint32_t bad_scale = octa_fe_is_zero(&value);
    octa_fe_decode(&value, random + OCTA_POINT_BYTES);
    return (bad_scale | (octa_fe_is_zero(&value) & octa_fe_is_canonical(&value))) == 0;
}

OCTA_NOINLINE static octa_status run_deep(const octa_request *request, uint8_t *result)
{
    octa_request fixed_base = *request;
    fixed_base.point = NULL;
    switch (request->command) {
    case OCTA_COMMAND_CODE_WIPE:
        return OCTA_OK; /* only the stack ever holds a secret */
    case OCTA_COMMAND_CODE_VERIFY:
        return octa_scalar_is_reduced(request->scalar) ? run(request, result) : OCTA_BAD_SIGNATURE;
    case OCTA_COMMAND_CODE_PROTECTED_EXCHANGE:
        return is_random(request->random) ? exchange(&ARITHMETIC, result, request)
                                          : OCTA_NO_RANDOMNESS;
    case OCTA_COMMAND_CODE_PROTECTED_BASE_MULTIPLY:
        request = &fixed_base;
        break;
    case OCTA_COMMAND_CODE_PROTECTED_POINT_MULTIPLY:
        break;
    default:
        return OCTA_UNSUPPORTED;
    }
    return is_random(request->random) ? multiply_in_shares(&ARITHMETIC, result, request)
                                      : OCTA_NO_RANDOMNESS;
}

octa_status octa_software_448(const octa_request *request, uint8_t *result)
{
    const uint32_t command = request->command;
    if (command == OCTA_COMMAND_CODE_EXCHANGE || command == OCTA_COMMAND_CODE_BASE_MULTIPLY ||
        command == OCTA_COMMAND_CODE_POINT_MULTIPLY) {
        const octa_status status = run(request, result);
        wipe_stack();
        return status;
    }
    const octa_status status = run_deep(request, result);
    wipe_deep_stack(); /* after verifying too: a faulty signature of our own is a secret */
    return status;
}
