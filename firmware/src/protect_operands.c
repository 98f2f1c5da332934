/* The operands of a protected command: fresh random ones, and the scalar under a mask. */
#include "octa_protect.h"
#include "octa_random.h"

/* With a mask, the core takes the scalar as it is, so its bits are set right here. */
OCTA_NOINLINE static void add_mask(const octa_job_header *job, uint8_t *masked, const uint8_t *mask)
{
    const octa_curve_info *info = job->info;
    const size_t size = info->random_size;
    const bool fills_words = size % 4 == 0;
    memcpy(masked, job->scalar, size);
    octa_cut_to_field(masked, size);
    if (octa_is_among(job->command, OCTA_COMMANDS_GIVING_U_COORDINATE)) {
        masked[0] &= (uint8_t)(0U - info->cofactor);
        uint8_t *top = &masked[fills_words ? size - 1 : size - 2];
        *top = (uint8_t)(*top | (fills_words ? 0x40U : 0x80U));
    }
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i++) {
        sum = (sum >> 8) + masked[i] + mask[i];
        masked[i] = (uint8_t)sum;
    }
}

/* A mask of zero would be none. */
static bool draw_mask(const struct octa_protection *protection, octa_randomness *room, size_t size)
{
    uint8_t *mask = room->operands + 2 * size, *zeros = room->scalar;
    octa_wipe(mask, size);
    octa_wipe(zeros, size);
    return protection->source(protection->context, mask, size) && !octa_equal(mask, zeros, size);
}

octa_status octa_randomise(octa_job_header *job, octa_request *request, octa_randomness *room,
                           octa_pass pass)
{
    struct octa_protection protection; /* a device loses it if another thread sets it up again */
    memcpy(&protection, &job->device->protection, sizeof protection);
    if (protection.source == NULL) {
        return OCTA_FAULT;
    }
    const size_t size = job->info->random_size;
    uint8_t *kept = kept_randomness(job), *mask = room->operands + 2 * size;
    request->random = room->operands;
    if (pass == OCTA_CONFIRMATION) {
        memcpy(room->operands, kept, 2 * size);
    } else if (octa_draw_random(&protection, job->info, room->operands) != OCTA_OK) {
        return OCTA_NO_RANDOMNESS;
    }
    if (protection.on_core != NULL && is_exchange(job)) {
        memcpy(kept, room->operands, 2 * size);
    }
    if (protection.on_core == NULL || request->scalar == NULL) {
        return OCTA_OK;
    }
    const bool keeps_mask = !is_exchange(job) && job->signing == NULL;
    if (keeps_mask && pass == OCTA_REPETITION) {
        memcpy(mask, kept + size, size);
    } else if (!draw_mask(&protection, room, size)) {
        return OCTA_NO_RANDOMNESS;
    }
    if (keeps_mask) {
        memcpy(kept + size, mask, size);
    }
    add_mask(job, room->scalar, mask);
    request->scalar = room->scalar;
    return OCTA_OK;
}
