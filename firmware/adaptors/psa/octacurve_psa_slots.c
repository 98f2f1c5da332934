/* Opaque keys. A key's context is its slot and its public key, from which a key object is made
 * anew for each call. */
#include "octacurve_psa.h"

#define KEY_SIZE OCTA_PSA_KEY_SIZE
#define CONTEXT_SIZE OCTA_PSA_KEY_CONTEXT_SIZE

typedef struct context {
    uint8_t slot;
    uint8_t public_key[KEY_SIZE];
} context;

typedef union any_key {
    octa_ed25519_key signing;
    octa_x25519_key exchange;
} any_key;

static const uint8_t *public_key_of(const any_key *key, bool signs)
{
    return signs ? key->signing.public_key : key->exchange.bytes;
}

static psa_status_t write_context(uint8_t *key, unsigned slot, const any_key *opened, bool signs)
{
    key[0] = (uint8_t)slot;
    octa_adaptor_copy(key + 1, public_key_of(opened, signs), KEY_SIZE);
    return PSA_SUCCESS;
}

static psa_status_t kind_of(const psa_key_attributes_t *attributes, size_t key_size, bool *signs)
{
    const psa_status_t status = octa_psa_kind(attributes, false, signs);
    return status == PSA_SUCCESS && key_size != CONTEXT_SIZE ? PSA_ERROR_INVALID_ARGUMENT : status;
}

static psa_status_t read_context(const psa_key_attributes_t *attributes, const uint8_t *key,
                                 size_t key_size, any_key *named)
{
    const context *given = (const context *)key;
    bool signs = false;
    const psa_status_t status = kind_of(attributes, key_size, &signs);
    if (status == PSA_SUCCESS && signs) {
        octa_ed25519_name_key(&named->signing, given->slot, given->public_key);
    } else if (status == PSA_SUCCESS) {
        octa_x25519_name_key(&named->exchange, given->slot, given->public_key);
    }
    return status;
}

/* ---- Keys ---- */

static psa_status_t store(const psa_key_attributes_t *attributes, const uint8_t *secret,
                          uint8_t *key, size_t key_size)
{
    bool signs = false;
    const psa_status_t status =
        octa_psa_room(octa_psa_kind(attributes, false, &signs), key_size, CONTEXT_SIZE);
    if (status != PSA_SUCCESS || !PSA_KEY_LIFETIME_IS_VOLATILE(psa_get_key_lifetime(attributes))) {
        return status != PSA_SUCCESS ? status : PSA_ERROR_NOT_SUPPORTED;
    }
    octa_device *device = octa_adaptor_device();
    for (unsigned slot = 0; slot == 0 || slot < octa_key_slots(device); slot++) {
        octa_slot_state state;
        any_key stored;
        octa_status found = octa_inspect_slot(device, &state, slot);
        if (found == OCTA_OK && state.content != OCTA_SLOT_EMPTY) {
            continue;
        }
        if (found == OCTA_OK) {
            found = signs ? octa_ed25519_store_key(device, &stored.signing, slot, secret)
                          : octa_x25519_store_key(device, &stored.exchange, slot, secret);
        }
        if (found != OCTA_BAD_SLOT) { /* it is locked, or another thread came first */
            return found == OCTA_OK ? write_context(key, slot, &stored, signs)
                                    : octa_psa_status(device, found);
        }
    }
    return PSA_ERROR_INSUFFICIENT_STORAGE;
}

psa_status_t octacurve_opaque_import_key(const psa_key_attributes_t *attributes,
                                         const uint8_t *data, size_t data_length, uint8_t *key,
                                         size_t key_size, size_t *key_length, size_t *bits)
{
    const psa_status_t status =
        data_length == KEY_SIZE ? store(attributes, data, key, key_size) : PSA_ERROR_NOT_SUPPORTED;
    if (status == PSA_SUCCESS) {
        *bits = OCTA_PSA_KEY_BITS;
    }
    return octa_psa_deliver(status, key_length, CONTEXT_SIZE);
}

psa_status_t octacurve_opaque_generate_key(const psa_key_attributes_t *attributes, uint8_t *key,
                                           size_t key_size, size_t *key_length)
{
    uint8_t secret[KEY_SIZE];
    psa_status_t status = psa_generate_random(secret, sizeof secret);
    if (status == PSA_SUCCESS) {
        status = store(attributes, secret, key, key_size);
    }
    octa_wipe(secret, sizeof secret);
    return octa_psa_deliver(status, key_length, CONTEXT_SIZE);
}

