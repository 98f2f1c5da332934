/* Protection: a back end that wraps the device's own, and releases nothing on one pass alone. */
#include "octa_device.h"
#include "octa_core_hash.h"
#include "octa_key.h"
#include "octa_protect.h"
#include "octa_randomised.h"

static void call_hook(const octa_device *device, void (*hook)(void *context))
{
    if (hook != NULL) {
        hook(device->config.context);
    }
}

static void keep_operands(octa_job_header *job, const octa_request *request)
{
    const size_t size = job->info->size;
    if (request->scalar != NULL) {
        octa_move(job->scalar, request->scalar, size); /* it may be there already */
    }
    if (request->point != NULL) {
        memcpy(kept_point(job), request->point, size);
    }
    if (request->signature != NULL) {
        memcpy(kept_signature(job), request->signature, 2 * size);
    }
}

static const uint8_t *if_taken(const octa_job_header *job, uint32_t commands,
                               const uint8_t *operand)
{
    return octa_is_among(job->command, commands) ? operand : NULL;
}

/* Here and below, a device loses its protection if another thread sets it up again. */
static octa_status start_inner(octa_job_header *job, const octa_request *request)
{
    job->status = OCTA_FAULT; /* a pass that is skipped must not inherit the last one's verdict */
    const struct octa_backend *inner = job->device->protection.inner;
    return inner != NULL ? inner->start(job, request) : OCTA_FAULT;
}

/* Starts the job's command, or its protected twin, on the operands that were kept. */
OCTA_NOINLINE static octa_status start_pass(octa_job_header *job, octa_pass pass)
{
    static const uint8_t TWINS[] = OCTA_COMMAND_TWINS;
    octa_request request = {job->command, if_taken(job, OCTA_COMMANDS_TAKING_SCALAR, job->scalar),
                            if_taken(job, OCTA_COMMANDS_TAKING_POINT, kept_point(job)),
                            if_taken(job, OCTA_COMMANDS_TAKING_SIGNATURE_S, kept_signature(job)),
                            NULL};
    if (TWINS[job->command] == 0) { /* it has no secret */
        return start_inner(job, &request);
    }
    request.command = TWINS[job->command];
    octa_randomness room;
    const octa_status status = octa_randomise(job, &request, &room, pass);
    return status == OCTA_OK ? start_inner(job, &request) : status;
}

static octa_status await_pass(octa_job_header *job, octa_status started)
{
    const struct octa_backend *inner = job->device->protection.inner;
    if (started != OCTA_OK) {
        return started;
    }
    return inner != NULL ? inner->finish(job) : OCTA_FAULT;
}

/* True for what the operands decide, as opposed to a failure to compute. */
static bool is_answer(octa_status status)
{
    return status == OCTA_OK || status == OCTA_BAD_SIGNATURE || status == OCTA_BAD_POINT ||
           status == OCTA_ZERO_RESULT;
}

/* A refusal is repeated too, so that a fault is not blamed on the input. */
static octa_status confirm_by_repeating(octa_job_header *job, octa_status first)
{
    const size_t size = job->info->size;
    const bool has_result =
        first == OCTA_OK && !octa_is_among(job->command, OCTA_COMMANDS_GIVING_VERDICT);
    uint8_t *result = job->result, *first_result = job->scratch;
    if (has_result) {
        memcpy(first_result, result, size);
    }
    octa_wipe(result, size);
    const octa_status second = await_pass(job, start_pass(job, OCTA_REPETITION));
    if (!is_answer(second)) {
        return second;
    }
    const bool agree = first == second && (!has_result || octa_equal(first_result, result, size));
    return agree ? second : OCTA_FAULT;
}

static octa_status nothing_more(octa_job_header *job)
{
    (void)job;
    return OCTA_OK;
}

static const struct octa_signing_steps COMPLETED = {nothing_more, NULL, NULL};

