/* The public calls of SHA-512, and of SHA-384: that from another chain, cut short.
 * `width` is the size of the digest. backlog_updates.c has the updates. */
#include "octa_sha512.h"

#include "octa_device.h"

static octa_status hash(octa_device *device, uint8_t *digest, const void *message, size_t size,
                        size_t width)
{
    octa_sha512_progress progress;
    octa_sha512_begin_as(&progress, width);
    const octa_status status =
        octa_sha512_conclude(device, digest, width, &progress, message, size);
    return status == OCTA_OK ? OCTA_OK : octa_fail_keeping(status, digest, width, message, size);
}

static octa_status init(const octa_device *device, octa_sha512_state *state, size_t width)
{
    const octa_status status = octa_check(device, state != NULL);
    if (status != OCTA_OK) {
        return octa_fail(status, state, sizeof *state);
    }
    octa_sha512_begin_as(&state->progress, width);
    state->backlog.size = 0;
    state->tag = octa_sha512_tag(width);
    return OCTA_OK;
}

static octa_status final(octa_device *device, uint8_t *digest, octa_sha512_state *state,
                         size_t width)
{
    octa_status status = OCTA_BAD_ARGUMENT;
    if (state != NULL && state->tag == octa_sha512_tag(width)) {
        status = octa_sha512_conclude(device, digest, width, &state->progress, state->backlog.words,
                                      (size_t)state->backlog.size);
    }
    octa_wipe(state, sizeof *state);
    return status == OCTA_OK ? OCTA_OK : octa_fail(status, digest, width);
}

octa_status octa_sha512(octa_device *device, uint8_t digest[OCTA_SHA512_SIZE], const void *message,
                        size_t size)
{
    return hash(device, digest, message, size, OCTA_SHA512_SIZE);
}

octa_status octa_sha512_init(octa_device *device, octa_sha512_state *state)
{
    return init(device, state, OCTA_SHA512_SIZE);
}

octa_status octa_sha512_final(octa_device *device, uint8_t digest[OCTA_SHA512_SIZE],
                              octa_sha512_state *state)
{
    return final(device, digest, state, OCTA_SHA512_SIZE);
}

octa_status octa_sha384(octa_device *device, uint8_t digest[OCTA_SHA384_SIZE], const void *message,
                        size_t size)
{
    return hash(device, digest, message, size, OCTA_SHA384_SIZE);
}

octa_status octa_sha384_init(octa_device *device, octa_sha384_state *state)
{
    return init(device, (octa_sha512_state *)state, OCTA_SHA384_SIZE);
}

octa_status octa_sha384_final(octa_device *device, uint8_t digest[OCTA_SHA384_SIZE],
                              octa_sha384_state *state)
{
    return final(device, digest, (octa_sha512_state *)state, OCTA_SHA384_SIZE);
}
