/* A hash so far, on the core or the CPU. */
#include "octa_sha512.h"

#include "octa_core_hash.h"
#include "octa_device.h"
#include "octa_words.h"
#include "octacurve_sha512_constants.h"

void octa_sha512_begin_as(octa_sha512_progress *progress, size_t digest_size)
{
    static const uint64_t SHA384_CHAIN[] = OCTA_SHA384_INITIAL_CHAIN;
    octa_sha512_begin(progress);
    if (digest_size == OCTA_SHA384_SIZE) {
        memcpy(progress->chain, SHA384_CHAIN, sizeof SHA384_CHAIN);
    }
}

octa_status octa_sha512_advance(octa_device *device, octa_sha512_progress *progress,
                                const void *piece, size_t size)
{
    octa_status status = octa_check(device, octa_is_buffer(piece, size));
    if (status != OCTA_OK) {
        return status;
    }
    const bool fills_block = size >= OCTA_SHA512_BLOCK_SIZE - octa_sha512_buffered(progress);
    if (octa_has_core_hash(device)) {
        status = device->core_hash->absorb(device, progress, piece, size, false);
    } else {
        octa_sha512_absorb(progress, piece, size);
    }
    if (fills_block) {
        octa_wipe_stack();
    }
    return status;
}

OCTA_NOINLINE static octa_status end(octa_device *device, uint8_t *digest, size_t digest_size,
                                     octa_sha512_progress *progress, octa_piece *last)
{
    uint8_t made[OCTA_SHA512_SIZE];
    octa_status status = octa_end_on_core(device, progress, last, made, OCTA_PLAIN_DIGEST);
    if (status == OCTA_LEFT_TO_CPU) {
        octa_sha512_absorb(progress, last->bytes, last->size);
        octa_sha512_end(progress, made, sizeof made);
        status = OCTA_OK;
    }
    if (status == OCTA_OK) {
        memcpy(digest, made, digest_size);
    }
    return status;
}

/* Ends a hash with `piece`, and wipes it. A failure writes no digest, which may overlap `piece`. */
octa_status octa_sha512_conclude(octa_device *device, uint8_t *digest, size_t digest_size,
                                 octa_sha512_progress *progress, const void *piece, size_t size)
{
    octa_piece last = {piece, size};
    octa_status status = octa_check(device, digest && octa_is_buffer(piece, size));
    if (status == OCTA_OK) {
        status = end(device, digest, digest_size, progress, &last);
        octa_wipe_stack();
    }
    return octa_fail(status, progress, sizeof *progress);
}
