/* A key object of any curve: its tag, and then its bytes. Those of a key in a slot are public. */
#ifndef OCTA_KEY_H
#define OCTA_KEY_H

#include "octa_job.h"
#include "octacurve_options.h"

#define OCTA_TAG_IN_SLOT 0x80U /* plus the slot */

/* A job that opens a slot takes whatever key is there, and its result names the slot. */
enum octa_opening { OCTA_OPENS_NOTHING, OCTA_OPENS_ANY_KEY, OCTA_OPENS_ITS_SCALAR };

/* The jobs on a key in a slot. Calls reach them only through a device that has opened one, so a
 * program links them only with the slots' own calls. */
struct octa_slots {
    octa_status (*send)(octa_job_header *job, const octa_request *request);
    octa_status (*receive)(octa_job_header *job);

    /* Whether the slot has that key, for a caller that does not hold the core. */
    bool (*holds)(octa_device *device, unsigned slot, const uint8_t *public_key);
};

static inline uint8_t *octa_key_bytes(const uint32_t *key)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr,clang-analyzer-core.NullPointerArithm) */
    return (uint8_t *)(uintptr_t)(key + 1);
}

/* `key` may be null. `tag` is that of a key of its kind and curve that the CPU holds. */
static inline bool octa_key_is_held(const uint32_t *key, uint32_t tag)
{
    return key != NULL && *key == tag;
}

static inline bool octa_key_is_in_slot(const uint32_t *key, uint32_t tag)
{
    return OCTA_HASH_OPTION && key != NULL && *key - (tag | OCTA_TAG_IN_SLOT) < OCTA_KEY_SLOTS;
}

static inline bool octa_uses_slot(const octa_job_header *job)
{
    return OCTA_HASH_OPTION && octa_is_among(job->command, OCTA_COMMANDS_USING_SLOT);
}

/* Copies the public key of a key in a slot, if the slot still has it. A failure writes nothing. */
static inline octa_status octa_slot_public_key(octa_device *device, uint8_t *output,
                                               const uint32_t *key, const uint8_t *public_key)
{
    const octa_status status = octa_check(device, output != NULL);
    if (status != OCTA_OK) {
        return status;
    }
    if (device->slots == NULL || !device->slots->holds(device, *key % OCTA_KEY_SLOTS, public_key)) {
        return OCTA_BAD_SLOT;
    }
    octa_move(output, public_key, OCTA_BYTES);
    return OCTA_OK;
}

/* Starts a command that counts only if the key's slot still has that public key. */
static inline octa_status octa_job_start_in_slot(octa_job_header *job, uint32_t command,
                                                 const uint32_t *key, const uint8_t *public_key,
                                                 const uint8_t *point)
{
    job->slot = (uint8_t)(*key % OCTA_KEY_SLOTS);
    job->opens_slot = OCTA_OPENS_NOTHING;
    memcpy(job->scalar, public_key, sizeof *job->device->slot_names);
    return job->device->slots != NULL ? octa_job_start(job, command, NULL, point, NULL)
                                      : octa_job_close(job, OCTA_BAD_SLOT);
}

#endif
