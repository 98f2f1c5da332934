/* The entry to each command. One file of each curve includes this. */
#ifndef OCTA_DISPATCH_H
#define OCTA_DISPATCH_H

#include "../octa_randomised.h"
#include "octa_commands.h"

static const struct octa_arithmetic ARITHMETIC = {
    .fe_subtract = octa_fe_subtract,
    .fe_multiply = octa_fe_multiply,
    .fe_is_zero = octa_fe_is_zero,
    .point_decode = octa_point_decode,
    .addend_from_point = octa_addend_from_point,
    .point_add = octa_point_add,
    .point_normalise = octa_point_normalise,
    .point_encode = octa_point_encode,
    .point_encode_u = octa_point_encode_u,
    .ladder = octa_ladder,
    .comb = octa_comb,
    .double_and_add = octa_double_and_add,
};

/* For a switch, GCC on Thumb-1 would call its runtime. */
static octa_status run(const octa_request *request, uint8_t *result, octa_randomised *randomised)
{
    if (request->random != NULL) {
        return randomised != NULL ? randomised(&ARITHMETIC, request, result) : OCTA_FAULT;
    }
    const uint32_t command = request->command;
    if (command == OCTA_COMMAND_CODE_EXCHANGE) {
        return octa_software_exchange(result, request->scalar, request->point);
    }
    if (command == OCTA_COMMAND_CODE_EXCHANGE_PUBLIC) {
        return octa_software_exchange_public(result, request->scalar);
    }
    if (command == OCTA_COMMAND_CODE_BASE_MULTIPLY) {
        octa_software_base_multiply(result, request->scalar);
        return OCTA_OK;
    }
    if (command == OCTA_COMMAND_CODE_POINT_MULTIPLY) {
        return octa_software_point_multiply(result, request->scalar, request->point);
    }
    if (command == OCTA_COMMAND_CODE_VERIFY) {
        return octa_software_verify(request->scalar, request->point, request->signature);
    }
    return OCTA_UNSUPPORTED;
}

#endif
