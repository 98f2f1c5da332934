#include "octa_backlog.h"

#include "octa_core_chain.h"

#define WORD sizeof(uint32_t)
#define BURST 8U /* words in an unrolled loop */
#define STEP 512U /* bytes: half of the queue */
#define ROOM sizeof((octa_backlog *)NULL)->words

/* What lies beyond a batch waits for the next call, by which time the core has finished. */
static const size_t BATCH = ROOM - OCTA_SHA512_BLOCK_SIZE;

static uint8_t *bytes_of(octa_backlog *backlog)
{
    return (uint8_t *)backlog->words;
}

/* Gives the core the batch's bytes from `first` on, and a pause after the last. */
OCTA_NOINLINE static octa_status feed(const octa_config *core, octa_backlog *backlog, size_t first)
{
    const uint8_t *bytes = bytes_of(backlog) + first;
    const bool is_fed =
        first >= BATCH ||
        (backlog->size < BATCH
             ? octa_core_feed(core, bytes, (size_t)backlog->size - first)
             : octa_core_feed_last(core, bytes, BATCH - first, OCTA_MESSAGE_END_PAUSE_MASK));
    return is_fed ? OCTA_OK : octa_core_conclude(core, false);
}

/* Appends and feeds in one pass, given mapped registers, aligned words, and room for them. */
OCTA_NOINLINE bool octa_core_append_words(const octa_config *core, octa_backlog *backlog,
                                          const void *words, size_t size)
{
    const size_t used = (size_t)backlog->size;
    if (!OCTA_CAN_MOVE_WORDS || core->read_word != NULL || size > ROOM - used ||
        ((uintptr_t)words | used | size) % WORD != 0) {
        return false;
    }
    const size_t new_words = size / WORD, old_words = used / WORD;
    const octa_any_word *from = words, *end = from + new_words;
    uint32_t *to = backlog->words + old_words;
    if (used < BATCH) {
        const size_t count = (size < BATCH - used ? size : BATCH - used) / WORD;
        if (*mapped(core, OCTA_REG_MESSAGE_ROOM) <= count) {
            return false;
        }
        volatile uint32_t *queue = mapped(core, OCTA_REG_MESSAGE_WORD);
        const octa_any_word *last = from + count;
        for (; from != last - count % BURST; from += BURST) {
            uint32_t burst[BURST];
            OCTA_ALWAYS_UNROLLED for (size_t i = 0; i < BURST; i++) {
                burst[i] = from[i];
            }
            OCTA_ALWAYS_UNROLLED for (size_t i = 0; i < BURST; i++) {
                *queue = *to++ = burst[i];
            }
        }
        while (from != last) {
            *queue = *to++ = *from++;
        }
        if (used + size >= BATCH) {
            *mapped(core, OCTA_REG_MESSAGE_END) = OCTA_MESSAGE_END_PAUSE_MASK;
        }
    }
    while (from != end) {
        *to++ = *from++;
    }
    backlog->size = (uint32_t)(used + size);
    return true;
}

/* Appends bytes that fit, and feeds them. */
static octa_status append(const octa_config *core, octa_backlog *backlog, const uint8_t *bytes,
                          size_t size)
{
    if (size == 0 || octa_core_append_words(core, backlog, bytes, size)) {
        return OCTA_OK;
    }
    const size_t used = (size_t)backlog->size;
    memcpy(bytes_of(backlog) + used, bytes, size);
    backlog->size = (uint32_t)(used + size);
    return feed(core, backlog, used);
}

static inline bool has_ticket(const octa_config *core, const octa_backlog *backlog)
{
    return read_now(core, OCTA_REG_HASH_TICKET) == backlog->ticket[0] &&
           read_now(core, OCTA_REG_HASH_TICKET + 4) == backlog->ticket[1];
}

/* Goes on from the chain that the core has. The first read lets the ticket catch up. */
static inline void resume(const octa_config *core, octa_backlog *backlog)
{
    write_now(core, OCTA_REG_COMMAND, OCTA_COMMAND_CODE_HASH_RESUME);
    (void)read_now(core, OCTA_REG_STATUS);
    backlog->ticket[0] = read_now(core, OCTA_REG_HASH_TICKET);
    backlog->ticket[1] = read_now(core, OCTA_REG_HASH_TICKET + 4);
}

/* Gives the core the progress and the whole backlog. */
OCTA_NOINLINE static octa_status open_anew(octa_device *device, octa_sha512_progress *state,
                                           octa_backlog *backlog)
{
    const octa_config *core = &device->config;
    uint32_t idle = 0;
    reclaim(device);
    const octa_status status = check_idle(core, &idle);
    if (status != OCTA_OK) {
        return status == OCTA_BUSY ? OCTA_LEFT_TO_CPU : status;
    }
    device->open_hash = backlog;
    if (backlog->size == 0) {
        backlog->size = (uint32_t)octa_sha512_buffered(state);
        memcpy(backlog->words, state->block, (size_t)backlog->size);
        state->size -= backlog->size;
    }
    restore_chain(core, state);
    if (read_state(core) != idle) { /* as `issue` checks */
        return OCTA_FAULT;
    }
    resume(core, backlog);
    return feed(core, backlog, 0);
}

/* Moves the progress past a batch, and opens the next with what lay beyond. */
static octa_status collect(const octa_config *core, octa_sha512_progress *state,
                           octa_backlog *backlog)
{
    const bool is_done = (read_now(core, OCTA_REG_STATUS) & STATE_MASK) == ENDED(OK);
    octa_status status = is_done ? OCTA_OK : octa_core_conclude(core, true);
    state->size += BATCH;
    if (status == OCTA_OK) {
        status = save_chain(core, state);
    }
    if (status != OCTA_OK) {
        return status;
    }
    const size_t beyond = (size_t)backlog->size - BATCH;
    resume(core, backlog);
    backlog->size = 0;
    return append(core, backlog, bytes_of(backlog) + BATCH, beyond);
}

octa_status octa_core_defer(octa_device *device, octa_sha512_progress *state, octa_backlog *backlog,
                            const void *piece, size_t size)
{
    const octa_config *core = &device->config;
    if (!is_in_reach(state->size, OCTA_LONG_PIECE + ROOM) || !octa_hold_take(device, false)) {
        return OCTA_LEFT_TO_CPU;
    }
    const bool is_ours = octa_backlog_is_open(device, backlog) && has_ticket(core, backlog);
    octa_status status = is_ours ? OCTA_OK : open_anew(device, state, backlog);
    for (const uint8_t *bytes = piece; size > 0 && status == OCTA_OK;) {
        const size_t room = ROOM - (size_t)backlog->size, most = room < STEP ? room : STEP;
        const size_t taken = size < most ? size : most;
        if (backlog->size >= BATCH && size > room) {
            status = collect(core, state, backlog);
        } else {
            status = append(core, backlog, bytes, taken);
            bytes += taken;
            size -= taken;
        }
    }
    if (status != OCTA_OK) {
        reclaim(device);
    }
    device->open_size = backlog->size;
    octa_hold_drop(device);
    if (!OCTA_IS_OPTIMISED || core->read_word != NULL) { /* otherwise no word reached the stack */
        octa_wipe_stack();
    }
    return status;
}
