#include "octa_sha512.h"

#include "octacurve_sha512_constants.h"
#include "octa_secret.h"
#include "octa_words.h"

#define BLOCK OCTA_SHA512_BLOCK_SIZE
#define LENGTH_AT (BLOCK - 16U) /* where the last block holds the message's length in bits */

static const uint64_t INITIAL_CHAIN[8] = OCTA_SHA512_INITIAL_CHAIN;

static uint32_t swap_bytes(uint32_t word)
{
    return word << 24 | (word & 0xFF00U) << 8 | (word >> 8 & 0xFF00U) | word >> 24;
}

static void store_big_endian(uint8_t bytes[8], uint64_t value)
{
    octa_store_word(bytes, swap_bytes((uint32_t)(value >> 32)));
    octa_store_word(bytes + 4, swap_bytes((uint32_t)value));
}

OCTA_NOINLINE void octa_sha512_begin(void *state)
{
    octa_sha512_progress *hash = state;
    memcpy(hash->chain, INITIAL_CHAIN, sizeof hash->chain);
    hash->size = 0;
}

void octa_sha512_absorb(void *state, const void *piece, size_t size)
{
    octa_sha512_progress *hash = state;
    const uint8_t *bytes = piece;
    while (size > 0) {
        const size_t room = BLOCK - octa_sha512_buffered(hash);
        const size_t taken = size < room ? size : room;
        const uint8_t *block = bytes;
        if (taken < BLOCK) {
            memcpy(hash->block + octa_sha512_buffered(hash), bytes, taken);
            block = hash->block;
        }
        if (taken == room) {
            octa_sha512_compress(hash->chain, block);
        }
        hash->size += taken;
        bytes += taken;
        size -= taken;
    }
}

void octa_sha512_end(void *state, uint8_t *digest, size_t size)
{
    octa_sha512_progress *hash = state;
    const size_t used = octa_sha512_buffered(hash);
    octa_wipe(hash->block + used, BLOCK - used);
    hash->block[used] = 0x80;
    if (used >= LENGTH_AT) {
        octa_sha512_compress(hash->chain, hash->block);
        octa_wipe(hash->block, BLOCK);
    }
    store_big_endian(hash->block + LENGTH_AT + 8, hash->size << 3); /* under 2^61 bytes */
    octa_sha512_compress(hash->chain, hash->block);
    for (size_t i = 0; i < size / 8; i++) {
        store_big_endian(digest + 8 * i, hash->chain[i]);
    }
}
