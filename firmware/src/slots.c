/* The calls that fill, open, lock and erase key slots. */
#include "slots.h"

#include "arguments.h"
#include "job.h"
#include "visit.h"

#define SIZE OCTA_BYTES /* of either kind of key, and of its public key */

unsigned octa_key_slots(const octa_device *device)
{
    return octa_check(device, true) == OCTA_OK ? device->key_slots : 0;
}

static octa_status check_slot(const octa_device *device, bool valid, unsigned slot)
{
    const octa_status status = octa_check(device, valid);
    if (status != OCTA_OK || slot < device->key_slots) {
        return status;
    }
    return device->key_slots == 0 ? OCTA_UNSUPPORTED : OCTA_BAD_SLOT;
}

/* Begins a visit, and from then on the device's jobs may use slots. */
static octa_status visit(octa_device *device, bool valid, unsigned slot, uint32_t *idle)
{
    octa_status status = check_slot(device, valid, slot);
    if (status == OCTA_OK) {
        status = octa_visit_begin(device, true, idle);
    }
    if (status == OCTA_OK && device->slots == NULL) {
        device->slots = &octa_slot_commands;
    }
    return status;
}

/* Runs a load, or without a `secret` the erasure. */
static octa_status replace(octa_device *device, bool valid, unsigned slot, uint32_t command,
                           const uint8_t *secret)
{
    uint32_t idle = 0;
    octa_status status = visit(device, valid, slot, &idle);
    if (status != OCTA_OK) {
        return status;
    }
    const octa_config *core = &device->config;
    octa_core_write(core, OCTA_REG_KEY_OPTIONS, slot);
    if (secret != NULL) {
        octa_core_write_operand(core, OCTA_REG_KEY, secret, SIZE);
    }
    status = octa_core_conclude(core, issue(core, idle, command));
    if (status != OCTA_BAD_SLOT) { /* after any other failure, the slot may have changed too */
        octa_wipe(device->slot_names[slot], sizeof device->slot_names[slot]);
    }
    return octa_visit_end(device, status);
}

octa_status octa_erase_slot(octa_device *device, unsigned slot)
{
    return replace(device, true, slot, OCTA_COMMAND_CODE_ERASE_KEY, NULL);
}

octa_status octa_lock_slot(octa_device *device, unsigned slot)
{
    uint32_t idle = 0;
    const octa_status status = visit(device, true, slot, &idle);
    if (status != OCTA_OK) {
        return status;
    }
    const octa_config *core = &device->config;
    octa_core_write(core, OCTA_REG_KEY_LOCK, 1U << slot << OCTA_KEY_LOCK_LOCK_SHIFT);
    const uint32_t locked = FIELD(octa_core_read(core, OCTA_REG_KEY_STATUS), KEY_STATUS_LOCKED);
    return octa_visit_end(device, locked >> slot & 1U ? OCTA_OK : OCTA_FAULT);
}

/* Has the core compute the slot's public key with `command`. */
static octa_status derive_public_key(octa_device *device, uint8_t *public_key, unsigned slot,
                                     uint32_t command)
{
    uint32_t idle = 0;
    octa_status status = visit(device, public_key != NULL, slot, &idle);
    if (status != OCTA_OK) {
        return status;
    }
    status = octa_visit_end(device, OCTA_OK);
    OCTA_JOB_FOR(SIZE) job;
    if (status == OCTA_OK) {
        status = octa_task_open(device, &job.task, true, public_key, SIZE, &octa_scheme_25519);
    }
    if (status != OCTA_OK) {
        return status;
    }
    const uint8_t base_point[SIZE] = {octa_scheme_25519.base_u};
    const octa_request request = {command, base_point, base_point, NULL, NULL};
    job.task.slot = (uint8_t)(slot | OCTA_OPENING);
    return octa_task_await(&job.task, octa_task_start(&job.task, &request));
}

octa_status octa_x25519_open_key(octa_device *device, octa_x25519_key *key, unsigned slot)
{
    octa_wipe(key, sizeof *key);
    const octa_status status =
        derive_public_key(device, key ? key->scalar : NULL, slot, OCTA_COMMAND_CODE_KEY_EXCHANGE);
    if (status == OCTA_OK) {
        key->tag = OCTA_TAG_X25519_SLOT + slot;
    }
    return status;
}

octa_status octa_ed25519_open_key(octa_device *device, octa_ed25519_key *key, unsigned slot)
{
    octa_wipe(key, sizeof *key);
    const octa_status status =
        derive_public_key(device, key ? key->public_key : NULL, slot, OCTA_COMMAND_CODE_KEY_PUBLIC);
    if (status == OCTA_OK) {
        key->tag = OCTA_TAG_ED25519_SLOT + slot;
    }
    return status;
}

/* A store that fails after its load leaves the slot empty, so that it can be tried again. */
static octa_status undo_unless_opened(octa_device *device, unsigned slot, octa_status opened)
{
    if (opened != OCTA_OK) {
        (void)octa_erase_slot(device, slot);
    }
    return opened;
}

octa_status octa_x25519_store_key(octa_device *device, octa_x25519_key *key, unsigned slot,
                                  const uint8_t secret[OCTA_X25519_SIZE])
{
    const octa_status status =
        replace(device, key && secret, slot, OCTA_COMMAND_CODE_LOAD_EXCHANGE_KEY, secret);
    if (status != OCTA_OK) {
        return octa_fail(status, key, sizeof *key);
    }
    return undo_unless_opened(device, slot, octa_x25519_open_key(device, key, slot));
}

octa_status octa_ed25519_store_key(octa_device *device, octa_ed25519_key *key, unsigned slot,
                                   const uint8_t seed[OCTA_ED25519_SEED_SIZE])
{
    const octa_status status =
        replace(device, key && seed, slot, OCTA_COMMAND_CODE_LOAD_SIGNING_KEY, seed);
    if (status != OCTA_OK) {
        return octa_fail(status, key, sizeof *key);
    }
    return undo_unless_opened(device, slot, octa_ed25519_open_key(device, key, slot));
}
