#include "octa_core.h"

#define WORD sizeof(uint32_t)
#define NO_COMMAND 0 /* a code that the core does not know */

static bool take_lock(const octa_device *device, bool may_wait)
{
    const octa_config *core = &device->config;
    void (*lock)(void *context) = core->lock != NULL ? core->lock : device->protection.lock;
    if (lock == NULL) {
        return true;
    }
    if (!may_wait) {
        return core->try_lock != NULL && core->try_lock(core->context);
    }
    lock(core->context);
    return true;
}

static void drop_lock(const octa_device *device)
{
    const octa_config *core = &device->config;
    call_hook(core, core->unlock != NULL ? core->unlock : device->protection.unlock);
}

void octa_hold_drop(octa_device *device)
{
    device->holder = NULL;
    drop_lock(device);
}

bool octa_hold_take(octa_device *device, bool may_wait)
{
    if (!take_lock(device, may_wait)) {
        return false;
    }
    if (!claim(device, device)) { /* an address that no job has */
        drop_lock(device);
        return false;
    }
    return true;
}

octa_status octa_hold_begin(octa_device *device, bool may_wait, uint32_t *idle)
{
    if (!octa_hold_take(device, may_wait)) {
        return OCTA_BUSY;
    }
    reclaim(device);
    const octa_status status = check_idle(&device->config, idle);
    if (status != OCTA_OK) {
        octa_hold_drop(device);
    }
    return status;
}

octa_status octa_hold_end(octa_device *device, octa_status status)
{
    const octa_status wiped = octa_core_wipe(&device->config);
    octa_hold_drop(device);
    wipe_after_access(&device->config);
    return status != OCTA_OK ? status : wiped;
}

/* The flag that this raises stays until a command is accepted. Like the outcome of an abort, it
 * keeps the result from passing for that of a command that is lost on the bus. */
void octa_hold_end_unwiped(octa_device *device)
{
    octa_core_write(&device->config, OCTA_REG_COMMAND, NO_COMMAND);
    octa_hold_drop(device);
}

/* Returns how many writes the queue can take; or zero if the command is over, or stuck. */
static uint32_t await_room(const octa_config *core)
{
    for (uint32_t polls = 0;; polls++) {
        const uint32_t room = octa_core_read(core, OCTA_REG_MESSAGE_ROOM);
        if (room != 0 || polls == octa_core_most_spins(core) || !is_running(read_state(core))) {
            return room;
        }
    }
}

/* The core takes a word at any position, so single bytes bring the pointer to a boundary. */
OCTA_NOINLINE bool octa_core_feed(const octa_config *core, const void *piece, size_t size)
{
    const uint8_t *bytes = piece;
    while (size > 0) {
        const uint32_t room = await_room(core);
        if (room == 0) {
            return false;
        }
        size_t taken = 1;
        if (size < WORD || (uintptr_t)bytes % WORD != 0) {
            octa_core_write(core, OCTA_REG_MESSAGE_BYTE, *bytes);
        } else {
            const size_t words = size / WORD < room ? size / WORD : (size_t)room;
            octa_core_queue_words(core, bytes, words);
            taken = words * WORD;
        }
        bytes += taken;
        size -= taken;
    }
    return true;
}

/* Most messages fit the queue whole, with their end, and then one look at its room will do. */
bool octa_core_feed_last(const octa_config *core, const void *piece, size_t size, uint32_t end)
{
    const uint8_t *bytes = piece;
    const size_t words = size / WORD;
    if (words > 0 && (uintptr_t)bytes % WORD == 0 &&
        words + size % WORD < octa_core_read(core, OCTA_REG_MESSAGE_ROOM)) {
        octa_core_queue_words(core, bytes, words);
        for (size_t at = words * WORD; at < size; at++) {
            octa_core_write(core, OCTA_REG_MESSAGE_BYTE, bytes[at]);
        }
    } else if (!octa_core_feed(core, piece, size) || await_room(core) == 0) {
        return false;
    }
    octa_core_write(core, OCTA_REG_MESSAGE_END, end);
    return true;
}

/* A refusal shows only after its wipe, and writes that it overtook will have raised a flag. */
static octa_status explain_failure(const octa_config *core)
{
    const uint32_t state = octa_core_await(core, octa_core_most_spins(core), NULL);
    switch (state & ~OCTA_STATUS_MESSAGE_REFUSED_MASK) {
    case ENDED(BAD_SLOT):
        return OCTA_BAD_SLOT;
    case ENDED(NEEDS_PROTECTION):
        return OCTA_NEEDS_PROTECTION;
    case ENDED(MESSAGE_CHANGED):
        return OCTA_MESSAGE_CHANGED;
    default:
        return state == RUNNING ? OCTA_TIMEOUT : OCTA_FAULT;
    }
}

octa_status octa_core_conclude(const octa_config *core, bool began)
{
    if (began) {
        const uint32_t state = octa_core_await(core, octa_core_most_spins(core), NULL);
        if (state == ENDED(OK) || state == RUNNING) {
            return state == RUNNING ? OCTA_TIMEOUT : OCTA_OK;
        }
    }
    return explain_failure(core);
}
