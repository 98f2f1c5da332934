/* Five of libsodium's calls, for a program without it. With it, include only <sodium.h>.
 *
 * Each returns 0, or -1 with its outputs zeroed. Test every result: a device can fail in calls
 * where libsodium never does. An output may overlap an input, which a failure then keeps.
 */
#ifndef OCTACURVE_SODIUM_H
#define OCTACURVE_SODIUM_H

#include "octacurve_adaptor.h"

#ifdef __cplusplus
extern "C" {
#endif

#define crypto_scalarmult_BYTES 32U
#define crypto_scalarmult_SCALARBYTES 32U
#define crypto_sign_BYTES 64U
#define crypto_sign_SEEDBYTES 32U
#define crypto_sign_PUBLICKEYBYTES 32U
#define crypto_sign_SECRETKEYBYTES 64U /* the seed, then the public key */

#ifdef __GNUC__
#define OCTA_MUST_TEST __attribute__((warn_unused_result))
#else
#define OCTA_MUST_TEST
#endif

/* X25519. Fails if `peer` has small order. */
OCTA_MUST_TEST int crypto_scalarmult(unsigned char *shared, const unsigned char *secret,
                                     const unsigned char *peer);

int crypto_scalarmult_base(unsigned char *public_key, const unsigned char *secret);

int crypto_sign_seed_keypair(unsigned char *public_key, unsigned char *secret_key,
                             const unsigned char *seed);

/* Fails if the public half of `secret_key` is not its seed's. `signature_size` may be null. */
int crypto_sign_detached(unsigned char *signature, unsigned long long *signature_size,
                         const unsigned char *message, unsigned long long size,
                         const unsigned char *secret_key);

OCTA_MUST_TEST int crypto_sign_verify_detached(const unsigned char *signature,
                                               const unsigned char *message,
                                               unsigned long long size,
                                               const unsigned char *public_key);

#ifdef __cplusplus
}
#endif

#endif
