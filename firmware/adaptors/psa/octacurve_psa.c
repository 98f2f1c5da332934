/* Transparent keys, and what opaque ones share with them. */
#include "octacurve_psa.h"

#define KEY_SIZE OCTA_PSA_KEY_SIZE

psa_status_t octa_psa_status(const octa_device *device, octa_status status)
{
    if (octa_adaptor_lacks(device, status)) {
        return PSA_ERROR_NOT_SUPPORTED;
    }
    switch (status) {
    case OCTA_OK:
        return PSA_SUCCESS;
    case OCTA_BAD_SIGNATURE:
        return PSA_ERROR_INVALID_SIGNATURE;
    case OCTA_BAD_POINT:
    case OCTA_ZERO_RESULT:
    case OCTA_BAD_ARGUMENT:
        return PSA_ERROR_INVALID_ARGUMENT;
    case OCTA_BAD_SLOT:
        return PSA_ERROR_DOES_NOT_EXIST;
    case OCTA_NEEDS_PROTECTION:
        return PSA_ERROR_NOT_PERMITTED;
    case OCTA_NO_CORE:
        return PSA_ERROR_COMMUNICATION_FAILURE;
    case OCTA_BUSY:
        return PSA_ERROR_BAD_STATE;
    case OCTA_NO_RANDOMNESS:
        return PSA_ERROR_INSUFFICIENT_ENTROPY;
    case OCTA_MESSAGE_CHANGED:
        return PSA_ERROR_CORRUPTION_DETECTED;
    default:
        return PSA_ERROR_HARDWARE_FAILURE;
    }
}

psa_status_t octa_psa_kind(const psa_key_attributes_t *attributes, bool may_be_public, bool *signs)
{
    const psa_key_type_t type = psa_get_key_type(attributes);
    const size_t bits = psa_get_key_bits(attributes); /* zero until an import has found them */
    const unsigned family = PSA_KEY_TYPE_IS_ECC(type) ? PSA_KEY_TYPE_ECC_GET_FAMILY(type) : 0;
    *signs = family == PSA_ECC_FAMILY_TWISTED_EDWARDS;
    const bool is_ours = (*signs || family == PSA_ECC_FAMILY_MONTGOMERY) &&
                         (bits == 0 || bits == OCTA_PSA_KEY_BITS) &&
                         (may_be_public || PSA_KEY_TYPE_IS_KEY_PAIR(type));
    return is_ours ? PSA_SUCCESS : PSA_ERROR_NOT_SUPPORTED;
}

static psa_status_t kind_of(const psa_key_attributes_t *attributes, size_t key_size, bool *signs)
{
    const psa_status_t status = octa_psa_kind(attributes, true, signs);
    return key_size == KEY_SIZE ? status : PSA_ERROR_NOT_SUPPORTED;
}

static bool is_pair(const psa_key_attributes_t *attributes)
{
    return PSA_KEY_TYPE_IS_KEY_PAIR(psa_get_key_type(attributes));
}

/* ---- Keys ---- */

/* PSA keeps an X25519 key clamped. */
static void put_key(uint8_t *key, const uint8_t *data, bool clamps)
{
    octa_adaptor_copy(key, data, KEY_SIZE);
    if (clamps) {
        key[0] &= 0xF8U;
        key[KEY_SIZE - 1] = (uint8_t)((key[KEY_SIZE - 1] & 0x7FU) | 0x40U);
    }
}

psa_status_t octacurve_transparent_import_key(const psa_key_attributes_t *attributes,
                                              const uint8_t *data, size_t data_length,
                                              uint8_t *key, size_t key_size, size_t *key_length,
                                              size_t *bits)
{
    bool signs = false;
    psa_status_t status =
        octa_psa_room(kind_of(attributes, data_length, &signs), key_size, KEY_SIZE);
    if (status == PSA_SUCCESS && signs && !is_pair(attributes)) {
        octa_device *device = octa_adaptor_device();
        const octa_status checked = octa_ed25519_check_public_key(device, data);
        /* A core that only verifies can't check it, but refuses a bad key in each signature. */
        const bool is_put_off = checked == OCTA_UNSUPPORTED && octa_is_accelerated(device);
        status = is_put_off ? PSA_SUCCESS : octa_psa_status(device, checked);
    }
    if (status == PSA_SUCCESS) {
        put_key(key, data, !signs && is_pair(attributes));
        *bits = OCTA_PSA_KEY_BITS;
    }
    return octa_psa_deliver(status, key_length, KEY_SIZE);
}

