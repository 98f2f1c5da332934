/* The jobs that use a key in a slot.
 *
 * Opening a slot names it after its public key, in the device and in the core, which drops the name
 * with the key. A job's answer counts only if the slot still has the name of its key object.
 */
#include "octa_core_slots.h"

/* A hedge, the domain with the longest context, and the prefix, in whole blocks. */
#define MOST_BEFORE_MESSAGE 512U

static bool has_opened(const octa_device *device, unsigned slot, const uint8_t *public_key)
{
    const uint32_t *name = device->slot_names[slot];
    return name[0] == octa_load_word(public_key) && name[1] == octa_load_word(public_key + 4);
}

static bool keeps_name(const octa_device *device, unsigned slot)
{
    return read_name(&device->config, slot) == name_for_core(device->slot_names[slot][0]);
}

static bool holds(const octa_device *device, unsigned slot, const uint8_t *public_key)
{
    return has_opened(device, slot, public_key) && keeps_name(device, slot);
}

/* A transport serves one caller at a time, and the job that has it may be the caller's own. */
static bool holds_unlocked(octa_device *device, unsigned slot, const uint8_t *public_key)
{
    if (device->config.read_word == NULL) {
        return holds(device, slot, public_key);
    }
    if (device->holder != NULL || !octa_hold_take(device, true)) {
        return has_opened(device, slot, public_key);
    }
    const bool is_held = holds(device, slot, public_key);
    octa_hold_drop(device);
    return is_held;
}

static uint32_t signature_options(const octa_signature_options *options)
{
    return (uint32_t)options->context_size << OCTA_KEY_OPTIONS_CONTEXT_SIZE_SHIFT |
           (options->variant == OCTA_CONTEXT ? OCTA_KEY_OPTIONS_CONTEXT_MASK : 0) |
           (options->variant >= OCTA_PREHASH ? OCTA_KEY_OPTIONS_PREHASH_MASK : 0) |
           (options->hedge != NULL ? OCTA_KEY_OPTIONS_HEDGED_MASK : 0);
}

/* A job writes these twice, so that a flip in them cannot reach all its commands. */
static void write_options(const octa_config *core, octa_job_header *job)
{
    const uint32_t variant = job->signing ? signature_options(&octa_whole_job(job)->options) : 0;
    octa_core_write(core, OCTA_REG_KEY_OPTIONS, job->slot | variant);
}

OCTA_NOINLINE static bool feed_pieces(const octa_config *core, const octa_job *job)
{
    uint32_t piece[OCTA_PIECE_SIZE / sizeof(uint32_t)];
    for (size_t at = 0, size; at < job->message_size; at += size) {
        size = octa_piece_size(job->message_size - at);
        job->header.signing->reader->read(job->message, at, (uint8_t *)piece, size);
        if (!octa_core_feed(core, piece, size)) {
            return false;
        }
    }
    return octa_core_feed_last(core, NULL, 0, 0);
}

/* Feeds the context and the message. If it `confirms`, R and the public key come between them; the
 * queue has room for those behind the longest context. */
static bool feed_signed(const octa_config *core, const octa_job *job, bool confirms)
{
    const octa_signature_options *options = &job->options;
    if (options->context_size > 0 &&
        !octa_core_feed_last(core, options->context, options->context_size, 0)) {
        return false;
    }
    if (confirms) {
        octa_core_queue_words(core, job->header.result, OCTA_WORDS);
        octa_core_queue_words(core, job->key + 2 * OCTA_BYTES, OCTA_WORDS);
    }
    return job->header.signing->reader != NULL
               ? feed_pieces(core, job)
               : octa_core_feed_last(core, job->message, job->message_size, 0);
}

static octa_status send(octa_job_header *job, const octa_request *request)
{
    const octa_config *core = &job->device->config;
    const unsigned slot = job->slot;
    const bool signs = job->command == OCTA_COMMAND_CODE_SIGN_BEGIN;
    if (signs && !is_in_reach(MOST_BEFORE_MESSAGE, octa_whole_job(job)->message_size)) {
        return OCTA_BAD_ARGUMENT;
    }
    uint32_t idle = 0;
    octa_status status = check_idle(core, &idle);
    if (status != OCTA_OK) {
        return status;
    }
    if (!job->opens_slot && !holds(job->device, slot, job->scalar)) {
        return OCTA_BAD_SLOT;
    }
    write_options(core, job);
    if (signs && octa_whole_job(job)->options.hedge != NULL) {
        const uint8_t *hedge = job->scratch + OCTA_PREHASH_SIZE;
        octa_core_write_bytes(core, OCTA_REG_KEY, hedge, OCTA_HEDGE_SIZE);
    }
    if (request->point != NULL || request->random != NULL) { /* the scalar is in the slot */
        write_request(job, request);
    }
    if (!issue(core, idle, request->command) ||
        (signs && !feed_signed(core, octa_whole_job(job), false))) {
        status = octa_core_conclude(core, false);
        octa_core_wipe(core);
        return status;
    }
    return OCTA_OK;
}

