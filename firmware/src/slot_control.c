/* The calls that inspect, lock and erase key slots. */
#include "octa_core_slots.h"

unsigned octa_key_slots(const octa_device *device)
{
    return octa_check(device, true) == OCTA_OK ? (unsigned)device->key_slots : 0;
}

static octa_status check_slot(const octa_device *device, bool valid, unsigned slot)
{
    const octa_status status = octa_check(device, valid);
    if (status != OCTA_OK || slot < device->key_slots) {
        return status;
    }
    return device->key_slots == 0 ? OCTA_UNSUPPORTED : OCTA_BAD_SLOT;
}

octa_status octa_slot_hold(octa_device *device, bool valid, unsigned slot, uint32_t *idle)
{
    octa_status status = check_slot(device, valid, slot);
    if (status == OCTA_OK) {
        status = octa_hold_begin(device, true, idle);
    }
    if (status == OCTA_OK && device->slots == NULL) {
        device->slots = &octa_core_slots;
    }
    return status;
}

octa_status octa_slot_replace(const octa_config *core, uint32_t idle, uint32_t options,
                              uint32_t command, const uint8_t *secret)
{
    const unsigned slot = (unsigned)FIELD(options, KEY_OPTIONS_SLOT);
    octa_core_write(core, OCTA_REG_KEY_OPTIONS, options);
    if (secret != NULL) {
        octa_core_write_bytes(core, OCTA_REG_KEY, secret, OCTA_BYTES);
    }
    const octa_status status = octa_core_conclude(core, issue(core, idle, command));
    return status == OCTA_OK && is_full(core, slot) != (secret != NULL) ? OCTA_FAULT : status;
}

/* A slot's marks: its bits of `key_status`, in the place of slot 0's. */
#define MARK(name) (UINT32_C(1) << OCTA_KEY_STATUS_##name##_SHIFT)
#define FULL (MARK(EXCHANGES) | MARK(SIGNS))

static uint32_t marks_of(const octa_config *core, unsigned slot)
{
    return octa_core_read(core, OCTA_REG_KEY_STATUS) >> slot;
}

octa_status octa_inspect_slot(octa_device *device, octa_slot_state *state, unsigned slot)
{
    uint32_t idle = 0;
    octa_wipe(state, sizeof *state);
    const octa_status status = octa_slot_hold(device, state != NULL, slot, &idle);
    if (status != OCTA_OK) {
        return status;
    }
    const uint32_t marks = marks_of(&device->config, slot);
    octa_hold_drop(device);
    if (marks & FULL) {
        state->content = marks & MARK(SIGNS) ? OCTA_SLOT_ED25519 : OCTA_SLOT_X25519;
    }
    state->locked = marks & MARK(LOCKED);
    state->pinned = marks & MARK(PINNED);
    state->from_port = marks & MARK(FROM_PORT);
    state->guarded = marks & MARK(GUARDED);
    return OCTA_OK;
}

/* What a call does to a slot, and what it needs of its marks: any of some, and none of others. */
typedef struct change {
    uint32_t needs, shuns;
    bool locks, pins, erases;
} change;

static bool suits(const change *wanted, uint32_t marks)
{
    return (wanted->needs == 0 || (marks & wanted->needs) != 0) && (marks & wanted->shuns) == 0;
}

/* The second look catches a lost write, a reset, and a key from the side port. */
static octa_status lock(const octa_config *core, unsigned slot, const change *wanted)
{
    const uint32_t bits =
        1U << OCTA_KEY_LOCK_LOCK_SHIFT | (uint32_t)wanted->pins << OCTA_KEY_LOCK_PIN_SHIFT;
    const uint32_t due = MARK(LOCKED) | (wanted->pins ? MARK(PINNED) : 0);
    octa_core_write(core, OCTA_REG_KEY_LOCK, bits << slot);
    const uint32_t marks = marks_of(core, slot);
    return (marks & due) == due && suits(wanted, marks) ? OCTA_OK : OCTA_FAULT;
}

static octa_status apply(octa_device *device, unsigned slot, const change *wanted)
{
    uint32_t idle = 0;
    octa_status status = octa_slot_hold(device, true, slot, &idle);
    if (status != OCTA_OK) {
        return status;
    }
    const octa_config *core = &device->config;
    status = suits(wanted, marks_of(core, slot)) ? OCTA_OK : OCTA_BAD_SLOT;
    if (status == OCTA_OK && wanted->locks) {
        status = lock(core, slot, wanted);
    }
    if (status == OCTA_OK && wanted->erases) {
        status = octa_slot_replace(core, idle, slot, OCTA_COMMAND_CODE_ERASE_KEY, NULL);
    }
    if (status == OCTA_OK && wanted->erases) {
        octa_wipe(device->slot_names[slot], sizeof device->slot_names[slot]);
    }
    if (status == OCTA_OK && wanted->locks && (marks_of(core, slot) & MARK(LOCKED)) == 0) {
        status = OCTA_FAULT; /* a reset came before the erasure */
    }
    return octa_hold_end(device, status);
}

octa_status octa_erase_slot(octa_device *device, unsigned slot)
{
    static const change ERASE = {.shuns = MARK(PINNED), .erases = true};
    return apply(device, slot, &ERASE);
}

octa_status octa_lock_slot(octa_device *device, unsigned slot)
{
    static const change LOCK = {.needs = FULL, .locks = true};
    return apply(device, slot, &LOCK);
}

octa_status octa_pin_slot(octa_device *device, unsigned slot)
{
    static const change PIN = {.needs = FULL, .locks = true, .pins = true};
    return apply(device, slot, &PIN);
}

octa_status octa_seal_slot(octa_device *device, unsigned slot)
{
    static const change SEAL = {.shuns = FULL | MARK(FROM_PORT), .locks = true};
    return apply(device, slot, &SEAL);
}

octa_status octa_disable_slot(octa_device *device, unsigned slot)
{
    static const change DISABLE = {.shuns = MARK(PINNED), .locks = true, .erases = true};
    return apply(device, slot, &DISABLE);
}
