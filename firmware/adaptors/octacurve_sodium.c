/* Takes the place of five of libsodium's objects: scalarmult_curve25519, and for Ed25519 keypair,
 * sign, open and sign_ed25519. It has every symbol that others need of those, so a static libsodium
 * leaves them out, and a shared one calls these. */
#include "octacurve_adaptor.h"

#ifdef __GNUC__
#pragma GCC visibility push(default) /* or -fvisibility=hidden would leave a shared one its own */
#endif

#include "octacurve_sodium.h"

#define KEY_SIZE 32U

typedef unsigned char byte;
typedef unsigned long long length;

/* libsodium's, if it is there. */
OCTA_WEAK void randombytes_buf(void *bytes, size_t size);

static int result_of(octa_status status)
{
    return status == OCTA_OK ? 0 : -1;
}

/* On a 32-bit CPU, a cast alone would sign or accept a prefix of the message. */
static bool fits(length size)
{
    return (size_t)size == size;
}

static void move(byte *to, const byte *from, size_t size)
{
    const bool is_ahead = (uintptr_t)to - (uintptr_t)from < size;
    for (size_t i = 0; i < size; i++) {
        const size_t at = is_ahead ? size - 1 - i : i;
        to[at] = from[at];
    }
}

/* Zeroes an output, but for the bytes that are also an input. Returns -1. */
static int discard(byte *output, size_t size, const byte *secret, size_t secret_size,
                   const byte *message, size_t message_size)
{
    const octa_buffers buffers = {
        output, size, {{secret, secret_size}, {message, message_size}, {NULL, 0}}};
    return result_of(octa_discard(OCTA_FAULT, &buffers));
}

static void report(length *size, length value)
{
    if (size != NULL) {
        *size = value;
    }
}

/* ---- X25519 ---- */

int crypto_scalarmult_curve25519(byte *shared, const byte *secret, const byte *peer)
{
    return octa_adaptor_x25519(shared, NULL, secret, peer, false);
}

int crypto_scalarmult_curve25519_base(byte *public_key, const byte *secret)
{
    return octa_adaptor_x25519(public_key, NULL, secret, NULL, true);
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): sodium_init calls it */
int _crypto_scalarmult_curve25519_pick_best_implementation(void)
{
    return 0;
}

/* ---- Ed25519 keys ---- */

int crypto_sign_ed25519_seed_keypair(byte *public_key, byte *secret_key, const byte *seed)
{
    octa_device *device = octa_adaptor_device();
    byte pair[crypto_sign_SECRETKEYBYTES]; /* apart, since `seed` may lie in either output */
    const bool is_made = public_key != NULL && secret_key != NULL &&
                         octa_adaptor_public_key(device, pair + KEY_SIZE, seed) == OCTA_OK;
    if (is_made) {
        move(pair, seed, KEY_SIZE);
        move(secret_key, pair, sizeof pair);
        move(public_key, pair + KEY_SIZE, KEY_SIZE);
    } else {
        discard(secret_key, sizeof pair, seed, KEY_SIZE, NULL, 0);
        discard(public_key, KEY_SIZE, seed, KEY_SIZE, NULL, 0);
    }
    octa_wipe(pair, sizeof pair);
    return is_made ? 0 : -1;
}

int crypto_sign_ed25519_keypair(byte *public_key, byte *secret_key)
{
    void (*volatile const draw)(void *bytes, size_t size) = randombytes_buf;
    byte seed[KEY_SIZE];
    if (draw != NULL) {
        draw(seed, sizeof seed);
    }
    const int result = crypto_sign_ed25519_seed_keypair(public_key, secret_key, draw ? seed : NULL);
    octa_wipe(seed, sizeof seed);
    return result;
}

int crypto_sign_ed25519_sk_to_seed(byte *seed, const byte *secret_key)
{
    move(seed, secret_key, KEY_SIZE);
    return 0;
}

