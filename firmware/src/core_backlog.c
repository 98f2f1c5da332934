#include "octa_backlog.h"

#include "octa_core_chain.h"

#define ROOM sizeof((octa_backlog *)NULL)->words

/* What lies beyond a batch waits for the next call, by which time the core has finished. */
#define BATCH (ROOM - OCTA_SHA512_BLOCK_SIZE)

static uint8_t *bytes_of(octa_backlog *backlog)
{
    return (uint8_t *)backlog->words;
}

/* A copy of a backlog has another address, or has fallen behind. */
static bool is_open(const octa_device *device, const octa_backlog *backlog)
{
    return device->open_hash == backlog && device->open_size == backlog->size &&
           octa_core_read(&device->config, OCTA_REG_HASH_TICKET) == backlog->ticket[0] &&
           octa_core_read(&device->config, OCTA_REG_HASH_TICKET + 4) == backlog->ticket[1];
}

/* Appends to the backlog what it has room for, and gives the core what is of the batch. Returns how
 * many bytes it took, or zero if the core did not go along. */
static size_t append(const octa_config *core, octa_backlog *backlog, const uint8_t *bytes,
                     size_t size)
{
    const size_t used = (size_t)backlog->size, room = (used < BATCH ? BATCH : ROOM) - used;
    size = size < room ? size : room;
    backlog->size += (uint32_t)size;
    if (used >= BATCH) {
        memcpy(bytes_of(backlog) + used, bytes, size);
    } else if (!octa_core_feed_copy(core, bytes_of(backlog) + used, bytes, size) ||
               (size == room && !octa_core_feed_last(core, NULL, 0, OCTA_MESSAGE_END_PAUSE_MASK))) {
        return 0;
    }
    return size;
}

/* Goes on from the chain that the core has, with the backlog's bytes from `first` on. */
static octa_status resume(const octa_config *core, uint32_t idle, octa_backlog *backlog,
                          size_t first)
{
    if (!issue(core, idle, OCTA_COMMAND_CODE_HASH_RESUME)) {
        return OCTA_FAULT;
    }
    const uint32_t size = backlog->size - (uint32_t)first;
    backlog->size = 0;
    if (size > 0 && append(core, backlog, bytes_of(backlog) + first, (size_t)size) == 0) {
        return OCTA_FAULT;
    }
    backlog->size = size;
    return OCTA_OK;
}

/* Moves the progress past a batch, and opens the next. */
static octa_status collect(const octa_config *core, octa_sha512_progress *state,
                           octa_backlog *backlog)
{
    state->size += BATCH;
    octa_status status = octa_core_conclude(core, true);
    if (status == OCTA_OK) {
        status = octa_core_save_chain(core, state);
    }
    return status == OCTA_OK ? resume(core, ENDED(OK), backlog, BATCH) : status;
}

OCTA_NOINLINE static octa_status open_anew(octa_device *device, octa_sha512_progress *state,
                                           octa_backlog *backlog)
{
    uint32_t idle = 0;
    reclaim(device);
    const octa_status status = check_idle(&device->config, &idle);
    if (status != OCTA_OK) {
        return status;
    }
    if (backlog->size == 0) {
        backlog->size = (uint32_t)octa_sha512_buffered(state);
        memcpy(backlog->words, state->block, (size_t)backlog->size);
        state->size -= backlog->size;
    }
    octa_core_restore_chain(&device->config, state);
    return resume(&device->config, idle, backlog, 0);
}

octa_status octa_core_defer(octa_device *device, octa_sha512_progress *state, octa_backlog *backlog,
                            const void *piece, size_t size)
{
    if (!is_in_reach(state->size, ROOM + size) || !octa_hold_take(device, false)) {
        return OCTA_LEFT_TO_CPU;
    }
    const octa_config *core = &device->config;
    bool has_begun = !is_open(device, backlog); /* a command, in this call */
    octa_status status = has_begun ? open_anew(device, state, backlog) : OCTA_OK;
    if (status == OCTA_BUSY || status == OCTA_NO_CORE) {
        octa_hold_drop(device);
        return status == OCTA_BUSY ? OCTA_LEFT_TO_CPU : status;
    }
    for (const uint8_t *bytes = piece; size > 0 && status == OCTA_OK;) {
        if (backlog->size >= BATCH && size > ROOM - backlog->size) {
            status = collect(core, state, backlog);
            has_begun = true;
        } else {
            const size_t taken = append(core, backlog, bytes, size);
            status = taken > 0 ? OCTA_OK : octa_core_conclude(core, false);
            bytes += taken;
            size -= taken;
        }
    }
    if (status != OCTA_OK) {
        device->open_hash = NULL;
        return octa_hold_end(device, status);
    }
    if (has_begun) {
        backlog->ticket[0] = octa_core_read(core, OCTA_REG_HASH_TICKET);
        backlog->ticket[1] = octa_core_read(core, OCTA_REG_HASH_TICKET + 4);
    }
    device->open_hash = backlog;
    device->open_size = backlog->size;
    octa_hold_drop(device);
    return OCTA_OK;
}
