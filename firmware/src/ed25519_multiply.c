#include "octa_job.h"
#include "octa_scalar.h"

static octa_status start(octa_device *device, octa_job_header *job, uint8_t *product,
                         const uint8_t *scalar, const uint8_t *point)
{
    const size_t size = OCTA_ED25519_POINT_SIZE;
    const octa_buffers buffers = {product, size, {{scalar, size}, {point, size}, {point, 0}}};
    const octa_status status =
        octa_job_open(device, job, scalar && point, &buffers, &octa_curve_25519);
    return status == OCTA_OK
               ? octa_job_start(job, OCTA_COMMAND_CODE_POINT_MULTIPLY, scalar, point, NULL)
               : status;
}

octa_status octa_ed25519_multiply_start(octa_device *device, octa_job *job,
                                        uint8_t product[OCTA_ED25519_POINT_SIZE],
                                        const uint8_t scalar[OCTA_ED25519_SCALAR_SIZE],
                                        const uint8_t point[OCTA_ED25519_POINT_SIZE])
{
    return start(device, octa_header_of(job), product, scalar, point);
}

octa_status octa_ed25519_multiply(octa_device *device, uint8_t product[OCTA_ED25519_POINT_SIZE],
                                  const uint8_t scalar[OCTA_ED25519_SCALAR_SIZE],
                                  const uint8_t point[OCTA_ED25519_POINT_SIZE])
{
    octa_job_header job;
    return octa_job_await(&job, start(device, &job, product, scalar, point));
}

/* Gives the scalar mod L, or 1 in place of zero, and then returns 1. The driver would take the
 * neutral point for a sign that the scalar was lost. */
OCTA_NOINLINE static uint32_t reduce_to_nonzero(uint8_t *reduced, const uint8_t *scalar)
{
    uint8_t wide[2 * OCTA_BYTES];
    octa_wipe(wide, sizeof wide);
    /* NOLINTNEXTLINE(clang-analyzer-unix.cstring.NullArg): another file refused null */
    memcpy(wide, scalar, OCTA_BYTES);
    wide[OCTA_BYTES - 1] &= 0x7FU;
    octa_scalar_reduce(reduced, wide);
    const uint32_t is_zero = octa_equal(reduced, wide + OCTA_BYTES, OCTA_BYTES);
    reduced[0] |= (uint8_t)is_zero;
    return is_zero;
}

octa_status octa_ed25519_multiply_base(octa_device *device,
                                       uint8_t product[OCTA_ED25519_POINT_SIZE],
                                       const uint8_t scalar[OCTA_ED25519_SCALAR_SIZE])
{
    const size_t size = OCTA_ED25519_POINT_SIZE;
    const octa_buffers buffers = {product, size, {{scalar, size}, {scalar, 0}, {scalar, 0}}};
    octa_job_header job;
    octa_status status = octa_job_open(device, &job, scalar != NULL, &buffers, &octa_curve_25519);
    if (status != OCTA_OK) {
        return status;
    }
    const uint32_t is_zero = reduce_to_nonzero(job.scalar, scalar);
    status = octa_job_start(&job, OCTA_COMMAND_CODE_BASE_MULTIPLY, job.scalar, NULL, NULL);
    octa_wipe_stack();
    status = octa_job_await(&job, status);
    for (size_t i = 0; status == OCTA_OK && i < size; i++) {
        product[i] = (uint8_t)((product[i] & ~octa_mask(is_zero)) | (i == 0 ? is_zero : 0));
    }
    return status;
}
