/* Protection on a core: the random operands, and the commands that follow a job's own. */
#include "octa_core.h"
#include "octa_key.h"
#include "octa_protect.h"

/* A masked scalar is as long as a random operand. Those come between it and its mask on the bus. */
static void write_operands(const octa_job_header *job, const octa_request *request)
{
    const uint8_t *random = request->random;
    if (random == NULL) {
        octa_core_write_operands(job, request);
        return;
    }
    const octa_config *core = &job->device->config;
    const size_t size = job->info->random_size;
    if (request->scalar != NULL) {
        octa_core_write_bytes(core, OCTA_REG_SCALAR, request->scalar, size);
    }
    if (request->point != NULL) {
        octa_core_write_bytes(core, OCTA_REG_POINT, request->point, job->info->size);
    }
    octa_core_write_bytes(core, OCTA_REG_RANDOM_SCALE, random, size);
    octa_core_write_bytes(core, OCTA_REG_RANDOM_BLIND, random + size, size);
    if (request->scalar != NULL) {
        octa_core_write_bytes(core, OCTA_REG_SIGNATURE_S, random + 2 * size, size);
    }
}

static octa_status follow(octa_job_header *job, octa_request *request, octa_pass pass)
{
    octa_randomness room;
    const octa_status status = octa_randomise(job, request, &room, pass);
    if (status == OCTA_OK) {
        write_operands(job, request);
        start_follow_up(&job->device->config, request->command);
    }
    return status;
}

/* The core gets the operands and the result again, so a flip on their way shows too. */
static octa_status confirm_exchange(octa_job_header *job)
{
    const octa_config *core = &job->device->config;
    octa_request request = {OCTA_COMMAND_CODE_EXCHANGE_CONFIRM, job->scalar, kept_point(job), NULL,
                            NULL};
    if (octa_uses_slot(job)) {
        request.command = OCTA_COMMAND_CODE_KEY_EXCHANGE_CONFIRM;
        request.scalar = NULL;
        octa_core_write(core, OCTA_REG_KEY_OPTIONS, job->slot);
    }
    octa_core_write_bytes(core, OCTA_REG_SIGNATURE_R, job->result, job->info->size);
    const octa_status status = follow(job, &request, OCTA_CONFIRMATION);
    return status == OCTA_OK ? await_confirmation(core) : status;
}

static octa_status conclude(octa_job_header *job, octa_status received)
{
    if (received == OCTA_FAULT && read_state(&job->device->config) == ENDED(NO_RANDOMNESS)) {
        return OCTA_NO_RANDOMNESS;
    }
    return received == OCTA_OK && is_exchange(job) ? confirm_exchange(job) : received;
}

static octa_status start_sign_end(octa_job_header *job)
{
    octa_request request = {OCTA_COMMAND_CODE_PROTECTED_SIGN_END, NULL, NULL, NULL, NULL};
    return follow(job, &request, OCTA_FIRST_PASS);
}

const struct octa_protection_on_core octa_protection_on_core = {write_operands, conclude,
                                                                start_sign_end};