int crypto_sign_ed25519_sk_to_pk(byte *public_key, const byte *secret_key)
{
    move(public_key, secret_key + KEY_SIZE, KEY_SIZE);
    return 0;
}

int crypto_sign_ed25519_pk_to_curve25519(byte *converted, const byte *public_key)
{
    return result_of(
        octa_ed25519_to_x25519_public_key(octa_adaptor_device(), converted, public_key));
}

int crypto_sign_ed25519_sk_to_curve25519(byte *converted, const byte *secret_key)
{
    octa_ed25519_key key;
    const octa_status status = octa_ed25519_reload_key(octa_adaptor_device(), &key, secret_key);
    if (status == OCTA_OK) {
        move(converted, key.scalar, KEY_SIZE);
    }
    octa_wipe(&key, sizeof key);
    return status == OCTA_OK ? 0 : discard(converted, KEY_SIZE, secret_key, KEY_SIZE, NULL, 0);
}

/* ---- Signatures ---- */

static int sign(byte *signature, length *signature_size, const byte *message, length size,
                const byte *secret_key, unsigned variant)
{
    const octa_signature_options options = {variant, NULL, 0, NULL};
    octa_device *device = octa_adaptor_device();
    const bool is_made = signature != NULL && secret_key != NULL && fits(size) &&
                         octa_adaptor_sign(device, signature, secret_key, secret_key + KEY_SIZE,
                                           message, (size_t)size, &options) == OCTA_OK;
    report(signature_size, is_made ? crypto_sign_BYTES : 0);
    return is_made ? 0
                   : discard(signature, crypto_sign_BYTES, secret_key, crypto_sign_SECRETKEYBYTES,
                             message, fits(size) ? (size_t)size : 0);
}

int crypto_sign_ed25519_detached(byte *signature, length *signature_size, const byte *message,
                                 length size, const byte *secret_key)
{
    return sign(signature, signature_size, message, size, secret_key, OCTA_PURE);
}

int crypto_sign_ed25519_verify_detached(const byte *signature, const byte *message, length size,
                                        const byte *public_key)
{
    return fits(size) ? result_of(octa_ed25519_verify(octa_adaptor_device(), signature, public_key,
                                                      message, (size_t)size, NULL))
                      : -1;
}

int crypto_sign_ed25519(byte *signed_message, length *signed_size, const byte *message, length size,
                        const byte *secret_key)
{
    byte signature[crypto_sign_BYTES];
    report(signed_size, 0);
    if (size > SIZE_MAX - sizeof signature) {
        return -1;
    }
    if (sign(signature, NULL, message, size, secret_key, OCTA_PURE) != 0) {
        return discard(signed_message, sizeof signature + (size_t)size, secret_key,
                       crypto_sign_SECRETKEYBYTES, message, (size_t)size);
    }
    move(signed_message + sizeof signature, message, (size_t)size);
    move(signed_message, signature, sizeof signature);
    report(signed_size, sizeof signature + size);
    return 0;
}

int crypto_sign_ed25519_open(byte *message, length *size, const byte *signed_message,
                             length signed_size, const byte *public_key)
{
    report(size, 0);
    if (signed_size < crypto_sign_BYTES || !fits(signed_size)) {
        return -1;
    }
    const byte *body = signed_message + crypto_sign_BYTES;
    const size_t body_size = (size_t)signed_size - crypto_sign_BYTES;
    const octa_status status = octa_ed25519_verify(octa_adaptor_device(), signed_message,
                                                   public_key, body, body_size, NULL);
    if (status != OCTA_OK) { /* a forgery is wiped even in place, as libsodium does */
        const size_t kept = status == OCTA_BAD_SIGNATURE ? 0 : (size_t)signed_size;
        return discard(message, body_size, NULL, 0, signed_message, kept);
    }
    if (message != NULL) {
        move(message, body, body_size);
    }
    report(size, body_size);
    return 0;
}

/* ---- Ed25519ph, in parts ---- */

