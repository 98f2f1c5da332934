/* Monocypher. Its source package has no SHA-512, so Ed25519 is its EdDSA steps around ours. */

#include <monocypher.h>

#include "octa_sha512.h"
#include "subject.h"

static struct {
    uint8_t scalar_and_prefix[64];
    uint8_t public_key[32];
} key;

/* scalar = H(first, second, message) mod L. `second` may be null. */
static void hash_to_scalar(uint8_t scalar[32], const uint8_t first[32], const uint8_t *second,
                           const uint8_t *message, size_t size)
{
    octa_sha512_progress state;
    uint8_t digest[64];
    octa_sha512_begin(&state);
    octa_sha512_absorb(&state, first, 32);
    if (second != NULL) {
        octa_sha512_absorb(&state, second, 32);
    }
    octa_sha512_absorb(&state, message, size);
    octa_sha512_end(&state, digest, OCTA_SHA512_SIZE);
    crypto_eddsa_reduce(scalar, digest);
}

void subject_init(void)
{
}

bool subject_exchange(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32])
{
    crypto_x25519(shared, secret, peer);
    return true;
}

bool subject_load_key(uint8_t public_key[32], const uint8_t seed[32])
{
    octa_sha512_progress state;
    octa_sha512_begin(&state);
    octa_sha512_absorb(&state, seed, 32);
    octa_sha512_end(&state, key.scalar_and_prefix, OCTA_SHA512_SIZE);
    crypto_eddsa_trim_scalar(key.scalar_and_prefix, key.scalar_and_prefix);
    crypto_eddsa_scalarbase(key.public_key, key.scalar_and_prefix);
    __builtin_memcpy(public_key, key.public_key, 32);
    return true;
}

bool subject_sign(uint8_t signature[64], const uint8_t *message, size_t size)
{
    uint8_t nonce[32];
    uint8_t challenge[32];
    hash_to_scalar(nonce, key.scalar_and_prefix + 32, NULL, message, size);
    crypto_eddsa_scalarbase(signature, nonce);
    hash_to_scalar(challenge, signature, key.public_key, message, size);
    crypto_eddsa_mul_add(signature + 32, challenge, key.scalar_and_prefix, nonce);
    return true;
}

bool subject_verify(const uint8_t signature[64], const uint8_t public_key[32],
                    const uint8_t *message, size_t size)
{
    uint8_t challenge[32];
    hash_to_scalar(challenge, signature, public_key, message, size);
    return crypto_eddsa_check_equation(signature, public_key, challenge) == 0;
}