static void describe(psa_key_attributes_t *attributes, bool signs)
{
    const psa_ecc_family_t family =
        signs ? PSA_ECC_FAMILY_TWISTED_EDWARDS : PSA_ECC_FAMILY_MONTGOMERY;
    const psa_key_usage_t signing = PSA_KEY_USAGE_SIGN_MESSAGE | PSA_KEY_USAGE_VERIFY_MESSAGE;
    psa_set_key_type(attributes, (psa_key_type_t)PSA_KEY_TYPE_ECC_KEY_PAIR(family));
    psa_set_key_bits(attributes, OCTA_PSA_KEY_BITS);
    psa_set_key_usage_flags(attributes, signs ? signing : PSA_KEY_USAGE_DERIVE);
    psa_set_key_algorithm(attributes, signs ? PSA_ALG_PURE_EDDSA : PSA_ALG_ECDH);
}

static psa_status_t open_slot(octa_device *device, any_key *key, unsigned slot, bool signs)
{
    return octa_psa_status(device, signs ? octa_ed25519_open_key(device, &key->signing, slot)
                                         : octa_x25519_open_key(device, &key->exchange, slot));
}

/* Mbed TLS first asks for the attributes alone, with no room and a null `key_length`. */
psa_status_t octacurve_opaque_get_builtin_key(uint64_t slot, psa_key_attributes_t *attributes,
                                              uint8_t *key, size_t key_size, size_t *key_length)
{
    octa_device *device = octa_adaptor_device();
    const unsigned index = slot < UINT8_MAX ? (unsigned)slot : UINT8_MAX;
    octa_slot_state state;
    psa_status_t status = octa_psa_status(device, octa_inspect_slot(device, &state, index));
    const bool signs = state.content == OCTA_SLOT_ED25519;
    if (status == PSA_SUCCESS && state.content == OCTA_SLOT_EMPTY) {
        status = PSA_ERROR_DOES_NOT_EXIST;
    }
    if (status == PSA_SUCCESS) {
        describe(attributes, signs);
    }
    status = octa_psa_room(status, key_size, CONTEXT_SIZE);
    if (status == PSA_SUCCESS) {
        any_key opened;
        status = open_slot(device, &opened, index, signs);
        status = status == PSA_SUCCESS ? write_context(key, index, &opened, signs) : status;
    }
    return key_length != NULL ? octa_psa_deliver(status, key_length, CONTEXT_SIZE) : status;
}

/* It fails unless the slot still has the key. */
psa_status_t octacurve_opaque_export_public_key(const psa_key_attributes_t *attributes,
                                                const uint8_t *key, size_t key_size, uint8_t *data,
                                                size_t data_size, size_t *data_length)
{
    any_key named;
    psa_status_t status =
        octa_psa_room(read_context(attributes, key, key_size, &named), data_size, KEY_SIZE);
    if (status == PSA_SUCCESS) {
        octa_device *device = octa_adaptor_device();
        const bool signs =
            PSA_KEY_TYPE_ECC_GET_FAMILY(psa_get_key_type(attributes)) != PSA_ECC_FAMILY_MONTGOMERY;
        octa_status found = signs ? octa_ed25519_public_key(device, data, &named.signing)
                                  : octa_x25519_public_key(device, data, &named.exchange);
        if (found == OCTA_BAD_SLOT) { /* a dead core seems to have lost every key */
            octa_slot_state state;
            const octa_status health = octa_inspect_slot(device, &state, key[0]);
            found = health == OCTA_OK ? found : health;
        }
        status = octa_psa_status(device, found);
    }
    return octa_psa_deliver(status, data_length, KEY_SIZE);
}

/* A slot that has lost the key may have another by now, which stays. */
psa_status_t octacurve_opaque_destroy_key(const psa_key_attributes_t *attributes,
                                          const uint8_t *key, size_t key_size)
{
    any_key there;
    bool signs = false;
    psa_status_t status = kind_of(attributes, key_size, &signs);
    octa_device *device = octa_adaptor_device();
    if (status == PSA_SUCCESS) { /* the core's word counts: the device may have been set up again */
        status = open_slot(device, &there, key[0], signs);
    }
    if (status != PSA_SUCCESS ||
        !octa_adaptor_equal(public_key_of(&there, signs), key + 1, KEY_SIZE)) {
        return status == PSA_ERROR_DOES_NOT_EXIST ? PSA_SUCCESS : status;
    }
    const octa_status erased = octa_erase_slot(device, key[0]);
    return erased == OCTA_BAD_SLOT ? PSA_ERROR_NOT_PERMITTED : octa_psa_status(device, erased);
}