psa_status_t octacurve_transparent_generate_key(const psa_key_attributes_t *attributes,
                                                uint8_t *key, size_t key_size, size_t *key_length)
{
    bool signs = false;
    psa_status_t status =
        octa_psa_room(octa_psa_kind(attributes, false, &signs), key_size, KEY_SIZE);
    if (status == PSA_SUCCESS) {
        status = psa_generate_random(key, KEY_SIZE);
        put_key(key, key, !signs);
    }
    return octa_psa_deliver(status, key_length, KEY_SIZE);
}

psa_status_t octacurve_transparent_export_public_key(const psa_key_attributes_t *attributes,
                                                     const uint8_t *key, size_t key_size,
                                                     uint8_t *data, size_t data_size,
                                                     size_t *data_length)
{
    bool signs = false;
    psa_status_t status = octa_psa_room(kind_of(attributes, key_size, &signs), data_size, KEY_SIZE);
    if (status == PSA_SUCCESS && !is_pair(attributes)) {
        put_key(data, key, false);
    } else if (status == PSA_SUCCESS) {
        octa_device *device = octa_adaptor_device();
        status =
            octa_psa_status(device, signs ? octa_adaptor_public_key(device, data, key)
                                          : octa_adaptor_exchange(device, data, NULL, key, NULL));
    }
    return octa_psa_deliver(status, data_length, KEY_SIZE);
}

/* ---- Key agreement ---- */

psa_status_t octa_psa_agree(const psa_key_attributes_t *attributes, psa_algorithm_t alg,
                            const octa_x25519_key *key, const uint8_t *scalar, const uint8_t *peer,
                            size_t peer_length, uint8_t *secret, size_t secret_size,
                            size_t *secret_length)
{
    bool signs = false;
    psa_status_t status = octa_psa_kind(attributes, false, &signs);
    if (signs || alg != PSA_ALG_ECDH) {
        status = PSA_ERROR_NOT_SUPPORTED;
    } else if (status == PSA_SUCCESS && (peer == NULL || peer_length != KEY_SIZE)) {
        status = PSA_ERROR_INVALID_ARGUMENT;
    }
    status = octa_psa_room(status, secret_size, KEY_SIZE);
    if (status == PSA_SUCCESS) {
        octa_device *device = octa_adaptor_device();
        status = octa_psa_status(device, octa_adaptor_exchange(device, secret, key, scalar, peer));
    }
    return octa_psa_deliver(status, secret_length, KEY_SIZE);
}

psa_status_t octacurve_transparent_key_agreement(const psa_key_attributes_t *attributes,
                                                 const uint8_t *key, size_t key_size,
                                                 psa_algorithm_t alg, const uint8_t *peer,
                                                 size_t peer_length, uint8_t *secret,
                                                 size_t secret_size, size_t *secret_length)
{
    return key_size == KEY_SIZE ? octa_psa_agree(attributes, alg, NULL, key, peer, peer_length,
                                                 secret, secret_size, secret_length)
                                : octa_psa_deliver(PSA_ERROR_NOT_SUPPORTED, secret_length, 0);
}

/* ---- Signatures ---- */

psa_status_t octa_psa_options(const psa_key_attributes_t *attributes, psa_algorithm_t alg,
                              bool is_hash, octa_signature_options *options)
{
    bool signs = false;
    octa_wipe(options, sizeof *options);
    if (alg == PSA_ALG_ED25519PH) {
        options->variant = is_hash ? OCTA_PREHASH_DIGEST : OCTA_PREHASH;
    }
    const bool is_ours = octa_psa_kind(attributes, true, &signs) == PSA_SUCCESS && signs &&
                         (alg == PSA_ALG_ED25519PH || (alg == PSA_ALG_PURE_EDDSA && !is_hash));
    return is_ours ? PSA_SUCCESS : PSA_ERROR_NOT_SUPPORTED;
}

