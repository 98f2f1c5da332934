/* The calls that set up a device on a core, and ask about it. */
#include "octa_core.h"
#include "octa_core_hash.h"

static bool is_valid(const octa_config *core)
{
    if (core->lock != NULL ? core->unlock == NULL : core->unlock != NULL) {
        return false;
    }
    if (core->read_word != NULL) {
        return core->write_word != NULL;
    }
    return core->write_word == NULL && core->base != 0 && core->base % sizeof(uint32_t) == 0;
}

/* Writes nothing until it knows that the address is a core's. */
static octa_status probe(octa_device *device)
{
    static const uint32_t COMMANDS[] = OCTA_COMMANDS_BY_SUBSET;
    const octa_config *core = &device->config;
    if (octa_core_read(core, OCTA_REG_ID) != OCTA_IDENTITY) {
        return OCTA_NO_CORE;
    }
    const uint32_t oldest = (uint32_t)OCTA_MAP_MAJOR << OCTA_VERSION_MAJOR_SHIFT | OCTA_MAP_MINOR;
    const uint32_t version = octa_core_read(core, OCTA_REG_VERSION);
    if (version < oldest || version > (oldest | OCTA_VERSION_MINOR_MASK)) {
        return OCTA_UNSUPPORTED;
    }
    const uint32_t capabilities = octa_core_read(core, OCTA_REG_CAPABILITIES);
    device->curve = FIELD(capabilities, CAPABILITIES_CURVE);
    if (device->curve < OCTA_CURVE_25519 || device->curve > OCTA_CURVE_MOTE255) {
        return OCTA_UNSUPPORTED;
    }
    device->commands = COMMANDS[FIELD(capabilities, CAPABILITIES_COMMANDS)];
    if (OCTA_HASH_OPTION && capabilities & OCTA_CAPABILITIES_HASH_MASK) {
        const uint32_t slots = FIELD(capabilities, CAPABILITIES_KEY_SLOTS);
        const uint32_t named = sizeof device->slot_names / sizeof *device->slot_names;
        device->key_slots = slots < named ? slots : named;
        device->core_hash = &octa_core_hash;
    }
    octa_core_write(core, OCTA_REG_EV_ENABLE, 0); /* an earlier owner may have left it on */
    return octa_core_wipe(core);
}

octa_status octa_init_accelerator(octa_device *device, const octa_config *config)
{
    if (device == NULL || config == NULL || !is_valid(config)) {
        return octa_fail(OCTA_BAD_ARGUMENT, device, sizeof *device);
    }
    /* Another thread may be using the device, so it changes only under the lock. */
    octa_device fresh;
    const octa_config *core = &fresh.config;
    octa_wipe(&fresh, sizeof fresh);
    memcpy(&fresh.config, config, sizeof *config);
    fresh.backend = &octa_core_backend;
    call_hook(core, core->lock);
    const octa_status status = probe(&fresh);
    fresh.status = status;
    memcpy(device, &fresh, sizeof fresh);
    call_hook(core, core->unlock);
    return status;
}

octa_curve octa_core_curve(const octa_device *device)
{
    return octa_check(device, true) == OCTA_OK ? (octa_curve)device->curve : OCTA_NO_CURVE;
}

bool octa_is_accelerated(const octa_device *device)
{
    return octa_core_curve(device) != OCTA_NO_CURVE;
}

octa_status octa_acknowledge_interrupt(octa_device *device)
{
    if (octa_is_accelerated(device)) {
        octa_core_write(&device->config, OCTA_REG_EV_PENDING, OCTA_EV_PENDING_DONE_MASK);
        /* A write may be posted, and the handler would then be entered again. */
        (void)octa_core_read(&device->config, OCTA_REG_EV_PENDING);
    }
    return octa_check(device, true);
}
