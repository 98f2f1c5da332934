/* Hashing and arithmetic mod L on a core with the hash option. Calls reach it only through the
 * device, so a program links it with octa_init_accelerator. */
#ifndef OCTA_CORE_HASH_H
#define OCTA_CORE_HASH_H

#include "octacurve.h"
#include "octacurve_options.h"

/* Not an error: the step has changed nothing, and its caller must do the work. */
#define OCTA_LEFT_TO_CPU ((octa_status)1)

/* A step waits for the lock only in a call that is about to take it for a job anyway. */
typedef enum octa_hash_use {
    OCTA_PLAIN_DIGEST,  /* without a job, so it only tries the lock */
    OCTA_EARLY_DIGEST,  /* before a job */
    OCTA_SECRET_SCALAR, /* the digest mod L, before a job */
    OCTA_PUBLIC_SCALAR, /* the same, and the job's wipe will do */
    OCTA_LATE_SCALAR    /* the digest mod L after a job, so it only tries the lock */
} octa_hash_use;

static inline bool octa_is_digest(octa_hash_use use)
{
    return use <= OCTA_EARLY_DIGEST;
}

static inline bool octa_may_wait(octa_hash_use use)
{
    return use != OCTA_PLAIN_DIGEST && use != OCTA_LATE_SCALAR;
}

/* The caller wipes the stack, but for `defer`. */
struct octa_core_hash {
    /* One visit to the core. */
    octa_status (*trip)(octa_device *device, octa_sha512_progress *state, const void *piece,
                        size_t size, bool may_wait);

    /* octa_absorb_in_slices */
    octa_status (*absorb)(octa_device *device, octa_sha512_progress *state, const void *piece,
                          size_t size, bool may_wait);

    /* Ends a hash with `piece`, and leaves the state for the caller to wipe. */
    octa_status (*end)(octa_device *device, const octa_sha512_progress *state, const void *piece,
                       size_t size, uint8_t *output, octa_hash_use use);

    /* s = s * a + r mod L, after a job */
    octa_status (*multiply_add)(octa_device *device, uint8_t *s, const uint8_t *a,
                                const uint8_t *r);

    /* octa_core_defer, or null */
    octa_status (*defer)(octa_device *device, octa_sha512_progress *state, octa_backlog *backlog,
                         const void *piece, size_t size);
};

extern const struct octa_core_hash octa_core_hash, octa_core_hash_twice;

/* Makes a trip for each slice, or has the CPU stand in while the core is taken. */
octa_status octa_absorb_in_slices(octa_device *device, octa_sha512_progress *state,
                                  const void *piece, size_t size, bool may_wait);

/* A null device leaves it to the CPU. */
static inline bool octa_has_core_hash(const octa_device *device)
{
    return OCTA_HASH_OPTION && device != NULL && device->core_hash != NULL;
}

#define OCTA_ON_CORE(device, step, ...)                                                            \
    (octa_has_core_hash(device) ? (device)->core_hash->step(device, __VA_ARGS__) : OCTA_LEFT_TO_CPU)

/* The most to hash under one hold of a lock: about as long as a key exchange on `fast`. */
static inline size_t octa_slice_size(const octa_device *device)
{
    return device->config.lock != NULL || device->protection.lock != NULL ? 0x8000U : SIZE_MAX;
}

/* `end`, for a piece of any size. What it leaves to the CPU is then in `piece`. */
static inline octa_status octa_end_on_core(octa_device *device, octa_sha512_progress *state,
                                           octa_piece *piece, uint8_t *output, octa_hash_use use)
{
    if (octa_has_core_hash(device) && piece->size > octa_slice_size(device)) {
        const octa_status status =
            device->core_hash->absorb(device, state, piece->bytes, piece->size, octa_may_wait(use));
        if (status != OCTA_OK) {
            return status;
        }
        piece->size = 0;
    }
    return OCTA_ON_CORE(device, end, state, piece->bytes, piece->size, output, use);
}

#endif
