/* What the calls that manage key slots share with the jobs that use them. */
#ifndef OCTA_CORE_SLOTS_H
#define OCTA_CORE_SLOTS_H

#include "octa_core.h"
#include "octa_key.h"

extern const struct octa_slots octa_core_slots;

/* ---- slot_control.c ---- */

/* Holds the core, and from then on the device's jobs may use slots. */
octa_status octa_slot_hold(octa_device *device, bool valid, unsigned slot, uint32_t *idle);

/* Runs a load, or without a `secret` the erasure, on a core that was `idle`. `options` are
 * the slot and any other fields of `key_options`. */
octa_status octa_slot_replace(const octa_config *core, uint32_t idle, uint32_t options,
                              uint32_t command, const uint8_t *secret);

/* What the core keeps of a public key that begins with `word`. Zero is an empty slot's name. */
static inline uint32_t name_for_core(uint32_t word)
{
    return word | 1U;
}

static inline uint32_t read_name(const octa_config *core, unsigned slot)
{
    return octa_core_read(core, OCTA_REG_KEY_NAME + 4 * slot);
}

static inline bool is_full(const octa_config *core, unsigned slot)
{
    const uint32_t slots = octa_core_read(core, OCTA_REG_KEY_STATUS);
    return (FIELD(slots, KEY_STATUS_EXCHANGES) | FIELD(slots, KEY_STATUS_SIGNS)) >> slot & 1U;
}

#endif
