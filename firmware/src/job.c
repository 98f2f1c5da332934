#include "octa_key.h"

octa_status octa_job_close(octa_job_header *job, octa_status status)
{
    const bool key_is_public = status == OCTA_OK && octa_uses_slot(job);
    const size_t whole = key_is_public ? offsetof(octa_job, key) : sizeof(octa_job);
    const size_t size = job->signing != NULL ? whole : sizeof *job;
    if (status != OCTA_OK) {
        octa_discard(status, &job->buffers);
    } else if (job->buffers.output_size > 0) {
        memcpy(job->buffers.output, job->result, job->buffers.output_size);
    }
    octa_wipe(job, size);
    job->status = status;
    return status;
}

octa_status octa_job_open(octa_device *device, octa_job_header *job, bool valid,
                          const octa_buffers *buffers, const octa_curve_info *info)
{
    if (job == NULL) {
        return octa_discard(OCTA_BAD_ARGUMENT, buffers);
    }
    /* Needs no lock: only the thread that owns the job can have stored its address. */
    if (device != NULL && device->holder == job) {
        job->started_twice = true; /* or the first start's verdict could pass for this one's */
        return octa_discard(OCTA_BUSY, buffers);
    }
    job->device = device;
    job->status = OCTA_BAD_ARGUMENT; /* until a back end has done the work */
    job->started_twice = false;
    memcpy(&job->buffers, buffers, sizeof *buffers);
    job->info = info;
    job->signing = NULL;
    valid = valid && octa_is_buffer(buffers->output, buffers->output_size);
    const octa_status status = octa_check_curve(device, valid, info);
    return status == OCTA_OK ? OCTA_OK : octa_job_close(job, status);
}

/* Here and below, a device has no back end if it was set up again, and that failed. */
octa_status octa_job_start(octa_job_header *job, uint32_t command, const uint8_t *scalar,
                           const uint8_t *point, const uint8_t *signature)
{
    const octa_request request = {command, scalar, point, signature, NULL};
    job->command = (uint8_t)command;
    const struct octa_backend *backend = job->device->backend;
    const octa_status status = backend != NULL ? backend->start(job, &request) : OCTA_BAD_ARGUMENT;
    return status == OCTA_OK ? OCTA_OK : octa_job_close(job, status);
}

octa_status octa_job_await(octa_job_header *job, octa_status started)
{
    if (started != OCTA_OK) {
        return started;
    }
    const struct octa_backend *backend = job->device->backend;
    octa_status status = backend != NULL ? backend->finish(job) : OCTA_BAD_ARGUMENT;
    if (status == OCTA_OK && job->started_twice) {
        status = OCTA_BUSY;
    }
    if (status == OCTA_OK && job->signing != NULL && !octa_uses_slot(job)) {
        status = job->signing->complete(job);
    }
    return octa_job_close(job, status);
}

static bool is_open(const octa_job *job)
{
    return job != NULL && job->header.device != NULL;
}

/* No other job that a caller holds has that command without a signature. */
static bool loads_key(const octa_job *job)
{
    return job->header.command == OCTA_COMMAND_CODE_BASE_MULTIPLY && job->header.signing == NULL;
}

/* That may be of a signature that was never ended. */
static octa_status wipe_rest(octa_job *job, octa_status status)
{
    octa_wipe((uint8_t *)job + sizeof job->header, sizeof *job - sizeof job->header);
    return status;
}

bool octa_poll_busy(const octa_job *job)
{
    const struct octa_backend *backend = is_open(job) ? job->header.device->backend : NULL;
    return backend != NULL && backend->busy(&job->header);
}

octa_status octa_finish(octa_job *job)
{
    if (!is_open(job)) {
        const bool failed = job != NULL && job->header.status != OCTA_OK;
        return failed ? (octa_status)job->header.status : OCTA_BAD_ARGUMENT;
    }
    const struct octa_loading *loading = loads_key(job) ? &job->aside.loading : NULL;
    const octa_status status = octa_job_await(&job->header, OCTA_OK);
    return wipe_rest(job, loading != NULL ? loading->end(status, loading) : status);
}

octa_status octa_cancel(octa_job *job)
{
    if (!is_open(job)) {
        return OCTA_BAD_ARGUMENT;
    }
    const struct octa_backend *backend = job->header.device->backend;
    const octa_status status = backend != NULL ? backend->cancel(&job->header) : OCTA_BAD_ARGUMENT;
    if (loads_key(job)) {
        job->aside.loading.end(OCTA_BAD_ARGUMENT, &job->aside.loading);
    }
    octa_job_close(&job->header, OCTA_BAD_ARGUMENT);
    return wipe_rest(job, status);
}
