/* SHA-512 for the library's own use: no argument checks, and the caller wipes the stack. */
#ifndef OCTA_SHA512_H
#define OCTA_SHA512_H

#include "octacurve.h"

#define OCTA_SHA512_BLOCK_SIZE 128U

/* Of a state that is set up, for a digest of `width` bytes. */
static inline uint32_t octa_sha512_tag(size_t width)
{
    return UINT32_C(0x53484100) | (uint32_t)width;
}

/* The bytes that wait in `block`. */
static inline size_t octa_sha512_buffered(const octa_sha512_progress *state)
{
    return (size_t)(state->size % OCTA_SHA512_BLOCK_SIZE);
}

/* `state` is an octa_sha512_progress. */
void octa_sha512_begin(void *state);
void octa_sha512_absorb(void *state, const void *piece, size_t size);

/* `size` is whole lanes. The state is spent, and still holds the digest. */
void octa_sha512_end(void *state, uint8_t *digest, size_t size);

void octa_sha512_compress(uint64_t chain[8], const uint8_t block[OCTA_SHA512_BLOCK_SIZE]);

#endif