psa_status_t octa_psa_verify(const uint8_t *public_key, const uint8_t *input, size_t input_length,
                             const uint8_t *signature, size_t signature_length,
                             const octa_signature_options *options)
{
    if (signature_length != OCTA_ED25519_SIGNATURE_SIZE) {
        return PSA_ERROR_INVALID_SIGNATURE;
    }
    octa_device *device = octa_adaptor_device();
    return octa_psa_status(
        device, octa_ed25519_verify(device, signature, public_key, input, input_length, options));
}

static psa_status_t sign(const psa_key_attributes_t *attributes, const uint8_t *key,
                         size_t key_size, psa_algorithm_t alg, bool is_hash, const uint8_t *input,
                         size_t input_length, uint8_t *signature, size_t signature_size,
                         size_t *signature_length)
{
    octa_signature_options options;
    psa_status_t status = octa_psa_options(attributes, alg, is_hash, &options);
    if (status == PSA_SUCCESS && (key_size != KEY_SIZE || !is_pair(attributes))) {
        status = PSA_ERROR_INVALID_ARGUMENT;
    }
    status = octa_psa_room(status, signature_size, OCTA_ED25519_SIGNATURE_SIZE);
    if (status == PSA_SUCCESS) {
        octa_device *device = octa_adaptor_device();
        status = octa_psa_status(
            device, octa_adaptor_sign(device, signature, key, NULL, input, input_length, &options));
    }
    return octa_psa_deliver(status, signature_length, OCTA_ED25519_SIGNATURE_SIZE);
}

static psa_status_t verify(const psa_key_attributes_t *attributes, const uint8_t *key,
                           size_t key_size, psa_algorithm_t alg, bool is_hash, const uint8_t *input,
                           size_t input_length, const uint8_t *signature, size_t signature_length)
{
    octa_signature_options options;
    uint8_t public_key[KEY_SIZE];
    size_t length = 0;
    psa_status_t status = octa_psa_options(attributes, alg, is_hash, &options);
    if (status == PSA_SUCCESS) {
        status = octacurve_transparent_export_public_key(attributes, key, key_size, public_key,
                                                         sizeof public_key, &length);
    }
    return status == PSA_SUCCESS ? octa_psa_verify(public_key, input, input_length, signature,
                                                   signature_length, &options)
                                 : status;
}

psa_status_t octacurve_transparent_sign_message(const psa_key_attributes_t *attributes,
                                                const uint8_t *key, size_t key_size,
                                                psa_algorithm_t alg, const uint8_t *input,
                                                size_t input_length, uint8_t *signature,
                                                size_t signature_size, size_t *signature_length)
{
    return sign(attributes, key, key_size, alg, false, input, input_length, signature,
                signature_size, signature_length);
}

psa_status_t octacurve_transparent_sign_hash(const psa_key_attributes_t *attributes,
                                             const uint8_t *key, size_t key_size,
                                             psa_algorithm_t alg, const uint8_t *input,
                                             size_t input_length, uint8_t *signature,
                                             size_t signature_size, size_t *signature_length)
{
    return sign(attributes, key, key_size, alg, true, input, input_length, signature,
                signature_size, signature_length);
}

psa_status_t octacurve_transparent_verify_message(const psa_key_attributes_t *attributes,
                                                  const uint8_t *key, size_t key_size,
                                                  psa_algorithm_t alg, const uint8_t *input,
                                                  size_t input_length, const uint8_t *signature,
                                                  size_t signature_length)
{
    return verify(attributes, key, key_size, alg, false, input, input_length, signature,
                  signature_length);
}

psa_status_t octacurve_transparent_verify_hash(const psa_key_attributes_t *attributes,
                                               const uint8_t *key, size_t key_size,
                                               psa_algorithm_t alg, const uint8_t *input,
                                               size_t input_length, const uint8_t *signature,
                                               size_t signature_length)
{
    return verify(attributes, key, key_size, alg, true, input, input_length, signature,
                  signature_length);
}
