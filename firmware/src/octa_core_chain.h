/* Moves a hash between its caller's struct and an idle core. */
#ifndef OCTA_CORE_CHAIN_H
#define OCTA_CORE_CHAIN_H

#include "octa_core.h"
#include "octa_sha512.h"

/* The count of blocks shows up a write that was lost, and a reset that took the chain. */
static inline octa_status check_count(const octa_config *core, uint64_t size)
{
    const uint32_t blocks = read_now(core, OCTA_REG_HASH_BLOCKS);
    return blocks == size / OCTA_SHA512_BLOCK_SIZE ? OCTA_OK : OCTA_FAULT;
}

/* `hash_state` is a byte string, in which each lane is big-endian. */
static inline uint32_t swap_bytes(uint32_t word)
{
    return word << 24 | (word & 0xFF00U) << 8 | (word >> 8 & 0xFF00U) | word >> 24;
}

#define LANES ((uint32_t)(OCTA_SHA512_SIZE / sizeof(uint64_t)))

static inline void restore_chain(const octa_config *core, const octa_sha512_progress *state)
{
    for (uint32_t i = 0; i < LANES; i++) {
        const uint32_t at = OCTA_REG_HASH_STATE + 8 * i;
        octa_core_write(core, at, swap_bytes((uint32_t)(state->chain[i] >> 32)));
        octa_core_write(core, at + 4, swap_bytes((uint32_t)state->chain[i]));
    }
    octa_core_write(core, OCTA_REG_HASH_BLOCKS, (uint32_t)(state->size / OCTA_SHA512_BLOCK_SIZE));
}

/* `state` has its new size already. */
static inline octa_status save_chain(const octa_config *core, octa_sha512_progress *state)
{
    for (uint32_t i = 0; i < LANES; i++) {
        const uint32_t at = OCTA_REG_HASH_STATE + 8 * i;
        const uint32_t high = read_now(core, at), low = read_now(core, at + 4);
        state->chain[i] = (uint64_t)swap_bytes(high) << 32 | swap_bytes(low);
    }
    return check_count(core, state->size);
}

#endif
