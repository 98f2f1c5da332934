/* The jobs that use a key in a slot.
 *
 * The core can't say which key a slot has. So the device keeps the start of each slot's public
 * key as its name, and a job runs only if its key object has the same.
 */
#include "slots.h"
#include "visit.h"

static bool holds(const octa_device *device, unsigned slot, const uint8_t *public_key)
{
    const uint32_t *name = device->slot_names[slot];
    return name[0] == octa_load_word(public_key) && name[1] == octa_load_word(public_key + 4);
}

static uint32_t signature_options(const octa_signature_options *options)
{
    return (uint32_t)options->context_size << OCTA_KEY_OPTIONS_CONTEXT_SIZE_SHIFT |
           (options->variant == OCTA_CONTEXT ? OCTA_KEY_OPTIONS_CONTEXT_MASK : 0) |
           (options->variant >= OCTA_PREHASH ? OCTA_KEY_OPTIONS_PREHASH_MASK : 0);
}

static bool feed_whole(const octa_config *core, const void *bytes, size_t size)
{
    return octa_core_feed(core, bytes, size) && octa_core_end_message(core, 0);
}

static bool feed_signed(const octa_config *core, const octa_task *task)
{
    const octa_signature_options *options = &task->options;
    return (!options->context_size || feed_whole(core, options->context, options->context_size)) &&
           feed_whole(core, task->message, task->message_size);
}

static octa_status send(octa_task *task, const octa_request *request)
{
    const octa_config *core = &task->device->config;
    const unsigned slot = task->slot & ~OCTA_OPENING;
    const bool signs = task->command == OCTA_COMMAND_CODE_SIGN_BEGIN;
    if (!(task->slot & OCTA_OPENING) && !holds(task->device, slot, request->scalar)) {
        return OCTA_BAD_SLOT;
    }
    uint32_t idle = 0;
    octa_status status = check_idle(core, &idle);
    if (status != OCTA_OK) {
        return status;
    }
    octa_core_write(core, OCTA_REG_KEY_OPTIONS,
                    slot | (signs ? signature_options(&task->options) : 0));
    if (task->command == OCTA_COMMAND_CODE_KEY_EXCHANGE) {
        octa_core_write_operand(core, OCTA_REG_POINT, request->point, OCTA_BYTES);
    }
    if (request->random != NULL) {
        const uint8_t *blind = request->random + OCTA_BYTES;
        octa_core_write_operand(core, OCTA_REG_RANDOM_SCALE, request->random, OCTA_BYTES);
        octa_core_write_operand(core, OCTA_REG_RANDOM_BLIND, blind, OCTA_BYTES);
    }
    if (!issue(core, idle, request->command) || (signs && !feed_signed(core, task))) {
        status = octa_core_conclude(core, false);
        octa_core_wipe(core);
        return status;
    }
    enable_interrupt(core);
    return OCTA_OK;
}

/* Appends S to R. No wipe may come between the halves, since it would take the nonce. */
static octa_status end_signature(const octa_config *core, octa_task *task)
{
    if (core->interrupt) {
        octa_core_write(core, OCTA_REG_EV_ENABLE, 0);
    }
    /* If this command is lost, the queue has no room. */
    octa_core_write(core, OCTA_REG_COMMAND, OCTA_COMMAND_CODE_SIGN_END);
    const octa_status status = octa_core_conclude(core, feed_signed(core, task));
    uint8_t *s = octa_result(task) + OCTA_BYTES;
    return status == OCTA_OK ? octa_core_fetch(core, OCTA_REG_RESULT, s, OCTA_BYTES) : status;
}

static octa_status receive(octa_task *task)
{
    octa_device *device = task->device;
    const octa_config *core = &device->config;
    const bool exchanges = task->command == OCTA_COMMAND_CODE_KEY_EXCHANGE;
    const octa_status status = octa_core_receive(task, exchanges ? OCTA_COMMAND_CODE_EXCHANGE
                                                                 : OCTA_COMMAND_CODE_BASE_MULTIPLY);
    if (status != OCTA_OK) {
        const bool refused =
            status == OCTA_FAULT && octa_core_conclude(core, false) == OCTA_BAD_SLOT;
        return refused ? OCTA_BAD_SLOT : status;
    }
    if (task->slot & OCTA_OPENING) {
        const unsigned slot = task->slot & ~OCTA_OPENING;
        if (!holds(device, slot, octa_result(task))) { /* others may read it without the lock */
            octa_words_load(device->slot_names[slot], octa_result(task), 2);
        }
    }
    return task->command == OCTA_COMMAND_CODE_SIGN_BEGIN ? end_signature(core, task) : OCTA_OK;
}

const struct octa_slots octa_slot_commands = {send, receive, holds};
