#include "octa_backlog.h"

#include "octa_device.h"
#include "octa_sha512.h"
#include "octa_words.h"

#define BLOCK OCTA_SHA512_BLOCK_SIZE

/* The core is never left with the chain of the first block alone, which is HMAC's key. */
static bool pays(const octa_device *device, const octa_sha512_progress *state,
                 const octa_backlog *backlog, size_t size)
{
    return OCTA_BACKLOG_BLOCKS > 0 && octa_has_core_hash(device) &&
           device->core_hash->defer != NULL && size < OCTA_LONG_PIECE && state->size >= BLOCK &&
           (backlog->size > 0 || size >= BLOCK - octa_sha512_buffered(state));
}

octa_status octa_backlog_absorb(octa_device *device, octa_sha512_progress *state,
                                octa_backlog *backlog, const void *piece, size_t size)
{
    octa_status status = octa_check(device, octa_is_buffer(piece, size));
    if (status != OCTA_OK || size == 0) {
        return status;
    }
    status = pays(device, state, backlog, size)
                 ? device->core_hash->defer(device, state, backlog, piece, size)
                 : OCTA_LEFT_TO_CPU;
    if (status != OCTA_LEFT_TO_CPU) {
        return status;
    }
    status = octa_sha512_advance(device, state, backlog->words, (size_t)backlog->size);
    backlog->size = 0;
    return status == OCTA_OK ? octa_sha512_advance(device, state, piece, size) : status;
}