/* ---- Their use ---- */

psa_status_t octacurve_opaque_key_agreement(const psa_key_attributes_t *attributes,
                                            const uint8_t *key, size_t key_size,
                                            psa_algorithm_t alg, const uint8_t *peer,
                                            size_t peer_length, uint8_t *secret,
                                            size_t secret_size, size_t *secret_length)
{
    any_key named;
    const psa_status_t status = read_context(attributes, key, key_size, &named);
    return status == PSA_SUCCESS ? octa_psa_agree(attributes, alg, &named.exchange, NULL, peer,
                                                  peer_length, secret, secret_size, secret_length)
                                 : octa_psa_deliver(status, secret_length, 0);
}

static psa_status_t sign(const psa_key_attributes_t *attributes, const uint8_t *key,
                         size_t key_size, psa_algorithm_t alg, bool is_hash, const uint8_t *input,
                         size_t input_length, uint8_t *signature, size_t signature_size,
                         size_t *signature_length)
{
    octa_signature_options options;
    any_key named;
    psa_status_t status = octa_psa_options(attributes, alg, is_hash, &options);
    if (status == PSA_SUCCESS) {
        status = read_context(attributes, key, key_size, &named);
    }
    status = octa_psa_room(status, signature_size, OCTA_ED25519_SIGNATURE_SIZE);
    if (status == PSA_SUCCESS) {
        octa_device *device = octa_adaptor_device();
        status = octa_psa_status(device, octa_ed25519_sign(device, signature, &named.signing, input,
                                                           input_length, &options));
    }
    return octa_psa_deliver(status, signature_length, OCTA_ED25519_SIGNATURE_SIZE);
}

static psa_status_t verify(const psa_key_attributes_t *attributes, const uint8_t *key,
                           size_t key_size, psa_algorithm_t alg, bool is_hash, const uint8_t *input,
                           size_t input_length, const uint8_t *signature, size_t signature_length)
{
    octa_signature_options options;
    bool signs = false;
    psa_status_t status = octa_psa_options(attributes, alg, is_hash, &options);
    if (status == PSA_SUCCESS) {
        status = kind_of(attributes, key_size, &signs);
    }
    return status == PSA_SUCCESS
               ? octa_psa_verify(((const context *)key)->public_key, input, input_length, signature,
                                 signature_length, &options)
               : status;
}

psa_status_t octacurve_opaque_sign_message(const psa_key_attributes_t *attributes,
                                           const uint8_t *key, size_t key_size,
                                           psa_algorithm_t alg, const uint8_t *input,
                                           size_t input_length, uint8_t *signature,
                                           size_t signature_size, size_t *signature_length)
{
    return sign(attributes, key, key_size, alg, false, input, input_length, signature,
                signature_size, signature_length);
}

psa_status_t octacurve_opaque_sign_hash(const psa_key_attributes_t *attributes, const uint8_t *key,
                                        size_t key_size, psa_algorithm_t alg, const uint8_t *input,
                                        size_t input_length, uint8_t *signature,
                                        size_t signature_size, size_t *signature_length)
{
    return sign(attributes, key, key_size, alg, true, input, input_length, signature,
                signature_size, signature_length);
}

psa_status_t octacurve_opaque_verify_message(const psa_key_attributes_t *attributes,
                                             const uint8_t *key, size_t key_size,
                                             psa_algorithm_t alg, const uint8_t *input,
                                             size_t input_length, const uint8_t *signature,
                                             size_t signature_length)
{
    return verify(attributes, key, key_size, alg, false, input, input_length, signature,
                  signature_length);
}

psa_status_t octacurve_opaque_verify_hash(const psa_key_attributes_t *attributes,
                                          const uint8_t *key, size_t key_size, psa_algorithm_t alg,
                                          const uint8_t *input, size_t input_length,
                                          const uint8_t *signature, size_t signature_length)
{
    return verify(attributes, key, key_size, alg, true, input, input_length, signature,
                  signature_length);
}
