#include "octa_core_chain.h"

#define LANES ((uint32_t)(OCTA_SHA512_SIZE / sizeof(uint64_t)))

/* `hash_state` is a byte string, in which each lane is big-endian. */
static inline uint32_t swap_bytes(uint32_t word)
{
    word = (word & 0x00FF00FFU) << 8 | (word >> 8 & 0x00FF00FFU);
    return word << 16 | word >> 16;
}

OCTA_NOINLINE void octa_core_restore_chain(const octa_config *core,
                                           const octa_sha512_progress *state)
{
    for (uint32_t i = 0; i < LANES; i++) {
        const uint32_t at = OCTA_REG_HASH_STATE + 8 * i;
        octa_core_write(core, at, swap_bytes((uint32_t)(state->chain[i] >> 32)));
        octa_core_write(core, at + 4, swap_bytes((uint32_t)state->chain[i]));
    }
    octa_core_write(core, OCTA_REG_HASH_BLOCKS, (uint32_t)(state->size / OCTA_SHA512_BLOCK_SIZE));
}

OCTA_NOINLINE octa_status octa_core_save_chain(const octa_config *core, octa_sha512_progress *state)
{
    for (uint32_t i = 0; i < LANES; i++) {
        const uint32_t at = OCTA_REG_HASH_STATE + 8 * i;
        state->chain[i] = (uint64_t)swap_bytes(octa_core_read(core, at)) << 32;
        state->chain[i] |= swap_bytes(octa_core_read(core, at + 4));
    }
    return check_count(core, state->size);
}
