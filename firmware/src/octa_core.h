/* The core, as the files that drive it see it. */
#ifndef OCTA_CORE_H
#define OCTA_CORE_H

#include "octa_job.h"
#include "octacurve_options.h"

/* A wipe takes up to 5,000 of the core's cycles, and a poll at least one of the bus's. */
#ifndef OCTA_WIPE_POLLS
#define OCTA_WIPE_POLLS 100000U
#endif

#define FIELD(word, name) (((word) & OCTA_##name##_MASK) >> OCTA_##name##_SHIFT)

/* ---- core_registers.c: every access ---- */

static inline volatile uint32_t *mapped(const octa_config *core, uint32_t offset)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (volatile uint32_t *)(core->base + (uintptr_t)offset);
}

/* These two are inline, for where a call would cost as much as the access. */
static inline uint32_t read_now(const octa_config *core, uint32_t offset)
{
    return core->read_word ? core->read_word(core->context, offset) : *mapped(core, offset);
}

static inline void write_now(const octa_config *core, uint32_t offset, uint32_t value)
{
    if (core->write_word) {
        core->write_word(core->context, offset, value);
    } else {
        *mapped(core, offset) = value;
    }
}

uint32_t octa_core_read(const octa_config *core, uint32_t offset);
void octa_core_write(const octa_config *core, uint32_t offset, uint32_t value);

/* In these two, `size` is whole words, and at most one byte more. */
void octa_core_write_bytes(const octa_config *core, uint32_t offset, const uint8_t *bytes,
                           size_t size);

/* Returns whether any bit is set, but for those of the lowest word that are `ignored`. */
bool octa_core_read_bytes(const octa_config *core, uint32_t offset, uint8_t *bytes, size_t size,
                          uint32_t ignored);

/* Writes `count` words, from aligned `bytes`, to the message's queue. */
void octa_core_queue_words(const octa_config *core, const uint8_t *bytes, size_t count);

/* A transport may copy secrets anywhere on the stack. Mapped registers take a few frames at most.
 */
static inline void wipe_after_access(const octa_config *core)
{
    if (core->read_word != NULL) {
        octa_wipe_stack();
    } else {
        octa_wipe_shallow_stack();
    }
}

/* ---- core_command.c: the steps of a command ---- */

/* States: the bits of `status` that this driver knows. With an error flag set, none matches. */
#define STATE_MASK                                                                                 \
    (OCTA_STATUS_BUSY_MASK | OCTA_STATUS_DONE_MASK | OCTA_STATUS_BUSY_WRITE_MASK |                 \
     OCTA_STATUS_UNKNOWN_COMMAND_MASK | OCTA_STATUS_PARTIAL_WRITE_MASK |                           \
     OCTA_STATUS_MESSAGE_REFUSED_MASK | OCTA_STATUS_OUTCOME_MASK)