/* Completes a signature whose R has come, repeats both its hashes, and verifies it. */
static octa_status confirm_by_verifying(octa_job_header *job)
{
    const size_t size = job->info->size;
    octa_status status = job->signing->complete(job);
    if (status == OCTA_OK) {
        /* A signature made with another nonce verifies, and still gives the key away. A slot's
         * nonce is out of reach, and the core has hashed it twice. */
        status = job->signing->challenge(octa_whole_job(job), job->scalar, !octa_uses_slot(job));
        octa_wipe_stack();
    }
    job->signing = &COMPLETED;
    if (status != OCTA_OK) {
        return status;
    }
    uint8_t *challenge = job->scalar, *signature = kept_signature(job);
    memcpy(signature, job->result, 2 * size); /* the verdict will take the place of R */
    const uint8_t *public_key = octa_whole_job(job)->key + 2 * size;
    const octa_request request = {OCTA_COMMAND_CODE_VERIFY, challenge, public_key, signature, NULL};
    job->command = OCTA_COMMAND_CODE_VERIFY;
    status = await_pass(job, start_inner(job, &request));
    memcpy(job->result, signature, 2 * size);
    return status == OCTA_BAD_SIGNATURE ? OCTA_FAULT : status;
}

static octa_status start(octa_job_header *job, const octa_request *request)
{
    const octa_device *device = job->device;
    keep_operands(job, request);
    call_hook(device, device->protection.lock);
    const octa_status status = start_pass(job, OCTA_FIRST_PASS);
    octa_wipe_stack();
    if (status != OCTA_OK) {
        call_hook(device, device->protection.unlock);
    }
    return status;
}

static bool busy(const octa_job_header *job)
{
    return job->device->protection.inner->busy(job);
}

static octa_status finish_both_passes(octa_job_header *job)
{
    const struct octa_protection *protection = &job->device->protection;
    const bool core_confirms = is_exchange(job) && protection->on_core != NULL;
    octa_status status = await_pass(job, OCTA_OK);
    const bool is_confirmed = protection->caller_confirms || (core_confirms && status == OCTA_OK);
    if (job->signing != NULL) {
        status = status == OCTA_OK ? confirm_by_verifying(job) : status;
    } else if (is_answer(status) && !is_confirmed) {
        status = confirm_by_repeating(job, status);
    }
    octa_wipe_stack();
    return status;
}

static octa_status end_and_unlock(octa_job_header *job, octa_status (*end)(octa_job_header *job))
{
    const octa_device *device = job->device;
    const bool has_core = device->holder == job; /* a copy of a job has not */
    const octa_status status = end(job);
    if (has_core) {
        call_hook(device, device->protection.unlock);
    }
    return status;
}

static octa_status finish(octa_job_header *job)
{
    return end_and_unlock(job, finish_both_passes);
}

static octa_status cancel(octa_job_header *job)
{
    return end_and_unlock(job, job->device->protection.inner->cancel);
}

octa_status octa_protect(octa_device *device, octa_random_source source, void *context)
{
    static const struct octa_backend PROTECTED = {start, busy, finish, cancel};
    const octa_status status = octa_check(device, true);
    if (status != OCTA_OK) {
        return status;
    }
    if (source == NULL || device->holder != NULL) {
        device->status = source == NULL ? OCTA_BAD_ARGUMENT : OCTA_BUSY;
        return octa_check(device, true);
    }
    struct octa_protection *protection = &device->protection;
    if (device->backend != &PROTECTED) {
        protection->inner = device->backend;
        protection->randomised = octa_run_randomised;
        protection->on_core = device->commands != 0 ? &octa_protection_on_core : NULL;
        device->backend = &PROTECTED;

        /* The driver would give the lock up between the passes, so it loses the hooks. */
        protection->lock = device->config.lock;
        protection->unlock = device->config.unlock;
        device->config.lock = device->config.unlock = NULL;
        if (OCTA_HASH_OPTION && device->core_hash != NULL) {
            device->core_hash = &octa_core_hash_twice;
        }
    }
    protection->source = source;
    protection->context = context;
    return OCTA_OK;
}
