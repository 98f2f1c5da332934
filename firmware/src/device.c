#include "octa_device.h"

#include "octacurve_curve_info.h"

const octa_curve_info octa_curve_25519 = {OCTA_CURVE_INFO_25519,
                                          .signing_key_size = sizeof(octa_ed25519_key)};

octa_status octa_check_device(const octa_device *device, const octa_curve_info *info)
{
    const octa_status status = octa_check(device, true);
    if (status == OCTA_OK && device->curve != OCTA_NO_CURVE && device->curve != info->curve) {
        return OCTA_WRONG_CURVE;
    }
    return status;
}
