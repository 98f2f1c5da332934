/* The public calls that add a piece to a hash with a backlog. The name links them next to
 * backlog_core.c, so that the two do not evict each other from a small instruction cache. */
#include "octa_backlog.h"
#include "octa_core.h"
#include "octa_eddsa.h"
#include "octa_sha512.h"

/* The short cut for words that go on with the open hash, which must be sound. Unoptimised, it would
 * leave them on the stack. */
static inline bool go_on(octa_device *device, octa_backlog *backlog, const void *piece, size_t size)
{
    if (!OCTA_HASH_OPTION || !OCTA_IS_OPTIMISED || device == NULL || piece == NULL ||
        !octa_backlog_is_open(device, backlog) || device->config.lock != NULL ||
        device->protection.source != NULL || !claim(device, device)) {
        return false;
    }
    const bool is_done = octa_core_append_words(&device->config, backlog, piece, size);
    device->open_size = backlog->size;
    device->holder = NULL;
    return is_done;
}

static inline octa_status update(octa_device *device, octa_sha512_state *state, const void *piece,
                                 size_t size, size_t width)
{
    octa_status status = OCTA_BAD_ARGUMENT;
    if (state != NULL && state->tag == octa_sha512_tag(width)) {
        if (go_on(device, &state->backlog, piece, size)) {
            return OCTA_OK;
        }
        status = octa_backlog_absorb(device, &state->progress, &state->backlog, piece, size);
    }
    return status == OCTA_OK ? OCTA_OK : octa_fail(status, state, sizeof *state);
}

octa_status octa_sha512_update(octa_device *device, octa_sha512_state *state, const void *piece,
                               size_t size)
{
    return update(device, state, piece, size, OCTA_SHA512_SIZE);
}

octa_status octa_sha384_update(octa_device *device, octa_sha384_state *state, const void *piece,
                               size_t size)
{
    return update(device, (octa_sha512_state *)state, piece, size, OCTA_SHA384_SIZE);
}

/* A digest has no backlog, whose bytes would count towards its size again. */
static octa_status absorb(octa_device *device, octa_verification *verification,
                          octa_hash_state *state, const void *piece, size_t size)
{
    octa_backlog *backlog = &((octa_ed25519_verifier *)verification)->backlog;
    return verification->variant == OCTA_PREHASH_DIGEST
               ? octa_sha512_advance(device, &state->sha512, piece, size)
               : octa_backlog_absorb(device, &state->sha512, backlog, piece, size);
}

octa_status octa_ed25519_verify_update(octa_device *device, octa_ed25519_verifier *verifier,
                                       const void *piece, size_t size)
{
    if (verifier != NULL && go_on(device, &verifier->backlog, piece, size)) {
        return OCTA_OK;
    }
    const octa_status status = octa_eddsa_verify_update(device, (octa_verification *)verifier,
                                                        piece, size, &octa_ed25519, absorb);
    return status == OCTA_OK ? OCTA_OK : octa_fail(status, verifier, sizeof *verifier);
}
