/* The entry points of the PSA Cryptoprocessor Driver Interface, for X25519, Ed25519, Ed25519ph,
 * SHA-384 and SHA-512.
 *
 * Anything else, and what the core was built without, is PSA_ERROR_NOT_SUPPORTED. A core that is
 * absent gives PSA_ERROR_COMMUNICATION_FAILURE, one that is busy PSA_ERROR_BAD_STATE, and one that
 * hangs or is faulty PSA_ERROR_HARDWARE_FAILURE. */
#ifndef OCTACURVE_PSA_H
#define OCTACURVE_PSA_H

#include <psa/crypto.h>

#include "../octacurve_adaptor.h"
#include "octacurve_psa_hash.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Transparent keys, in PSA's own formats. New ones come from psa_generate_random. ---- */

psa_status_t octacurve_transparent_import_key(const psa_key_attributes_t *attributes,
                                              const uint8_t *data, size_t data_length,
                                              uint8_t *key, size_t key_size, size_t *key_length,
                                              size_t *bits);
psa_status_t octacurve_transparent_generate_key(const psa_key_attributes_t *attributes,
                                                uint8_t *key, size_t key_size, size_t *key_length);
psa_status_t octacurve_transparent_export_public_key(const psa_key_attributes_t *attributes,
                                                     const uint8_t *key, size_t key_size,
                                                     uint8_t *data, size_t data_size,
                                                     size_t *data_length);
psa_status_t octacurve_transparent_sign_message(const psa_key_attributes_t *attributes,
                                                const uint8_t *key, size_t key_size,
                                                psa_algorithm_t alg, const uint8_t *input,
                                                size_t input_length, uint8_t *signature,
                                                size_t signature_size, size_t *signature_length);
psa_status_t octacurve_transparent_sign_hash(const psa_key_attributes_t *attributes,
                                             const uint8_t *key, size_t key_size,
                                             psa_algorithm_t alg, const uint8_t *input,
                                             size_t input_length, uint8_t *signature,
                                             size_t signature_size, size_t *signature_length);
psa_status_t octacurve_transparent_verify_message(const psa_key_attributes_t *attributes,
                                                  const uint8_t *key, size_t key_size,
                                                  psa_algorithm_t alg, const uint8_t *input,
                                                  size_t input_length, const uint8_t *signature,
                                                  size_t signature_length);
psa_status_t octacurve_transparent_verify_hash(const psa_key_attributes_t *attributes,
                                               const uint8_t *key, size_t key_size,
                                               psa_algorithm_t alg, const uint8_t *input,
                                               size_t input_length, const uint8_t *signature,
                                               size_t signature_length);
psa_status_t octacurve_transparent_key_agreement(const psa_key_attributes_t *attributes,
                                                 const uint8_t *key, size_t key_size,
                                                 psa_algorithm_t alg, const uint8_t *peer,
                                                 size_t peer_length, uint8_t *secret,
                                                 size_t secret_size, size_t *secret_length);

psa_status_t octacurve_transparent_hash_compute(psa_algorithm_t alg, const uint8_t *input,
                                                size_t input_length, uint8_t *hash,
                                                size_t hash_size, size_t *hash_length);
psa_status_t octacurve_transparent_hash_setup(octacurve_transparent_hash_operation_t *operation,
                                              psa_algorithm_t alg);
psa_status_t octacurve_transparent_hash_clone(const octacurve_transparent_hash_operation_t *source,
                                              octacurve_transparent_hash_operation_t *operation);
psa_status_t octacurve_transparent_hash_update(octacurve_transparent_hash_operation_t *operation,
                                               const uint8_t *input, size_t input_length);
psa_status_t octacurve_transparent_hash_finish(octacurve_transparent_hash_operation_t *operation,
                                               uint8_t *hash, size_t hash_size,
                                               size_t *hash_length);
psa_status_t octacurve_transparent_hash_abort(octacurve_transparent_hash_operation_t *operation);

/* ---- Opaque keys, in slots ----
 *
 * A new key takes the first slot that is empty and not locked, and must be volatile. A key that is
 * there already is a built-in key, whose slot number is its slot. None can be exported. */

#define OCTA_PSA_LOCATION ((psa_key_location_t)0x800C7A) /* as in octacurve_opaque.json */
#define OCTA_PSA_KEY_CONTEXT_SIZE 33U

