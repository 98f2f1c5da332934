/* Hashing in small pieces, without a trip for each.
 *
 * A backlog has the bytes that follow a progress, which then stands between blocks. The core takes
 * them as they come, in a command that stays open between calls, and the progress moves on only a
 * batch at a time. So the caller's struct is always whole: it may be copied, and any other call may
 * take the core by wiping it.
 */
#ifndef OCTA_BACKLOG_H
#define OCTA_BACKLOG_H

#include "octa_core_hash.h"

#define OCTA_LONG_PIECE 4096U /* from here on, a trip is quicker */

/* Adds `piece` to a hash, by the backlog if that pays. It wipes the stack where it must. */
octa_status octa_backlog_absorb(octa_device *device, octa_sha512_progress *state,
                                octa_backlog *backlog, const void *piece, size_t size);

/* Whether the core has had just these bytes. A copy has another address, or has fallen behind. */
static inline bool octa_backlog_is_open(const octa_device *device, const octa_backlog *backlog)
{
    return device->open_hash == backlog && device->open_size == backlog->size;
}

/* The core's parts. */
bool octa_core_append_words(const octa_config *core, octa_backlog *backlog, const void *words,
                            size_t size);
octa_status octa_core_defer(octa_device *device, octa_sha512_progress *state, octa_backlog *backlog,
                            const void *piece, size_t size);

#endif
