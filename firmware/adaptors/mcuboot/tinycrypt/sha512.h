/* MCUboot's hash with MCUBOOT_SHA512 and MCUBOOT_USE_TINYCRYPT. Put the folder `mcuboot` on the
 * include path, in place of its ext/tinycrypt-sha512.
 *
 * MCUboot tests none of these results. So a failure wipes the state, which fails the calls that
 * follow, and leaves a digest of zeros, which no signature is for. */
#ifndef OCTACURVE_TINYCRYPT_SHA512_H
#define OCTACURVE_TINYCRYPT_SHA512_H

#include "../../octacurve_adaptor.h"

struct tc_sha512_state_struct {
    octa_sha512_state state;
};

/* Each returns 1, or 0 for a failure. */

static inline int tc_sha512_init(struct tc_sha512_state_struct *hash)
{
    return octa_sha512_init(octa_adaptor_device(), &hash->state) == OCTA_OK;
}

static inline int tc_sha512_update(struct tc_sha512_state_struct *hash, const uint8_t *piece,
                                   size_t size)
{
    return octa_sha512_update(octa_adaptor_device(), &hash->state, piece, size) == OCTA_OK;
}

static inline int tc_sha512_final(uint8_t *digest, struct tc_sha512_state_struct *hash)
{
    return octa_sha512_final(octa_adaptor_device(), digest, &hash->state) == OCTA_OK;
}

#endif