#define RUNNING OCTA_STATUS_BUSY_MASK /* stands for any flags beside it */
#define ENDED(outcome)                                                                             \
    (OCTA_STATUS_DONE_MASK | OCTA_STATUS_OUTCOME_##outcome << OCTA_STATUS_OUTCOME_SHIFT)

static inline uint32_t read_state(const octa_config *core)
{
    return octa_core_read(core, OCTA_REG_STATUS) & STATE_MASK;
}

/* A bus on which nothing answers may give all ones, which is not a running core. */
static inline bool is_running(uint32_t state)
{
    return (state & (OCTA_STATUS_BUSY_MASK | OCTA_STATUS_DONE_MASK)) == OCTA_STATUS_BUSY_MASK;
}

/* The polls to allow where no `wait` comes between them. With one, max_polls may be too few. */
uint32_t octa_core_most_spins(const octa_config *core);

static inline void call_hook(const octa_config *core, void (*hook)(void *context))
{
    if (hook != NULL) {
        hook(core->context);
    }
}

/* Makes `holder` the core's, if it has none. That comes before any access, so that an interrupt
 * handler that hashes keeps off the core. The caller has the lock. */
static inline bool claim(octa_device *device, const void *holder)
{
    if (device->holder != NULL) {
        return false;
    }
    device->holder = holder;
    return true;
}

/* OCTA_OK if the core is there and idle. Its state goes to `idle`, for `issue`. */
static inline octa_status check_idle(const octa_config *core, uint32_t *idle)
{
    if (octa_core_read(core, OCTA_REG_ID) != OCTA_IDENTITY) {
        return OCTA_NO_CORE;
    }
    *idle = read_state(core);
    return *idle & OCTA_STATUS_BUSY_MASK ? OCTA_BUSY : OCTA_OK;
}

/* Starts a command, unless the core has left the state that it had before the operands came: the
 * command would clear the flag of a refused write. If a wipe has erased a part of what the command
 * needs, the core refuses it. */
static inline bool issue(const octa_config *core, uint32_t idle, uint32_t command)
{
    if (read_state(core) != idle) {
        return false;
    }
    octa_core_write(core, OCTA_REG_COMMAND, command);
    return true;
}

void octa_core_set_interrupt(const octa_config *core, bool enabled);

/* Reads the output of a command that succeeded, which is never zero. The second look catches a
 * reset that cut it short. */
static inline octa_status fetch(const octa_config *core, uint32_t offset, uint8_t *bytes,
                                size_t size)
{
    const bool has_output = octa_core_read_bytes(core, offset, bytes, size, 0);
    return has_output && read_state(core) == ENDED(OK) ? OCTA_OK : OCTA_FAULT;
}

/* Writes the scalar first, so that it vouches for the rest. For an unprotected command. */
void octa_core_write_operands(const octa_job_header *job, const octa_request *request);

static inline void write_request(const octa_job_header *job, const octa_request *request)
{
    const struct octa_protection_on_core *protection = job->device->protection.on_core;
    if (protection != NULL) {
        protection->write_operands(job, request);
    } else {
        octa_core_write_operands(job, request);
    }
}

/* Returns the first state that is not RUNNING, or RUNNING after `polls` more polls.
 * Zero is the default of max_polls. */
uint32_t octa_core_await(const octa_config *core, uint32_t polls, void (*wait)(void *context));

/* Waits for the job's command, and fetches its result. */
octa_status octa_core_receive(octa_job_header *job);

/* Starts a command straight after the one that it ends or confirms, with the interrupt off. */
static inline void start_follow_up(const octa_config *core, uint32_t command)
{
    octa_core_set_interrupt(core, false);
    octa_core_write(core, OCTA_REG_COMMAND, command);
}

/* Spins until that has ended. OCTA_OK if it found nothing wrong. */
static inline octa_status await_confirmation(const octa_config *core)
{
    const uint32_t state = octa_core_await(core, octa_core_most_spins(core), NULL);
    if (state == ENDED(OK) && octa_core_read(core, OCTA_REG_RESULT) == OCTA_VERDICT_VALID) {
        return OCTA_OK;
    }
    return state == RUNNING ? OCTA_TIMEOUT : OCTA_FAULT;
}

/* Has `command` confirm the job's result, a base multiple. CONFIRM takes the job's scalar too. */
static inline octa_status confirm_base_multiple(const octa_job_header *job, uint32_t command)
{
    const octa_config *core = &job->device->config;
    const size_t size = job->info->size;
    if (command == OCTA_COMMAND_CODE_CONFIRM) {
        octa_core_write_bytes(core, OCTA_REG_SCALAR, job->scalar, size);
    }
    octa_core_write_bytes(core, OCTA_REG_SIGNATURE_R, job->result, size);
    start_follow_up(core, command);
    return await_confirmation(core);
}

/* Aborts, and waits for the wipe. */
octa_status octa_core_wipe(const octa_config *core);

/* Takes the core back from a hash that was left open, which loses nothing. The caller holds it. */
static inline void reclaim(octa_device *device)
{
    if (OCTA_HASH_OPTION && device->open_hash != NULL) {
        device->open_hash = NULL;
        (void)octa_core_wipe(&device->config);
    }
}

/* ---- core_hold.c: the hash option's short commands ----
 *
 * They run under a hold on the core, outside any job. It spins with the interrupt off, so the hooks
 * see only the long commands, as on any core. */

/* Whether the core can count `size` bytes on top of those that are `hashed`. */
static inline bool is_in_reach(uint64_t hashed, uint64_t size)
{
    const uint64_t limit = UINT64_C(1) << 39; /* 2^32 blocks */
    return size < limit && hashed < limit - size;
}

/* These take the core and give it up, and do not touch it. Unless it `may_wait`, the first only
 * tries the lock. */
bool octa_hold_take(octa_device *device, bool may_wait);
void octa_hold_drop(octa_device *device);

/* Takes an idle core, whose state goes to `idle`. */
octa_status octa_hold_begin(octa_device *device, bool may_wait, uint32_t *idle);

/* Wipes the core and gives it up. Returns `status`, or else the wipe's. */
octa_status octa_hold_end(octa_device *device, octa_status status);

/* Gives the core up after a command that succeeded on public data. */
void octa_hold_end_unwiped(octa_device *device);

/* The steps, which a job may take too. Each `bool` is false if the core did not go along. */

bool octa_core_feed(const octa_config *core, const void *piece, size_t size);

/* Feeds `piece`, and writes `end` to `message_end`. */
bool octa_core_feed_last(const octa_config *core, const void *piece, size_t size, uint32_t end);

/* Spins until a short command has ended. OCTA_OK if that `began` well, and succeeded. */
octa_status octa_core_conclude(const octa_config *core, bool began);

/* ---- core_backend.c ---- */

extern const struct octa_backend octa_core_backend;

#endif