/* It has the 208 bytes of libsodium's. A failure, or the end, closes it. */
typedef struct prehash {
    octa_sha512_progress progress;
    uint64_t is_open;
} prehash;

int crypto_sign_ed25519ph_init(prehash *state)
{
    octa_sha512_begin_as(&state->progress, OCTA_SHA512_SIZE);
    state->is_open = true;
    return 0;
}

int crypto_sign_ed25519ph_update(prehash *state, const byte *piece, length size)
{
    if (state->is_open && fits(size) &&
        octa_sha512_advance(octa_adaptor_device(), &state->progress, piece, (size_t)size) ==
            OCTA_OK) {
        return 0;
    }
    octa_wipe(state, sizeof *state);
    return -1;
}

/* Returns `digest`, or null, which the calls that follow refuse. */
static const byte *conclude(prehash *state, byte digest[OCTA_SHA512_SIZE])
{
    const bool is_made =
        state->is_open && octa_sha512_conclude(octa_adaptor_device(), digest, OCTA_SHA512_SIZE,
                                               &state->progress, NULL, 0) == OCTA_OK;
    state->is_open = false;
    return is_made ? digest : NULL;
}

int crypto_sign_ed25519ph_final_create(prehash *state, byte *signature, length *signature_size,
                                       const byte *secret_key)
{
    byte digest[OCTA_SHA512_SIZE];
    return sign(signature, signature_size, conclude(state, digest), sizeof digest, secret_key,
                OCTA_PREHASH_DIGEST);
}

int crypto_sign_ed25519ph_final_verify(prehash *state, const byte *signature,
                                       const byte *public_key)
{
    const octa_signature_options options = {OCTA_PREHASH_DIGEST, NULL, 0, NULL};
    byte digest[OCTA_SHA512_SIZE];
    return result_of(octa_ed25519_verify(octa_adaptor_device(), signature, public_key,
                                         conclude(state, digest), sizeof digest, &options));
}

/* ---- Sizes ---- */

#define SIZE_CALL(name, size)                                                                      \
    size_t crypto_##name(void)                                                                     \
    {                                                                                              \
        return size;                                                                               \
    }

SIZE_CALL(scalarmult_curve25519_bytes, KEY_SIZE)
SIZE_CALL(scalarmult_curve25519_scalarbytes, KEY_SIZE)
SIZE_CALL(sign_ed25519_bytes, crypto_sign_BYTES)
SIZE_CALL(sign_ed25519_seedbytes, KEY_SIZE)
SIZE_CALL(sign_ed25519_publickeybytes, KEY_SIZE)
SIZE_CALL(sign_ed25519_secretkeybytes, crypto_sign_SECRETKEYBYTES)
SIZE_CALL(sign_ed25519_messagebytes_max, SIZE_MAX - crypto_sign_BYTES)
SIZE_CALL(sign_ed25519ph_statebytes, sizeof(prehash))

/* ---- The short names, for a program without libsodium. Its own lead to the same calls. ---- */

OCTA_WEAK int crypto_scalarmult(byte *shared, const byte *secret, const byte *peer)
{
    return crypto_scalarmult_curve25519(shared, secret, peer);
}

OCTA_WEAK int crypto_scalarmult_base(byte *public_key, const byte *secret)
{
    return crypto_scalarmult_curve25519_base(public_key, secret);
}

OCTA_WEAK int crypto_sign_seed_keypair(byte *public_key, byte *secret_key, const byte *seed)
{
    return crypto_sign_ed25519_seed_keypair(public_key, secret_key, seed);
}

OCTA_WEAK int crypto_sign_detached(byte *signature, length *signature_size, const byte *message,
                                   length size, const byte *secret_key)
{
    return crypto_sign_ed25519_detached(signature, signature_size, message, size, secret_key);
}

OCTA_WEAK int crypto_sign_verify_detached(const byte *signature, const byte *message, length size,
                                          const byte *public_key)
{
    return crypto_sign_ed25519_verify_detached(signature, message, size, public_key);
}
