/* The public calls of SHA-512. */
#include "octa_sha512.h"

#include "octa_core_hash.h"
#include "octa_device.h"
#include "octa_words.h"

#define OCTA_TAG_SHA512 0x53484135U

/* Ends a hash with `piece`. A failure writes nothing, since `digest` may overlap that. */
OCTA_NOINLINE static octa_status end(octa_device *device, octa_sha512_state *state, uint8_t *digest,
                                     const void *piece, size_t size)
{
    uint8_t made[OCTA_SHA512_SIZE];
    octa_status status = OCTA_ON_CORE(device, end, state, piece, size, made, OCTA_PLAIN_DIGEST);
    if (status == OCTA_LEFT_TO_CPU) {
        octa_sha512_absorb(state, piece, size);
        octa_sha512_end(state, made, sizeof made);
        status = OCTA_OK;
    }
    if (status == OCTA_OK) {
        memcpy(digest, made, sizeof made);
    }
    return status;
}

octa_status octa_sha512(octa_device *device, uint8_t digest[OCTA_SHA512_SIZE], const void *message,
                        size_t size)
{
    octa_status status = octa_check(device, digest && octa_is_buffer(message, size));
    if (status == OCTA_OK) {
        octa_sha512_state state;
        octa_sha512_begin(&state);
        status = end(device, &state, digest, message, size);
        octa_wipe(&state, sizeof state);
        octa_wipe_stack();
    }
    return status == OCTA_OK ? OCTA_OK
                             : octa_fail_keeping(status, digest, OCTA_SHA512_SIZE, message, size);
}

octa_status octa_sha512_init(octa_device *device, octa_sha512_state *state)
{
    const octa_status status = octa_check(device, state != NULL);
    if (status != OCTA_OK) {
        return octa_fail(status, state, sizeof *state);
    }
    octa_sha512_begin(state);
    state->tag = OCTA_TAG_SHA512;
    return OCTA_OK;
}

octa_status octa_sha512_update(octa_device *device, octa_sha512_state *state, const void *piece,
                               size_t size)
{
    octa_status status =
        octa_check(device, state && state->tag == OCTA_TAG_SHA512 && octa_is_buffer(piece, size));
    if (status == OCTA_OK) {
        const bool fills_block = size >= OCTA_SHA512_BLOCK_SIZE - octa_sha512_buffered(state);
        status = OCTA_ON_CORE(device, absorb, state, piece, size);
        if (status == OCTA_LEFT_TO_CPU) {
            octa_sha512_absorb(state, piece, size);
            status = OCTA_OK;
        }
        if (fills_block) {
            octa_wipe_stack();
        }
    }
    return status == OCTA_OK ? OCTA_OK : octa_fail(status, state, sizeof *state);
}

octa_status octa_sha512_final(octa_device *device, uint8_t digest[OCTA_SHA512_SIZE],
                              octa_sha512_state *state)
{
    octa_status status = octa_check(device, digest && state && state->tag == OCTA_TAG_SHA512);
    if (status == OCTA_OK) {
        status = end(device, state, digest, NULL, 0);
        octa_wipe_stack();
    }
    octa_wipe(state, sizeof *state);
    return status == OCTA_OK ? OCTA_OK : octa_fail(status, digest, OCTA_SHA512_SIZE);
}
