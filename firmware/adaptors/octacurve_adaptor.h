/* What an application owes the adaptors: most calls that they imitate take no device. */
#ifndef OCTACURVE_ADAPTOR_H
#define OCTACURVE_ADAPTOR_H

#include "octacurve.h"

#ifdef __cplusplus
extern "C" {
#endif

/* You define this. Each adaptor call asks it once, on the caller's thread, for the device to use.
 * Null, or a device that is not set up, makes that call fail. */
octa_device *octa_adaptor_device(void);

/* ---- private: what the adaptors share. An output is written only after a success. ---- */

static inline void octa_adaptor_copy(uint8_t *to, const uint8_t *from, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        to[i] = from[i];
    }
}

/* In constant time. */
static inline bool octa_adaptor_equal(const uint8_t *a, const uint8_t *b, size_t size)
{
    unsigned difference = 0;
    for (size_t i = 0; i < size; i++) {
        difference |= (unsigned)a[i] ^ b[i];
    }
    return difference == 0;
}

/* Whether a sound core was built without the call, so that a stack may use its own software. */
static inline bool octa_adaptor_lacks(const octa_device *device, octa_status status)
{
    return (status == OCTA_UNSUPPORTED || status == OCTA_WRONG_CURVE) &&
           octa_is_accelerated(device);
}

static inline bool octa_adaptor_lacks_hash(const octa_device *device)
{
    return octa_is_accelerated(device) && device->core_hash == NULL;
}

/* X25519, with a key or else a plain `secret`. A null `peer` is the base point. */
static inline octa_status octa_adaptor_exchange(octa_device *device, uint8_t *shared,
                                                const octa_x25519_key *key, const uint8_t *secret,
                                                const uint8_t *peer)
{
    octa_x25519_key loaded;
    uint8_t result[OCTA_X25519_SIZE];
    octa_status status = shared != NULL ? OCTA_OK : OCTA_BAD_ARGUMENT;
    if (status == OCTA_OK && key == NULL) {
        status = octa_x25519_load_key(device, &loaded, secret);
        key = &loaded;
    }
    if (status == OCTA_OK) {
        status = peer == NULL ? octa_x25519_public_key(device, result, key)
                              : octa_x25519(device, result, key, peer);
    }
    if (status == OCTA_OK) {
        octa_adaptor_copy(shared, result, sizeof result);
    }
    octa_wipe(result, sizeof result);
    octa_wipe(&loaded, sizeof loaded);
    return status;
}

/* The same for calls that return 0, or -1 with `shared` zeroed but for inputs in it. */
static inline int octa_adaptor_x25519(uint8_t *shared, const octa_x25519_key *key,
                                      const uint8_t *secret, const uint8_t *peer, bool is_public)
{
    octa_device *device = octa_adaptor_device();
    const octa_status status = is_public || peer != NULL
                                   ? octa_adaptor_exchange(device, shared, key, secret, peer)
                                   : OCTA_BAD_ARGUMENT;
    if (status != OCTA_OK) {
        const size_t size = OCTA_X25519_SIZE;
        const octa_buffers buffers = {shared, size, {{secret, size}, {peer, size}, {NULL, 0}}};
        octa_discard(status, &buffers);
    }
    return status == OCTA_OK ? 0 : -1;
}

static inline octa_status octa_adaptor_public_key(octa_device *device, uint8_t *public_key,
                                                  const uint8_t *seed)
{
    octa_ed25519_key key;
    const octa_status status = octa_ed25519_reload_key(device, &key, seed);
    if (status == OCTA_OK) {
        octa_adaptor_copy(public_key, key.public_key, sizeof key.public_key);
    }
    octa_wipe(&key, sizeof key);
    return status;
}

/* Signs with a seed. OCTA_BAD_POINT if there is a `public_half` that is not the seed's. */
static inline octa_status octa_adaptor_sign(octa_device *device, uint8_t *signature,
                                            const uint8_t *seed, const uint8_t *public_half,
                                            const void *message, size_t size,
                                            const octa_signature_options *options)
{
    octa_ed25519_key key;
    uint8_t made[OCTA_ED25519_SIGNATURE_SIZE];
    octa_status status = octa_ed25519_reload_key(device, &key, seed);
    if (status == OCTA_OK && public_half != NULL &&
        !octa_adaptor_equal(public_half, key.public_key, sizeof key.public_key)) {
        status = OCTA_BAD_POINT;
    }
    if (status == OCTA_OK) {
        status = octa_ed25519_sign(device, made, &key, message, size, options);
    }
    if (status == OCTA_OK) {
        octa_adaptor_copy(signature, made, sizeof made);
    }
    octa_wipe(made, sizeof made);
    octa_wipe(&key, sizeof key);
    return status;
}

/* For a name that the stack's own file may define too, if that is still in the build. */
#ifdef __GNUC__
#define OCTA_WEAK __attribute__((weak))
#else
#define OCTA_WEAK
#endif

#ifdef __cplusplus
}
#endif

#endif
