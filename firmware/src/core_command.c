/* The steps of a command on the core: its operands, the wait, its result and the wipe. */
#include "octa_core.h"

/* By default, a `wait` that sleeps must not put the time-out off for hours, and one that only
 * yields must not bring it on early. So the waits thin out. */
#define STEADY_WAITS 1000U
#define POLLS_PER_LATE_WAIT 8192U /* a power of two */

#define MOST_ABORTS 2U /* a flipped bit can stall the wipe itself, until the next abort */

void octa_core_write_operands(const octa_job_header *job, const octa_request *request)
{
    const octa_config *core = &job->device->config;
    const size_t size = job->info->size;
    if (request->scalar != NULL) {
        octa_core_write_bytes(core, OCTA_REG_SCALAR, request->scalar, size);
    }
    if (request->point != NULL) {
        octa_core_write_bytes(core, OCTA_REG_POINT, request->point, size);
    }
    if (request->signature != NULL) {
        octa_core_write_bytes(core, OCTA_REG_SIGNATURE_R, request->signature, size);
        octa_core_write_bytes(core, OCTA_REG_SIGNATURE_S, request->signature + size, size);
    }
}

OCTA_NOINLINE void octa_core_set_interrupt(const octa_config *core, bool enabled)
{
    if (core->interrupt) {
        octa_core_write(core, OCTA_REG_EV_ENABLE, enabled ? OCTA_EV_ENABLE_DONE_MASK : 0);
    }
}

uint32_t octa_core_most_spins(const octa_config *core)
{
    if (core->max_polls == 0) {
        return OCTA_DEFAULT_MAX_POLLS;
    }
    return core->wait != NULL ? OCTA_WIPE_POLLS : core->max_polls;
}

OCTA_NOINLINE uint32_t octa_core_await(const octa_config *core, uint32_t polls,
                                       void (*wait)(void *context))
{
    const uint32_t last = polls != 0 ? polls : OCTA_DEFAULT_MAX_POLLS;
    const uint32_t thinning = polls != 0 ? 0 : POLLS_PER_LATE_WAIT - 1;
    for (uint32_t poll = 0;; poll++) {
        const uint32_t state = read_state(core);
        if (!is_running(state)) {
            return state;
        }
        if (poll == last) {
            return RUNNING;
        }
        if (poll < STEADY_WAITS || (poll & thinning) == 0) {
            call_hook(core, wait);
        }
    }
}

/* A wipe is over sooner than a task switch, so this spins, with the interrupt off. */
octa_status octa_core_wipe(const octa_config *core)
{
    octa_core_set_interrupt(core, false);
    uint32_t state = RUNNING;
    for (unsigned aborts = 0; aborts < MOST_ABORTS && state == RUNNING; aborts++) {
        octa_core_write(core, OCTA_REG_ABORT, OCTA_ABORT_ABORT_MASK);
        state = octa_core_await(core, OCTA_WIPE_POLLS, NULL);
    }
    octa_core_write(core, OCTA_REG_EV_PENDING, OCTA_EV_PENDING_DONE_MASK);
    if (state == ENDED(ABORTED)) {
        return OCTA_OK;
    }
    return state == RUNNING ? OCTA_TIMEOUT : OCTA_FAULT;
}

/* Returns whether a command that succeeded can give that result. */
static bool read_result(const octa_config *core, octa_job_header *job)
{
    uint8_t *result = job->result;
    const bool is_verdict = octa_is_among(job->command, OCTA_COMMANDS_GIVING_VERDICT);
    /* One is the neutral point: the scalar was lost, and a signature with that R would help to give
     * the key away. */
    const uint32_t ignored =
        is_verdict ? UINT32_MAX : octa_is_among(job->command, OCTA_COMMANDS_GIVING_BASE_MULTIPLE);
    const bool has_more =
        octa_core_read_bytes(core, OCTA_REG_RESULT, result, job->info->size, ignored);
    if (is_verdict) {
        return !has_more && octa_load_word(result) == OCTA_VERDICT_VALID;
    }
    /* Only the caller's own point can lead to zero, a point of order 4. */
    return octa_is_among(job->command, OCTA_COMMANDS_GIVING_POINT) || has_more;
}

octa_status octa_core_receive(octa_job_header *job)
{
    static const uint8_t REFUSALS[] = OCTA_COMMAND_REFUSALS;
    const octa_config *core = &job->device->config;
    const uint32_t state = octa_core_await(core, core->max_polls, core->wait);
    if (state == ENDED(OK)) { /* the second look catches a reset that cut the result short */
        return read_result(core, job) && read_state(core) == ENDED(OK) ? OCTA_OK : OCTA_FAULT;
    }
    if (state == RUNNING) {
        return OCTA_TIMEOUT;
    }
    /* The statuses for refused operands are their outcomes, in the same order. */
    const uint32_t refusal = REFUSALS[job->command];
    const bool is_refused = state == (ENDED(OK) | refusal << OCTA_STATUS_OUTCOME_SHIFT);
    return is_refused
               ? (octa_status)((int)(refusal - OCTA_STATUS_OUTCOME_ZERO_RESULT) + OCTA_ZERO_RESULT)
               : OCTA_FAULT;
}
