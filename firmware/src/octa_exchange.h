/* Key exchange (RFC 7748) on any Montgomery curve. The back end clamps the scalar and masks u.
 * Keys are as in octa_key.h: the scalar, or for a key in a slot its public key. */
#ifndef OCTA_EXCHANGE_H
#define OCTA_EXCHANGE_H

#include "octa_key.h"

octa_status octa_exchange_load_key(const octa_device *device, uint32_t *key, const uint8_t *secret,
                                   const octa_curve_info *info);

octa_status octa_exchange_public_key(octa_device *device, uint8_t *public_key, const uint32_t *key,
                                     const octa_curve_info *info);

octa_status octa_exchange_public_key_start(octa_device *device, uint8_t *public_key,
                                           const uint32_t *key, const octa_curve_info *info,
                                           octa_job_header *job);

octa_status octa_exchange_start(octa_device *device, uint8_t *shared, const uint32_t *key,
                                const uint8_t *peer, const octa_curve_info *info,
                                octa_job_header *job);

static inline octa_status octa_exchange(octa_device *device, uint8_t *shared, const uint32_t *key,
                                        const uint8_t *peer, const octa_curve_info *info)
{
    octa_job_header job;
    return octa_job_await(&job, octa_exchange_start(device, shared, key, peer, info, &job));
}

#endif
