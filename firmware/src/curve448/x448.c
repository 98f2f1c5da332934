/* X448 (RFC 7748). */
#include "../octa_exchange.h"
#include "octa_curve_info_448.h"

octa_status octa_x448_load_key(octa_device *device, octa_x448_key *key,
                               const uint8_t secret[OCTA_X448_SIZE])
{
    return octa_exchange_load_key(device, (uint32_t *)key, secret, &octa_curve_x448);
}

octa_status octa_x448_public_key(octa_device *device, uint8_t public_key[OCTA_X448_SIZE],
                                 const octa_x448_key *key)
{
    return octa_exchange_public_key(device, public_key, (const uint32_t *)key, &octa_curve_x448);
}

octa_status octa_x448_public_key_start(octa_device *device, octa_job *job,
                                       uint8_t public_key[OCTA_X448_SIZE],
                                       const octa_x448_key *key)
{
    return octa_exchange_public_key_start(device, public_key, (const uint32_t *)key,
                                          &octa_curve_x448, octa_header_of(job));
}

octa_status octa_x448(octa_device *device, uint8_t shared[OCTA_X448_SIZE], const octa_x448_key *key,
                      const uint8_t peer[OCTA_X448_SIZE])
{
    return octa_exchange(device, shared, (const uint32_t *)key, peer, &octa_curve_x448);
}

octa_status octa_x448_start(octa_device *device, octa_job *job, uint8_t shared[OCTA_X448_SIZE],
                            const octa_x448_key *key, const uint8_t peer[OCTA_X448_SIZE])
{
    return octa_exchange_start(device, shared, (const uint32_t *)key, peer, &octa_curve_x448,
                               octa_header_of(job));
}
