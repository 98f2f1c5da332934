/* The driver's entry points, called as Mbed TLS's dispatch calls them. Mbed TLS's own software
 * checks the exchanges and the hashes, and libsodium the signatures. */
#include <sodium.h>

#include "octacurve_psa.h"
#include "rig.h"

#define PAIR(family) PSA_KEY_TYPE_ECC_KEY_PAIR(PSA_ECC_FAMILY_##family)
#define PUBLIC(family) PSA_KEY_TYPE_ECC_PUBLIC_KEY(PSA_ECC_FAMILY_##family)
#define CALL(name, ...)                                                                            \
    (is_opaque ? octacurve_opaque_##name : octacurve_transparent_##name)(&attributes, __VA_ARGS__)
#define KEY key, key_size
#define OUT ours, sizeof ours, &size

static bool is_opaque;
static psa_key_attributes_t attributes;
static uint8_t key[40], ours[64], theirs[64], public_key[32], secret_key[64];
static const uint8_t *seed = pattern + 5, *peer = pattern + 50;
static size_t key_size, size, bits;

static psa_status_t import(psa_key_type_t type, const uint8_t *data, size_t length)
{
    const psa_key_location_t location = is_opaque ? OCTA_PSA_LOCATION : 0;
    attributes = psa_key_attributes_init();
    psa_set_key_type(&attributes, type);
    psa_set_key_lifetime(&attributes, PSA_KEY_LIFETIME_FROM_PERSISTENCE_AND_LOCATION(
                                          PSA_KEY_PERSISTENCE_VOLATILE, location));
    const psa_status_t status = CALL(import_key, data, length, key, sizeof key, &key_size, &bits);
    psa_set_key_bits(&attributes, status == PSA_SUCCESS ? bits : 0);
    return status;
}

static void exchange(void)
{
    psa_key_id_t own;
    psa_key_attributes_t plain = psa_key_attributes_init();
    psa_set_key_type(&plain, PAIR(MONTGOMERY));
    psa_set_key_usage_flags(&plain, PSA_KEY_USAGE_DERIVE | PSA_KEY_USAGE_EXPORT);
    psa_set_key_algorithm(&plain, PSA_ALG_ECDH);
    CHECK(psa_import_key(&plain, seed, 32, &own) == 0 &&
          psa_export_key(own, theirs, 64, &size) == 0);
    CHECK(import(PAIR(MONTGOMERY), seed, 32) == 0 && bits == 255);
    CHECK((memcmp(key, theirs, 32) == 0) == !is_opaque);

    ON_CORE(!is_opaque, CALL(export_public_key, KEY, OUT));
    CHECK(size == 32 && psa_export_public_key(own, theirs, 64, &size) == 0);
    SAME(ours, theirs, 32);
    ON_CORE(1, CALL(key_agreement, KEY, PSA_ALG_ECDH, peer, 32, OUT));
    CHECK(size == 32 && psa_raw_key_agreement(PSA_ALG_ECDH, own, peer, 32, theirs, 64, &size) == 0);
    SAME(ours, theirs, 32);
    CHECK(CALL(key_agreement, KEY, PSA_ALG_ECDH, (uint8_t[32]){0}, 32, OUT) ==
          PSA_ERROR_INVALID_ARGUMENT);
    CHECK(CALL(key_agreement, KEY, PSA_ALG_ECDH, peer, 32, ours, 31, &size) ==
          PSA_ERROR_BUFFER_TOO_SMALL);
    CHECK(CALL(key_agreement, KEY, PSA_ALG_FFDH, peer, 32, OUT) == PSA_ERROR_NOT_SUPPORTED);
    CHECK(CALL(sign_message, KEY, PSA_ALG_PURE_EDDSA, peer, 1, OUT) == PSA_ERROR_NOT_SUPPORTED);
    CHECK(CALL(generate_key, key, sizeof key, &key_size) == 0);
    CHECK(CALL(export_public_key, KEY, OUT) == 0 && !sodium_is_zero(ours, 32));
}

static void signatures(void)
{
    uint8_t digest[64];
    crypto_sign_state parts;
    CHECK(import(PAIR(TWISTED_EDWARDS), seed, 32) == 0 && CALL(export_public_key, KEY, OUT) == 0);
    SAME(ours, public_key, 32);
    ON_CORE(1, CALL(sign_message, KEY, PSA_ALG_PURE_EDDSA, pattern, 300, OUT));
    crypto_sign_detached(theirs, NULL, pattern, 300, secret_key);
    SAME(ours, theirs, 64);
    ON_CORE(1, CALL(verify_message, KEY, PSA_ALG_PURE_EDDSA, pattern, 300, ours, size));
    CHECK(CALL(verify_message, KEY, PSA_ALG_PURE_EDDSA, pattern, 299, ours, 64) ==
          PSA_ERROR_INVALID_SIGNATURE);
    CHECK(CALL(sign_hash, KEY, PSA_ALG_PURE_EDDSA, pattern, 64, OUT) == PSA_ERROR_NOT_SUPPORTED);

    crypto_hash_sha512(digest, pattern, 300);
    crypto_sign_init(&parts);
    crypto_sign_update(&parts, pattern, 300);
    crypto_sign_final_create(&parts, theirs, NULL, secret_key);
    ON_CORE(1, CALL(sign_hash, KEY, PSA_ALG_ED25519PH, digest, 64, OUT));
    SAME(ours, theirs, 64);
    ON_CORE(1, CALL(verify_message, KEY, PSA_ALG_ED25519PH, pattern, 300, ours, 64));
    ON_CORE(1, CALL(verify_hash, KEY, PSA_ALG_ED25519PH, digest, 64, ours, 64));

    CHECK(import(PAIR(SECP_R1), seed, 32) == PSA_ERROR_NOT_SUPPORTED);
    CHECK(import(PAIR(MONTGOMERY), seed, 56) == PSA_ERROR_NOT_SUPPORTED);
    CHECK(import(PUBLIC(TWISTED_EDWARDS), (uint8_t[32]){1}, 32) ==
          (is_opaque ? PSA_ERROR_NOT_SUPPORTED : PSA_ERROR_INVALID_ARGUMENT));
}

/* Slot 1 came from the side port, with `seed`. */
static void slots(void)
{
    octa_device *device = octa_adaptor_device();
    CHECK(octacurve_opaque_get_builtin_key(0, &attributes, key, 40, &size) ==
          PSA_ERROR_DOES_NOT_EXIST);
    CHECK(octacurve_opaque_get_builtin_key(1, &attributes, NULL, 0, NULL) ==
          PSA_ERROR_BUFFER_TOO_SMALL);
    CHECK(psa_get_key_type(&attributes) == PAIR(TWISTED_EDWARDS));
    CHECK(octacurve_opaque_get_builtin_key(1, &attributes, key, 40, &key_size) == 0);
    CHECK(CALL(sign_message, KEY, PSA_ALG_PURE_EDDSA, pattern, 9, OUT) == 0);
    CHECK(crypto_sign_verify_detached(ours, pattern, 9, public_key) == 0);
    CHECK(octa_pin_slot(device, 1) == OCTA_OK && octa_seal_slot(device, 2) == OCTA_OK);
    CHECK(octacurve_opaque_destroy_key(&attributes, KEY) == PSA_ERROR_NOT_PERMITTED);

    CHECK(import(PAIR(MONTGOMERY), peer, 32) == 0 && import(PAIR(MONTGOMERY), seed, 32) == 0);
    CHECK(octacurve_opaque_generate_key(&attributes, ours, 40, &size) ==
          PSA_ERROR_INSUFFICIENT_STORAGE);
    CHECK(octacurve_opaque_destroy_key(&attributes, KEY) == 0);
    CHECK(octacurve_opaque_generate_key(&attributes, theirs, 40, &size) == 0);
    CHECK(CALL(key_agreement, KEY, PSA_ALG_ECDH, peer, 32, OUT) == PSA_ERROR_DOES_NOT_EXIST);
    CHECK(octacurve_opaque_destroy_key(&attributes, KEY) == 0);
    CHECK(CALL(export_public_key, theirs, key_size, OUT) == 0);

    const octa_config config = device->config;
    octa_slot_state state;
    CHECK(octa_init_accelerator(device, &config) == OCTA_OK);
    CHECK(octacurve_opaque_destroy_key(&attributes, theirs, key_size) == 0);
    CHECK(octa_inspect_slot(device, &state, theirs[0]) == 0 && state.content == OCTA_SLOT_EMPTY);
}

static void digests(psa_algorithm_t alg)
{
    octacurve_transparent_hash_operation_t first = {0}, second = {0};
    CHECK(psa_hash_compute(alg, pattern, 3000, theirs, 64, &bits) == 0);
    CHECK(octacurve_transparent_hash_compute(alg, pattern, 3000, OUT) == 0 && size == bits);
    SAME(ours, theirs, size);
    CHECK(octacurve_transparent_hash_setup(&first, alg) == 0);
    for (size_t at = 0; at < 2800; at += 200) {
        CHECK(octacurve_transparent_hash_update(&first, pattern + at, 200) == 0);
    }
    CHECK(octacurve_transparent_hash_clone(&first, &second) == 0);
    CHECK(octacurve_transparent_hash_abort(&first) == 0);
    CHECK(octacurve_transparent_hash_update(&second, pattern + 2800, 200) == 0);
    CHECK(octacurve_transparent_hash_finish(&second, OUT) == 0 && size == bits && hashes > 0);
    SAME(ours, theirs, size);
    CHECK(octacurve_transparent_hash_setup(&first, PSA_ALG_SHA_256) == PSA_ERROR_NOT_SUPPORTED);
}

/* The core has no hash option, and only verifies. */
static void lacks(void)
{
    CHECK(octacurve_transparent_hash_compute(PSA_ALG_SHA_512, seed, 1, OUT) ==
          PSA_ERROR_NOT_SUPPORTED);
    CHECK(import(PAIR(MONTGOMERY), seed, 32) == 0);
    CHECK(CALL(key_agreement, KEY, PSA_ALG_ECDH, peer, 32, OUT) == PSA_ERROR_NOT_SUPPORTED);
    crypto_sign_detached(theirs, NULL, pattern, 300, secret_key);
    CHECK(import(PUBLIC(TWISTED_EDWARDS), public_key, 32) == 0);
    ON_CORE(1, CALL(verify_message, KEY, PSA_ALG_PURE_EDDSA, pattern, 300, theirs, 64));
    is_opaque = true;
    CHECK(import(PAIR(MONTGOMERY), seed, 32) == PSA_ERROR_NOT_SUPPORTED);
}

static void failures(const char *ailment)
{
    crypto_sign_detached(theirs, NULL, pattern, 9, secret_key);
    CHECK(import(PAIR(TWISTED_EDWARDS), seed, 32) == 0);
    const psa_status_t error =
        (psa_status_t[]){PSA_ERROR_COMMUNICATION_FAILURE, PSA_ERROR_BAD_STATE,
                         PSA_ERROR_HARDWARE_FAILURE, PSA_ERROR_HARDWARE_FAILURE}[afflict(ailment)];
    CHECK(CALL(sign_message, KEY, PSA_ALG_PURE_EDDSA, pattern, 9, OUT) == error && size == 0);
    CHECK(CALL(verify_message, KEY, PSA_ALG_PURE_EDDSA, pattern, 9, theirs, 64) == error);
    CHECK(import(PAIR(MONTGOMERY), seed, 32) == (is_opaque ? error : 0));
    CHECK(is_opaque || CALL(key_agreement, KEY, PSA_ALG_ECDH, peer, 32, OUT) == error);
}

void run_case(const char *name)
{
    CHECK(psa_crypto_init() == 0 && crypto_sign_seed_keypair(public_key, secret_key, seed) == 0);
    is_opaque = strncmp(name, "opaque ", 7) == 0;
    name += is_opaque ? 7 : 0;
    if (strcmp(name, "keys") == 0) {
        exchange();
        signatures();
    } else if (strcmp(name, "slots") == 0) {
        slots();
    } else if (strcmp(name, "sha") == 0) {
        digests(PSA_ALG_SHA_384);
        digests(PSA_ALG_SHA_512);
    } else if (strcmp(name, "lacks") == 0) {
        lacks();
    } else {
        failures(name);
    }
}
