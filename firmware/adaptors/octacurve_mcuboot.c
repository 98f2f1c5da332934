#include "octacurve_mcuboot.h"

int ED25519_verify(const uint8_t *message, size_t size,
                   const uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE],
                   const uint8_t public_key[OCTA_ED25519_PUBLIC_KEY_SIZE])
{
    /* MCUboot starts the image on anything but zero, so no error code may get out. */
    octa_device *device = octa_adaptor_device();
    return octa_ed25519_verify(device, signature, public_key, message, size, NULL) == OCTA_OK;
}

OCTA_WEAK int X25519(uint8_t shared[OCTA_X25519_SIZE], const uint8_t secret[OCTA_X25519_SIZE],
                     const uint8_t peer[OCTA_X25519_SIZE])
{
    return octa_adaptor_x25519(shared, NULL, secret, peer, false) == 0;
}
