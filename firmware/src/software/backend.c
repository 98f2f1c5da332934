/* The back end that computes on the CPU. It never changes the device, so it takes no lock. */
#include "../octa_job.h"

#include "../octa_words.h"
#ifndef OCTA_NO_SOFTWARE_25519
#include "octa_dispatch.h"
#endif

static octa_status start(octa_job_header *job, const octa_request *request)
{
    const octa_curve_info *info = job->info;
#ifndef OCTA_NO_SOFTWARE_25519
    if (info->curve == OCTA_CURVE_25519) {
        octa_randomised *randomised = job->device->protection.randomised;
        job->status = run(request, job->result, randomised);
        if (randomised != NULL) {
            octa_wipe_deep_stack(); /* after verifying too: our own faulty signature is a secret */
        } else if (request->command != OCTA_COMMAND_CODE_VERIFY) {
            octa_wipe_stack();
        }
        return OCTA_OK;
    }
#endif
    if (info->software == NULL) {
        return OCTA_WRONG_CURVE;
    }
    job->status = info->software((octa_curve)info->curve, request, job->result);
    return OCTA_OK;
}

static bool busy(const octa_job_header *job)
{
    (void)job;
    return false;
}

static octa_status finish(octa_job_header *job)
{
    return (octa_status)job->status;
}

static octa_status cancel(octa_job_header *job)
{
    (void)job;
    return OCTA_OK;
}

octa_status octa_init_software(octa_device *device, const octa_config *config)
{
    static const struct octa_backend SOFTWARE = {start, busy, finish, cancel};
    (void)config;
    if (device == NULL) {
        return OCTA_BAD_ARGUMENT;
    }
    memset(device, 0, sizeof *device);
    device->backend = &SOFTWARE;
    return OCTA_OK;
}
