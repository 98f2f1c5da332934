/* Hashing on the core under protection. A flip in a hash could have a forged message accepted, so
 * each trip is made twice, with a wipe between. */
#include "octa_core_hash.h"
#include "octa_words.h"

static octa_status trip(octa_device *device, octa_sha512_progress *state, const void *piece,
                        size_t size, bool may_wait)
{
    octa_sha512_progress twin;
    memcpy(&twin, state, sizeof twin);
    octa_status status = octa_core_hash.trip(device, &twin, piece, size, may_wait);
    if (status == OCTA_OK) {
        status = octa_core_hash.trip(device, state, piece, size, may_wait);
    }
    const uint8_t *one = (const uint8_t *)twin.chain, *other = (const uint8_t *)state->chain;
    if (status == OCTA_OK && !octa_equal(one, other, sizeof twin.chain)) {
        status = OCTA_FAULT;
    }
    octa_wipe(&twin, sizeof twin);
    return status;
}

static octa_status end(octa_device *device, const octa_sha512_progress *state, const void *piece,
                       size_t size, uint8_t *output, octa_hash_use use)
{
    uint8_t first[OCTA_SHA512_SIZE];
    const octa_hash_use wiping = use == OCTA_PUBLIC_SCALAR ? OCTA_SECRET_SCALAR : use;
    octa_status status = octa_core_hash.end(device, state, piece, size, first, wiping);
    if (status == OCTA_OK) {
        status = octa_core_hash.end(device, state, piece, size, output, wiping);
    }
    if (status == OCTA_OK &&
        !octa_equal(first, output, octa_is_digest(use) ? OCTA_SHA512_SIZE : OCTA_BYTES)) {
        status = OCTA_FAULT;
    }
    octa_wipe(first, sizeof first);
    return status;
}

/* Protection computes S on the CPU, and leaves no hash in the core. */
const struct octa_core_hash octa_core_hash_twice = {trip, octa_absorb_in_slices, end, NULL, NULL};
