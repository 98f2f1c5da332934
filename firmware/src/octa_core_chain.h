/* Moves a hash between its caller's struct and an idle core. */
#ifndef OCTA_CORE_CHAIN_H
#define OCTA_CORE_CHAIN_H

#include "octa_core.h"
#include "octa_sha512.h"

/* The count of blocks shows up a write that was lost, and a reset that took the chain. */
static inline octa_status check_count(const octa_config *core, uint64_t size)
{
    const uint32_t blocks = octa_core_read(core, OCTA_REG_HASH_BLOCKS);
    return blocks == size / OCTA_SHA512_BLOCK_SIZE ? OCTA_OK : OCTA_FAULT;
}

void octa_core_restore_chain(const octa_config *core, const octa_sha512_progress *state);

/* `state` has its new size already. */
octa_status octa_core_save_chain(const octa_config *core, octa_sha512_progress *state);

#endif
