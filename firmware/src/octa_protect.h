/* What the files of protection share. */
#ifndef OCTA_PROTECT_H
#define OCTA_PROTECT_H

#include "octa_job.h"

/* The caller's buffers may change between the passes, so both read copies. These lie in parts of
 * the job that their command doesn't use, since a larger job would cost every program stack. */
static inline uint8_t *kept_point(octa_job_header *job)
{
    return job->result + job->info->size;
}

static inline uint8_t *kept_signature(octa_job_header *job)
{
    return job->scratch;
}

/* An exchange keeps its scale and its blind. Another command's first result goes there, and then
 * its mask. */
static inline uint8_t *kept_randomness(octa_job_header *job)
{
    return job->scratch;
}

static inline bool is_exchange(const octa_job_header *job)
{
    return job->command == OCTA_COMMAND_CODE_EXCHANGE ||
           job->command == OCTA_COMMAND_CODE_KEY_EXCHANGE;
}

typedef struct octa_randomness {
    uint8_t operands[3 * OCTA_MOST_BYTES];
    uint8_t scalar[OCTA_MOST_BYTES];
} octa_randomness;

typedef enum octa_pass {
    OCTA_FIRST_PASS,
    OCTA_REPETITION,  /* with a new scale and blind */
    OCTA_CONFIRMATION /* of an exchange, with a new mask */
} octa_pass;

/* Gives `request` its random operands, in `room`. On a core, its scalar, which must be the job's,
 * also gets a mask. */
octa_status octa_randomise(octa_job_header *job, octa_request *request, octa_randomness *room,
                           octa_pass pass);

extern const struct octa_protection_on_core octa_protection_on_core;

#endif
