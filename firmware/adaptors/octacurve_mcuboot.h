/* The curve's calls that MCUboot makes. It declares them itself, so needs no include. */
#ifndef OCTACURVE_MCUBOOT_H
#define OCTACURVE_MCUBOOT_H

#include "octacurve_adaptor.h"

#ifdef __cplusplus
extern "C" {
#endif

/* 1 for a valid signature. 0 for any other, and for any failure of the device. */
int ED25519_verify(const uint8_t *message, size_t size,
                   const uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE],
                   const uint8_t public_key[OCTA_ED25519_PUBLIC_KEY_SIZE]);

/* For encrypted images. 1 for a shared secret, and 0 for any failure. */
int X25519(uint8_t shared[OCTA_X25519_SIZE], const uint8_t secret[OCTA_X25519_SIZE],
           const uint8_t peer[OCTA_X25519_SIZE]);

#ifdef __cplusplus
}
#endif

#endif