psa_status_t octacurve_opaque_import_key(const psa_key_attributes_t *attributes,
                                         const uint8_t *data, size_t data_length, uint8_t *key,
                                         size_t key_size, size_t *key_length, size_t *bits);
psa_status_t octacurve_opaque_generate_key(const psa_key_attributes_t *attributes, uint8_t *key,
                                           size_t key_size, size_t *key_length);
psa_status_t octacurve_opaque_export_public_key(const psa_key_attributes_t *attributes,
                                                const uint8_t *key, size_t key_size, uint8_t *data,
                                                size_t data_size, size_t *data_length);
psa_status_t octacurve_opaque_sign_message(const psa_key_attributes_t *attributes,
                                           const uint8_t *key, size_t key_size,
                                           psa_algorithm_t alg, const uint8_t *input,
                                           size_t input_length, uint8_t *signature,
                                           size_t signature_size, size_t *signature_length);
psa_status_t octacurve_opaque_sign_hash(const psa_key_attributes_t *attributes, const uint8_t *key,
                                        size_t key_size, psa_algorithm_t alg, const uint8_t *input,
                                        size_t input_length, uint8_t *signature,
                                        size_t signature_size, size_t *signature_length);
psa_status_t octacurve_opaque_verify_message(const psa_key_attributes_t *attributes,
                                             const uint8_t *key, size_t key_size,
                                             psa_algorithm_t alg, const uint8_t *input,
                                             size_t input_length, const uint8_t *signature,
                                             size_t signature_length);
psa_status_t octacurve_opaque_verify_hash(const psa_key_attributes_t *attributes,
                                          const uint8_t *key, size_t key_size, psa_algorithm_t alg,
                                          const uint8_t *input, size_t input_length,
                                          const uint8_t *signature, size_t signature_length);
psa_status_t octacurve_opaque_key_agreement(const psa_key_attributes_t *attributes,
                                            const uint8_t *key, size_t key_size,
                                            psa_algorithm_t alg, const uint8_t *peer,
                                            size_t peer_length, uint8_t *secret,
                                            size_t secret_size, size_t *secret_length);
psa_status_t octacurve_opaque_get_builtin_key(uint64_t slot, psa_key_attributes_t *attributes,
                                              uint8_t *key, size_t key_size, size_t *key_length);
psa_status_t octacurve_opaque_destroy_key(const psa_key_attributes_t *attributes,
                                          const uint8_t *key, size_t key_size);

/* ---- private: what the two kinds share. Keys are Ed25519's if they `sign`, else X25519's. ---- */

#define OCTA_PSA_KEY_SIZE 32U
#define OCTA_PSA_KEY_BITS 255U

psa_status_t octa_psa_status(const octa_device *device, octa_status status);

/* PSA_SUCCESS for a key pair that we know; or, if it `may_be_public`, such a public key. */
psa_status_t octa_psa_kind(const psa_key_attributes_t *attributes, bool may_be_public, bool *signs);

/* The options of a signature whose input is a message, or else `is_hash`. */
psa_status_t octa_psa_options(const psa_key_attributes_t *attributes, psa_algorithm_t alg,
                              bool is_hash, octa_signature_options *options);

psa_status_t octa_psa_verify(const uint8_t *public_key, const uint8_t *input, size_t input_length,
                             const uint8_t *signature, size_t signature_length,
                             const octa_signature_options *options);

/* With a key, or else a plain `scalar`. */
psa_status_t octa_psa_agree(const psa_key_attributes_t *attributes, psa_algorithm_t alg,
                            const octa_x25519_key *key, const uint8_t *scalar, const uint8_t *peer,
                            size_t peer_length, uint8_t *secret, size_t secret_size,
                            size_t *secret_length);

/* Goes on from `so_far`: PSA_ERROR_BUFFER_TOO_SMALL unless an output has `wanted` bytes. */
static inline psa_status_t octa_psa_room(psa_status_t so_far, size_t size, size_t wanted)
{
    return so_far == PSA_SUCCESS && size < wanted ? PSA_ERROR_BUFFER_TOO_SMALL : so_far;
}

/* Sets the length of an output, which is zero after a failure, and returns `status`. */
static inline psa_status_t octa_psa_deliver(psa_status_t status, size_t *length, size_t size)
{
    *length = status == PSA_SUCCESS ? size : 0;
    return status;
}

#ifdef __cplusplus
}
#endif

#endif
