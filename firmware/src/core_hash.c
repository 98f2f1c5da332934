/* SHA-512 and arithmetic mod L on the core. A hash in progress lives in its caller's struct, as it
 * does in software, so the CPU and the core can each go on from where the other stopped. */
#include "octa_core_hash.h"

#include "octa_backlog.h"
#include "octa_core_chain.h"
#include "octacurve_sha512_constants.h"

#define BLOCK OCTA_SHA512_BLOCK_SIZE

/* Whether its chain is other than the one that the core starts from, as SHA-384's always is. */
static bool resumes(const octa_sha512_progress *state)
{
    static const uint64_t INITIAL[] = OCTA_SHA512_INITIAL_CHAIN;
    return state->size >= BLOCK || state->chain[0] != INITIAL[0];
}

/* Hashes all that `state` has taken, and then `piece`. */
static octa_status hash(const octa_config *core, uint32_t idle, const octa_sha512_progress *state,
                        const void *piece, size_t size, uint32_t pause)
{
    uint32_t command = OCTA_COMMAND_CODE_HASH;
    if (resumes(state)) {
        restore_chain(core, state);
        command = OCTA_COMMAND_CODE_HASH_RESUME;
    }
    const bool began = issue(core, idle, command) &&
                       octa_core_feed(core, state->block, octa_sha512_buffered(state)) &&
                       octa_core_feed_last(core, piece, size, pause);
    return octa_core_conclude(core, began);
}

/* Hashing never has to wait for a job, or fail for one. */
static octa_status hold(octa_device *device, bool may_wait, uint32_t *idle)
{
    const octa_status status = octa_hold_begin(device, may_wait, idle);
    return status == OCTA_BUSY ? OCTA_LEFT_TO_CPU : status;
}

static octa_status trip(octa_device *device, octa_sha512_progress *state, const void *piece,
                        size_t size, bool may_wait)
{
    if (size < BLOCK - octa_sha512_buffered(state) || !is_in_reach(state->size, size)) {
        return OCTA_LEFT_TO_CPU;
    }
    uint32_t idle = 0;
    octa_status status = hold(device, may_wait, &idle);
    if (status != OCTA_OK) {
        return status;
    }
    const octa_config *core = &device->config;
    const size_t left = (size_t)((state->size + size) % BLOCK);
    status = hash(core, idle, state, piece, size - left, OCTA_MESSAGE_END_PAUSE_MASK);
    if (status == OCTA_OK) {
        state->size += size;
        memcpy(state->block, (const uint8_t *)piece + size - left, left);
        status = save_chain(core, state);
    }
    return octa_hold_end(device, status);
}

octa_status octa_absorb_in_slices(octa_device *device, octa_sha512_progress *state,
                                  const void *piece, size_t size, bool may_wait)
{
    const uint8_t *bytes = piece;
    octa_status status = OCTA_OK;
    while (size > 0 && status == OCTA_OK) {
        size_t taken = size < octa_slice_size(device) ? size : octa_slice_size(device);
        status = device->core_hash->trip(device, state, bytes, taken, may_wait);
        if (status == OCTA_LEFT_TO_CPU) {
            taken = taken < BLOCK ? taken : BLOCK;
            octa_sha512_absorb(state, bytes, taken);
            status = OCTA_OK;
        }
        bytes += taken;
        size -= taken;
    }
    return status;
}

/* Runs a command on the operands that have been written since the core was `idle`. */
static octa_status compute(const octa_config *core, uint32_t idle, uint32_t command,
                           uint8_t *scalar)
{
    const octa_status status = octa_core_conclude(core, issue(core, idle, command));
    return status == OCTA_OK ? fetch(core, OCTA_REG_RESULT, scalar, OCTA_BYTES) : status;
}

OCTA_NOINLINE static void move_digest_to_operands(const octa_config *core)
{
    for (uint32_t at = 0; at < OCTA_BYTES; at += 4) {
        const uint32_t low = OCTA_REG_HASH_STATE + at, high = low + (uint32_t)OCTA_BYTES;
        octa_core_write(core, OCTA_REG_SCALAR + at, octa_core_read(core, low));
        octa_core_write(core, OCTA_REG_POINT + at, octa_core_read(core, high));
    }
}

static octa_status end(octa_device *device, const octa_sha512_progress *state, const void *piece,
                       size_t size, uint8_t *output, octa_hash_use use)
{
    const bool can_end =
        octa_is_digest(use) || octa_is_among(OCTA_COMMAND_CODE_REDUCE, device->commands);
    if (!can_end || !is_in_reach(state->size, size)) {
        return OCTA_LEFT_TO_CPU;
    }
    uint32_t idle = 0;
    octa_status status = hold(device, octa_may_wait(use), &idle);
    if (status != OCTA_OK) {
        return status;
    }
    const octa_config *core = &device->config;
    status = hash(core, idle, state, piece, size, 0);
    if (status == OCTA_OK && resumes(state)) { /* a nonce without its chain would be public */
        status = check_count(core, state->size + size);
    }
    if (status == OCTA_OK && octa_is_digest(use)) {
        status = fetch(core, OCTA_REG_HASH_STATE, output, OCTA_SHA512_SIZE);
    } else if (status == OCTA_OK) {
        move_digest_to_operands(core);
        /* If this command is lost, the result is the hash's, which is zero. */
        status = compute(core, ENDED(OK), OCTA_COMMAND_CODE_REDUCE, output);
    }
    if (status == OCTA_OK && use == OCTA_PUBLIC_SCALAR) {
        octa_hold_end_unwiped(device);
        return OCTA_OK;
    }
    return octa_hold_end(device, status);
}

static octa_status multiply_add(octa_device *device, uint8_t *s, const uint8_t *a, const uint8_t *r)
{
    uint32_t idle = 0;
    const octa_status status = hold(device, false, &idle);
    if (status != OCTA_OK) {
        return status;
    }
    const octa_config *core = &device->config;
    octa_core_write_bytes(core, OCTA_REG_SCALAR, a, OCTA_BYTES);
    octa_core_write_bytes(core, OCTA_REG_SIGNATURE_S, s, OCTA_BYTES);
    octa_core_write_bytes(core, OCTA_REG_SIGNATURE_R, r, OCTA_BYTES);
    return octa_hold_end(device, compute(core, idle, OCTA_COMMAND_CODE_MULTIPLY_ADD, s));
}

const struct octa_core_hash octa_core_hash = {
    trip, octa_absorb_in_slices, end, multiply_add, octa_core_defer};