/* No wipe may have come since R, as it would take the nonce. If the command is lost on the bus, the
 * queue has no room. */
static octa_status append_s(const octa_config *core, octa_job_header *job)
{
    const struct octa_protection_on_core *protection = job->device->protection.on_core;
    write_options(core, job);
    if (protection == NULL) {
        start_follow_up(core, OCTA_COMMAND_CODE_SIGN_END);
    } else {
        const octa_status started = protection->start_sign_end(job);
        if (started != OCTA_OK) {
            return started;
        }
    }
    const bool is_fed = feed_signed(core, octa_whole_job(job), false);
    const octa_status of_inputs = job->signing->complete(job); /* while the core works */
    octa_status status = octa_core_conclude(core, is_fed);
    if (status == OCTA_MESSAGE_CHANGED) {
        return octa_blame_for_mismatch(octa_whole_job(job));
    }
    status = status == OCTA_OK ? of_inputs : status;
    uint8_t *s = job->result + job->info->size;
    return status == OCTA_OK ? fetch(core, OCTA_REG_RESULT, s, OCTA_BYTES) : status;
}

/* The core hashes the challenge again, from the R and the public key that the CPU has. */
static octa_status confirm_signature(const octa_config *core, const octa_job *job)
{
    const uint8_t *signature = job->header.result;
    octa_core_write_bytes(core, OCTA_REG_SIGNATURE_R, signature, OCTA_BYTES);
    octa_core_write_bytes(core, OCTA_REG_SIGNATURE_S, signature + OCTA_BYTES, OCTA_BYTES);
    octa_core_write(core, OCTA_REG_COMMAND, OCTA_COMMAND_CODE_SIGN_CONFIRM);
    const octa_status status = feed_signed(core, job, true) ? await_confirmation(core) : OCTA_FAULT;
    const bool differs = status == OCTA_FAULT && read_state(core) == ENDED(BAD_SIGNATURE);
    return differs ? octa_blame_for_mismatch(job) : status;
}

static octa_status confirm_public_key(const octa_config *core, octa_job_header *job)
{
    const bool has_scalar = job->opens_slot == OCTA_OPENS_ITS_SCALAR;
    write_options(core, job);
    return confirm_base_multiple(job, has_scalar ? OCTA_COMMAND_CODE_CONFIRM
                                                 : OCTA_COMMAND_CODE_KEY_CONFIRM);
}

static octa_status name_slot(octa_device *device, unsigned slot, const uint8_t *public_key)
{
    const octa_config *core = &device->config;
    if (!has_opened(device, slot, public_key)) { /* others may read it without the lock */
        octa_words_load(device->slot_names[slot], public_key, 2);
    }
    octa_core_write(core, OCTA_REG_KEY_NAME + 4 * slot, name_for_core(octa_load_word(public_key)));
    if (keeps_name(device, slot) && read_state(core) == ENDED(OK)) {
        return OCTA_OK;
    }
    octa_core_write(core, OCTA_REG_KEY_NAME + 4 * slot, 0); /* it may be another key by now */
    return OCTA_FAULT;
}

static octa_status receive(octa_job_header *job)
{
    const octa_config *core = &job->device->config;
    octa_status status = octa_core_receive(job);
    if (status == OCTA_FAULT) {
        const octa_status cause = octa_core_conclude(core, false);
        return cause == OCTA_BAD_SLOT || cause == OCTA_NEEDS_PROTECTION ? cause : status;
    }
    const bool confirms = job->device->protection.source == NULL; /* else protection checks */
    if (status == OCTA_OK && confirms && job->command == OCTA_COMMAND_CODE_KEY_PUBLIC) {
        status = confirm_public_key(core, job);
    }
    if (status != OCTA_OK) {
        return status;
    }
    if (job->opens_slot) {
        return name_slot(job->device, job->slot, job->result);
    }
    if (!keeps_name(job->device, job->slot)) {
        return OCTA_BAD_SLOT;
    }
    if (job->command != OCTA_COMMAND_CODE_SIGN_BEGIN) {
        return OCTA_OK;
    }
    status = append_s(core, job);
    return status == OCTA_OK && confirms ? confirm_signature(core, octa_whole_job(job)) : status;
}

const struct octa_slots octa_core_slots = {send, receive, holds_unlocked};
