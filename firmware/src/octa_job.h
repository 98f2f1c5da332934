/* A job: one command on a back end, from the check of its arguments to the delivery of its result.
 *
 * A blocking call that does not sign takes only the header, since stack is scarce. */
#ifndef OCTA_JOB_H
#define OCTA_JOB_H

#include "octa_device.h"
#include "octa_words.h"
#include "octacurve_commands.h"
#include "octacurve_registers.h"

typedef struct octa_job_header octa_job_header;

static inline octa_job_header *octa_header_of(octa_job *job)
{
    return (octa_job_header *)job; /* its first member; the job may be null */
}

/* For a header that has `signing`. */
static inline octa_job *octa_whole_job(octa_job_header *header)
{
    return (octa_job *)header;
}

/* Whether `command` is in one of the sets of octacurve_commands.h. */
static inline bool octa_is_among(uint32_t command, uint32_t set)
{
    return (set >> command & 1U) != 0;
}

/* Operands have the curve's size, and are read only during `start`. Those that the command doesn't
 * take are null. A base multiplication's scalar is the job's own, and no longer than p. */
typedef struct octa_request {
    uint32_t command; /* an OCTA_COMMAND_CODE_ */
    const uint8_t *scalar;
    const uint8_t *point;
    const uint8_t *signature;

    /* For a protected command: the scale, the blind, and on a core the mask that `scalar` has. */
    const uint8_t *random;
} octa_request;

/* The core, the software path, or protection round either. */
struct octa_backend {
    /* If this succeeds, exactly one call of `finish` or `cancel` follows. */
    octa_status (*start)(octa_job_header *job, const octa_request *request);
    bool (*busy)(const octa_job_header *job);

    /* Returns the command's outcome, and leaves its `result` in the job. */
    octa_status (*finish)(octa_job_header *job);
    octa_status (*cancel)(octa_job_header *job);
};

/* What the core's back end calls under protection. So only octa_protect links them. */
struct octa_protection_on_core {
    void (*write_operands)(const octa_job_header *job, const octa_request *request);
    octa_status (*conclude)(octa_job_header *job, octa_status received);
    octa_status (*start_sign_end)(octa_job_header *job);
};

/* The steps of a signature that follow R. */
struct octa_signing_steps {
    /* Checks that the inputs are as they were. Unless the key is in a slot, appends S to R, and
     * wipes the stack. */
    octa_status (*complete)(octa_job_header *job);

    /* If it `checks_nonce`, the same reading of each byte must give the nonce again. The caller
     * wipes the stack. */
    octa_status (*challenge)(octa_job *job, uint8_t *k, bool checks_nonce);

    /* Unless this is null, the job's `message` is only a handle, and too long for its copy. */
    const struct octa_reader_steps {
        void (*read)(const void *message, size_t offset, uint8_t *piece, size_t size);

        /* Ends the nonce's hash with the message. */
        octa_status (*end_hash)(octa_job *job, union octa_hash_state *state);
    } *reader;
};

/* A hedged signature's random bytes follow any prehash in the job's scratch. */
#define OCTA_PREHASH_SIZE 64U
#define OCTA_HEDGE_SIZE 32U

/* For two passes over a message that disagree. The job's own copy cannot have changed. */
static inline octa_status octa_blame_for_mismatch(const octa_job *job)
{
    return job->message == job->aside.short_message ? OCTA_FAULT : OCTA_MESSAGE_CHANGED;
}

/* A message is copied or read in pieces of at most this. */
#define OCTA_PIECE_SIZE 128U

static inline size_t octa_piece_size(size_t unread)
{
    return unread < OCTA_PIECE_SIZE ? unread : OCTA_PIECE_SIZE;
}

/* Checks the arguments and prepares the job to deliver its result to the output of `buffers`. */
octa_status octa_job_open(octa_device *device, octa_job_header *job, bool valid,
                          const octa_buffers *buffers, const octa_curve_info *info);

/* Hands a command of an open job to the back end. A failure closes the job. */
octa_status octa_job_start(octa_job_header *job, uint32_t command, const uint8_t *scalar,
                           const uint8_t *point, const uint8_t *signature);

/* Ends a job. Its error is kept for octa_finish, but a success can be collected only once. */
octa_status octa_job_close(octa_job_header *job, octa_status status);

/* Makes a blocking call of a start that returned `started`. */
octa_status octa_job_await(octa_job_header *job, octa_status started);

#endif
