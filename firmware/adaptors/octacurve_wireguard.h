/* X25519 for wireguard-lwip. Include this in its crypto.h, in place of its own wireguard_x25519. */
#ifndef OCTACURVE_WIREGUARD_H
#define OCTACURVE_WIREGUARD_H

#include "octacurve_adaptor.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Clamps `secret`. Returns 0, or -1 with `shared` zeroed: some callers test only the one, and some
 * only the other. */
int octa_wireguard_x25519(uint8_t shared[OCTA_X25519_SIZE], const uint8_t secret[OCTA_X25519_SIZE],
                          const uint8_t peer[OCTA_X25519_SIZE]);

/* Writes what to give wireguard-lwip as its private key, so that it uses the X25519 key in `slot`.
 * That is no secret, and is good until the device is set up again. */
octa_status octa_wireguard_slot_key(uint8_t private_key[OCTA_X25519_SIZE], unsigned slot);

/* A macro, like the one it replaces, so that the compiler objects if that one is left in. */
#define wireguard_x25519(shared, secret, peer) octa_wireguard_x25519(shared, secret, peer)

#ifdef __cplusplus
}
#endif

#endif
