/* The core's protected commands in software, and the steps from which they are made.
 *
 * octa_protect gives the device those commands, and the software path gives them its steps. So
 * octa_protect links no field code, and octa_init_software no countermeasure.
 */
#ifndef OCTA_RANDOMISED_H
#define OCTA_RANDOMISED_H

#include "octa_job.h"
#include "software/octa_commands.h"

/* Each member is the function of software/ that has its name, after `octa_`. */
struct octa_arithmetic {
    void (*fe_subtract)(octa_fe *out, const octa_fe *a, const octa_fe *b);
    void (*fe_multiply)(octa_fe *out, const octa_fe *a, const octa_fe *b);
    uint32_t (*fe_is_zero)(const octa_fe *a);

    bool (*point_decode)(octa_point *p, const uint8_t bytes[OCTA_POINT_BYTES]);
    void (*addend_from_point)(octa_addend *out, const octa_point *p);
    void (*point_add)(octa_point *p, int sign, const octa_addend *q, const octa_fe *q_z);
    void (*point_normalise)(octa_point *p);
    void (*point_encode)(uint8_t bytes[OCTA_POINT_BYTES], const octa_point *p);
    octa_status (*point_encode_u)(uint8_t result[OCTA_BYTES], octa_point *p);

    octa_status (*ladder)(uint8_t result[OCTA_BYTES], const uint8_t *scalar, size_t bits,
                          const uint8_t u[OCTA_BYTES], const octa_fe *scale);
    void (*comb)(octa_point *total, const uint8_t scalar[OCTA_BYTES]);
    void (*double_and_add)(octa_point *total, const uint8_t scalar[OCTA_BYTES], size_t bits,
                           const octa_addend *base);
};

OCTA_PER_CURVE octa_status octa_run_randomised(const struct octa_arithmetic *math,
                                               const octa_request *request, uint8_t *result);

#endif
