/* Protection: a back end that wraps the device's own, and releases nothing on one pass alone. */
#include "arguments.h"
#include "backend.h"
#include "ed25519.h"
#include "random.h"
#include "randomised.h"

static void call_hook(const octa_device *device, void (*hook)(void *context))
{
    if (hook != NULL) {
        hook(device->config.context);
    }
}

/* The caller's buffers may change between the passes, so both read copies. These lie in parts of
 * the job that their command doesn't use, since a larger job would cost every program stack. */
static void keep_operands(octa_job *job, const octa_request *request)
{
    octa_move(job->nonce, request->scalar); /* a signature's scalar is there already */
    if (request->point != NULL) {
        memcpy(job->result + OCTA_BYTES, request->point, OCTA_BYTES);
    }
    if (request->signature != NULL) {
        memcpy(job->digest, request->signature, OCTA_ED25519_SIGNATURE_SIZE);
    }
}

static octa_status start_inner(octa_job *job, const octa_request *request)
{
    const octa_device *device = job->device;
    job->status = OCTA_FAULT; /* a pass that is skipped must not inherit the last one's verdict */
    return device->arithmetic != NULL ? octa_start_randomised(job, request)
                                      : device->protection.inner->start(job, request);
}

/* Starts the job's command, or its protected twin, on the operands that were kept. */
OCTA_NOINLINE static octa_status start_pass(octa_job *job)
{
    uint8_t random[2 * OCTA_BYTES];
    octa_request request = {job->command, job->nonce, job->result + OCTA_BYTES, NULL, random};
    switch (job->command) {
    case OCTA_COMMAND_CODE_EXCHANGE:
        request.command = OCTA_COMMAND_CODE_PROTECTED_EXCHANGE;
        break;
    case OCTA_COMMAND_CODE_BASE_MULTIPLY:
        request.command = OCTA_COMMAND_CODE_PROTECTED_BASE_MULTIPLY;
        request.point = NULL;
        break;
    case OCTA_COMMAND_CODE_POINT_MULTIPLY:
        request.command = OCTA_COMMAND_CODE_PROTECTED_POINT_MULTIPLY;
        break;
    default:
        request.signature = job->digest;
        request.random = NULL;
        return start_inner(job, &request);
    }
    const octa_status status = octa_draw_random(&job->device->protection, random);
    return status == OCTA_OK ? start_inner(job, &request) : status;
}

static octa_status await_pass(octa_job *job, octa_status started)
{
    return started == OCTA_OK ? job->device->protection.inner->finish(job) : started;
}

/* True for what the operands decide, as opposed to a failure to compute. */
static bool is_answer(octa_status status)
{
    return status == OCTA_OK || status == OCTA_BAD_SIGNATURE || status == OCTA_BAD_POINT ||
           status == OCTA_ZERO_RESULT;
}

/* A refusal is repeated too, so that a fault is not blamed on the input. */
OCTA_NOINLINE static octa_status confirm_by_repeating(octa_job *job, octa_status first)
{
    uint8_t first_result[OCTA_BYTES];
    memcpy(first_result, job->result, OCTA_BYTES);
    octa_wipe(job->result, OCTA_BYTES);
    const octa_status second = await_pass(job, start_pass(job));
    if (!is_answer(second)) {
        return second;
    }
    const bool has_result = first == OCTA_OK && job->command != OCTA_COMMAND_CODE_VERIFY;
    const bool agree = first == second && (!has_result || octa_equal(first_result, job->result));
    return agree ? second : OCTA_FAULT;
}

/* Completes a signature whose R has come, and verifies it. */
OCTA_NOINLINE static octa_status confirm_by_verifying(octa_job *job)
{
    uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE], challenge[OCTA_BYTES];
    octa_status status = job->complete(job);
    job->complete = NULL;
    if (status != OCTA_OK) {
        return status;
    }
    if (!octa_ed25519_hash_again(job, challenge)) {
        return OCTA_FAULT;
    }
    const octa_request request = {OCTA_COMMAND_CODE_VERIFY, challenge, job->key->public_key,
                                  signature, NULL};
    memcpy(signature, job->result, sizeof signature); /* the verdict will take the place of R */
    job->command = request.command;
    status = await_pass(job, start_inner(job, &request));
    memcpy(job->result, signature, sizeof signature);
    return status == OCTA_BAD_SIGNATURE ? OCTA_FAULT : status;
}

static octa_status start(octa_job *job, const octa_request *request)
{
    const octa_device *device = job->device;
    keep_operands(job, request);
    call_hook(device, device->protection.lock);
    const octa_status status = start_pass(job);
    octa_wipe_stack();
    if (status != OCTA_OK) {
        call_hook(device, device->protection.unlock);
    }
    return status;
}

static bool busy(const octa_job *job)
{
    return job->device->protection.inner->busy(job);
}

static octa_status finish_both_passes(octa_job *job)
{
    octa_status status = job->device->protection.inner->finish(job);
    if (job->output_size == OCTA_ED25519_SIGNATURE_SIZE) {
        status = status == OCTA_OK ? confirm_by_verifying(job) : status;
    } else if (is_answer(status)) {
        status = confirm_by_repeating(job, status);
    }
    octa_wipe_stack();
    return status;
}

static octa_status end_and_unlock(octa_job *job, octa_status (*end)(octa_job *job))
{
    const octa_device *device = job->device;
    const bool has_core = device->job == job; /* a copy of a job has not */
    const octa_status status = end(job);
    if (has_core) {
        call_hook(device, device->protection.unlock);
    }
    return status;
}

static octa_status finish(octa_job *job)
{
    return end_and_unlock(job, finish_both_passes);
}

static octa_status cancel(octa_job *job)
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
    if (source == NULL || device->job != NULL) {
        device->status = source == NULL ? OCTA_BAD_ARGUMENT : OCTA_BUSY;
        return device->status;
    }
    struct octa_protection *protection = &device->protection;
    if (device->backend != &PROTECTED) {
        protection->inner = device->backend;
        device->backend = &PROTECTED;

        /* The driver would give the lock up between the passes, so it loses the hooks. */
        protection->lock = device->config.lock;
        protection->unlock = device->config.unlock;
        device->config.lock = device->config.unlock = NULL;
    }
    protection->source = source;
    protection->context = context;
    return OCTA_OK;
}
