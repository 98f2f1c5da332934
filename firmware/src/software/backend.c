/* The back end that computes on the CPU. It never changes the device, so it takes no lock. */
#include "../backend.h"

#include "../arithmetic.h"
#include "../secret.h"
#include "commands.h"

static const struct octa_arithmetic ARITHMETIC = {
    .fe_subtract = octa_fe_subtract,
    .fe_multiply = octa_fe_multiply,
    .fe_is_zero = octa_fe_is_zero,
    .point_decode = octa_point_decode,
    .addend_from_point = octa_addend_from_point,
    .point_add = octa_point_add,
    .point_normalise = octa_point_normalise,
    .point_encode = octa_point_encode,
    .ladder = octa_ladder,
    .comb = octa_comb,
    .double_and_add = octa_double_and_add,
};

static octa_status run(const octa_request *request, uint8_t result[OCTA_BYTES])
{
    switch (request->command) {
    case OCTA_COMMAND_CODE_EXCHANGE:
        return octa_software_x25519(result, request->scalar, request->point);
    case OCTA_COMMAND_CODE_BASE_MULTIPLY:
        octa_software_base_multiply(result, request->scalar);
        return OCTA_OK;
    case OCTA_COMMAND_CODE_POINT_MULTIPLY:
        return octa_software_point_multiply(result, request->scalar, request->point);
    case OCTA_COMMAND_CODE_VERIFY:
        return octa_software_verify(request->scalar, request->point, request->signature);
    default:
        return OCTA_UNSUPPORTED;
    }
}

static octa_status start(octa_job *job, const octa_request *request)
{
    job->status = run(request, job->result);
    if (request->command != OCTA_COMMAND_CODE_VERIFY) {
        octa_wipe_stack();
    }
    return OCTA_OK;
}

static bool busy(const octa_job *job)
{
    (void)job;
    return false;
}

static octa_status finish(octa_job *job)
{
    return job->status;
}

static octa_status cancel(octa_job *job)
{
    (void)job;
    return OCTA_OK;
}

octa_status octa_init_software(octa_device *device, const octa_config *config)
{
    static const struct octa_backend SOFTWARE = {start, busy, finish, cancel};
    (void)config;
    if (device == NULL) {
        return OCTA_BAD_ARGUMENT;
    }
    *device = (octa_device){.backend = &SOFTWARE, .arithmetic = &ARITHMETIC};
    return OCTA_OK;
}
