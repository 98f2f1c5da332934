/* The back end that drives the core.
 *
 * Every job ends with an abort. That wipes the core, and leaves the outcome ABORTED: if the next
 * command is lost on the bus, no stale result or verdict can pass for its answer.
 */
#include "octa_core.h"

#include "octa_key.h"

static octa_status send(octa_job_header *job, const octa_request *request)
{
    const octa_config *core = &job->device->config;
    if (!octa_is_among(job->command, job->device->commands)) {
        return OCTA_UNSUPPORTED;
    }
    if (octa_uses_slot(job)) {
        const struct octa_slots *slots = job->device->slots; /* null if it was set up again */
        return slots != NULL ? slots->send(job, request) : OCTA_FAULT;
    }
    uint32_t idle = 0;
    const octa_status status = check_idle(core, &idle);
    if (status != OCTA_OK) {
        return status;
    }
    write_request(job, request);
    return issue(core, idle, request->command) ? OCTA_OK : OCTA_FAULT;
}

static octa_status start(octa_job_header *job, const octa_request *request)
{
    octa_device *device = job->device;
    const octa_config *core = &device->config;
    call_hook(core, core->lock);
    octa_status status = OCTA_BUSY;
    if (claim(device, job)) {
        reclaim(device);
        status = send(job, request);
        wipe_after_access(core);
        if (status == OCTA_OK && device->holder == job) {
            octa_core_set_interrupt(core, true);
            device->polls_left = octa_core_most_spins(core);
            return OCTA_OK;
        }
        /* If that went well, the device was set up again, and no release would wipe. */
        if (status == OCTA_OK || status == OCTA_FAULT) {
            octa_core_wipe(core);
            status = OCTA_FAULT;
        }
        device->holder = NULL;
    }
    call_hook(core, core->unlock);
    return status;
}

static bool busy(const octa_job_header *job)
{
    octa_device *device = job->device;
    if (device->holder != job || device->polls_left == 0) {
        return false;
    }
    device->polls_left--;
    return is_running(read_state(&device->config));
}

static octa_status release(octa_job_header *job)
{
    octa_device *device = job->device;
    if (device->holder != job) { /* a copy, or the device was set up again */
        return OCTA_BAD_ARGUMENT;
    }
    const octa_status status = octa_core_wipe(&device->config);
    device->holder = NULL;
    call_hook(&device->config, device->config.unlock);
    return status;
}

/* One flipped bit in a base multiple could give a key away. Protection has its own checks. */
static octa_status receive(octa_job_header *job)
{
    const octa_device *device = job->device;
    const octa_status status =
        octa_uses_slot(job) ? device->slots->receive(job) : octa_core_receive(job);
    const struct octa_protection_on_core *protection = device->protection.on_core;
    if (protection != NULL) {
        return protection->conclude(job, status);
    }
    const bool is_due = status == OCTA_OK && job->command == OCTA_COMMAND_CODE_BASE_MULTIPLY;
    return is_due ? confirm_base_multiple(job, OCTA_COMMAND_CODE_CONFIRM) : status;
}

static octa_status finish(octa_job_header *job)
{
    if (job->device->holder != job) {
        return OCTA_BAD_ARGUMENT;
    }
    const octa_status received = receive(job);
    if (!octa_uses_slot(job) || job->signing == NULL) { /* a slot's signature holds no secret */
        wipe_after_access(&job->device->config);
    }
    const octa_status released = release(job);
    return received != OCTA_OK ? received : released;
}

const struct octa_backend octa_core_backend = {start, busy, finish, release};
