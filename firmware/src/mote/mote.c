/* Key exchange on the mote curves. A key's tag names its curve. */
#include "../octa_exchange.h"
#include "octa_software.h"
#include "octacurve_curve_info.h"

#ifdef OCTA_NO_SOFTWARE_MOTE
static const octa_curve_info CURVES[] = OCTA_MOTE_CURVES(NULL);
#else
static const octa_curve_info CURVES[] = OCTA_MOTE_CURVES(octa_software_mote);
#endif

/* Null if `curve` is not a mote curve. */
static const octa_curve_info *find(uint32_t curve)
{
    const uint32_t index = curve - OCTA_CURVE_MOTE159;
    return index < sizeof CURVES / sizeof *CURVES ? OCTA_ELEMENT(CURVES, index) : NULL;
}

/* The shortest, for a key that is not set up. */
static const octa_curve_info *curve_of(const octa_mote_key *key)
{
    const octa_curve_info *info =
        key != NULL ? find((key->tag - OCTA_TAG_EXCHANGE_KEY) >> 8) : NULL;
    return info != NULL ? info : &CURVES[0];
}

size_t octa_mote_size(octa_curve curve)
{
    const octa_curve_info *info = find((uint32_t)curve);
    return info != NULL ? info->size : 0;
}

octa_status octa_mote_load_key(octa_device *device, octa_mote_key *key, octa_curve curve,
                               const uint8_t *secret)
{
    const octa_curve_info *info = find((uint32_t)curve);
    const octa_status status = info != NULL
                                   ? octa_exchange_load_key(device, (uint32_t *)key, secret, info)
                                   : OCTA_BAD_ARGUMENT;
    if (status != OCTA_OK) {
        const size_t size = info != NULL ? info->size : OCTA_MOTE_MAX_SIZE;
        return octa_fail_keeping(status, key, sizeof *key, secret, size);
    }
    octa_wipe(key->scalar + info->size, sizeof key->scalar - info->size); /* of a longer key */
    return OCTA_OK;
}

octa_status octa_mote_public_key(octa_device *device, uint8_t *public_key, const octa_mote_key *key)
{
    return octa_exchange_public_key(device, public_key, (const uint32_t *)key, curve_of(key));
}

octa_status octa_mote_public_key_start(octa_device *device, octa_job *job, uint8_t *public_key,
                                       const octa_mote_key *key)
{
    return octa_exchange_public_key_start(device, public_key, (const uint32_t *)key, curve_of(key),
                                          octa_header_of(job));
}

octa_status octa_mote(octa_device *device, uint8_t *shared, const octa_mote_key *key,
                      const uint8_t *peer)
{
    return octa_exchange(device, shared, (const uint32_t *)key, peer, curve_of(key));
}

octa_status octa_mote_start(octa_device *device, octa_job *job, uint8_t *shared,
                            const octa_mote_key *key, const uint8_t *peer)
{
    return octa_exchange_start(device, shared, (const uint32_t *)key, peer, curve_of(key),
                               octa_header_of(job));
}
