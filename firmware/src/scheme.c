#include "arguments.h"
#include "octacurve_schemes.h"

const octa_scheme octa_scheme_25519 = {OCTA_SCHEME_25519};

octa_status octa_check_scheme(const octa_device *device, bool valid, const octa_scheme *scheme)
{
    const octa_status status = octa_check(device, valid);
    if (status == OCTA_OK && device->curve != 0 && device->curve != scheme->curve) {
        return OCTA_WRONG_CURVE;
    }
    return status;
}
