/* The sum of two Ed25519 points, for which the core has no command. */
#include "../octa_device.h"
#include "octa_point.h"

#define SIZE OCTA_ED25519_POINT_SIZE

OCTA_NOINLINE static octa_status add(uint8_t sum[SIZE], const uint8_t *point, const uint8_t *addend)
{
    octa_point total;
    octa_addend other;
    if (!octa_point_decode(&total, addend)) {
        return OCTA_BAD_POINT;
    }
    octa_addend_from_point(&other, &total);
    if (!octa_point_decode(&total, point)) {
        return OCTA_BAD_POINT;
    }
    octa_point_add(&total, +1, &other, NULL);
    octa_point_normalise(&total);
    octa_point_encode(sum, &total);
    return OCTA_OK;
}

octa_status octa_ed25519_add(octa_device *device, uint8_t sum[SIZE], const uint8_t point[SIZE],
                             const uint8_t addend[SIZE])
{
    const octa_buffers buffers = {sum, SIZE, {{point, SIZE}, {addend, SIZE}, {addend, 0}}};
    octa_status status = octa_check_curve(device, sum && point && addend, &octa_curve_25519);
    if (status != OCTA_OK) {
        return octa_discard(status, &buffers);
    }
    uint8_t made[2][SIZE];
    status = add(made[0], point, addend);
    if (device->protection.source != NULL &&
        (add(made[1], addend, point) != status ||
         (status == OCTA_OK && !octa_equal(made[0], made[1], SIZE)))) {
        status = OCTA_FAULT;
    }
    if (status == OCTA_OK) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.cstring.NullArg): another file refused null */
        memcpy(sum, made[0], SIZE);
    }
    octa_wipe(made, sizeof made);
    octa_wipe_stack();
    return status == OCTA_OK ? OCTA_OK : octa_discard(status, &buffers);
}
