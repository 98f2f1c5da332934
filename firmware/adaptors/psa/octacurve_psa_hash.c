#include "octacurve_psa.h"

/* Zero for a hash that is left to the stack. */
static size_t digest_size_of(const octa_device *device, psa_algorithm_t alg)
{
    if (octa_adaptor_lacks_hash(device)) {
        return 0;
    }
    return alg == PSA_ALG_SHA_512   ? OCTA_SHA512_SIZE
           : alg == PSA_ALG_SHA_384 ? OCTA_SHA384_SIZE
                                    : 0;
}

psa_status_t octacurve_transparent_hash_compute(psa_algorithm_t alg, const uint8_t *input,
                                                size_t input_length, uint8_t *hash,
                                                size_t hash_size, size_t *hash_length)
{
    octa_device *device = octa_adaptor_device();
    const size_t size = digest_size_of(device, alg);
    psa_status_t status =
        octa_psa_room(size > 0 ? PSA_SUCCESS : PSA_ERROR_NOT_SUPPORTED, hash_size, size);
    if (status == PSA_SUCCESS) {
        status = octa_psa_status(device, (size == OCTA_SHA512_SIZE ? octa_sha512 : octa_sha384)(
                                             device, hash, input, input_length));
    }
    return octa_psa_deliver(status, hash_length, size);
}

psa_status_t octacurve_transparent_hash_setup(octacurve_transparent_hash_operation_t *operation,
                                              psa_algorithm_t alg)
{
    octa_device *device = octa_adaptor_device();
    operation->digest_size = digest_size_of(device, alg);
    if (operation->digest_size == 0) {
        return PSA_ERROR_NOT_SUPPORTED;
    }
    return octa_psa_status(device, operation->digest_size == OCTA_SHA512_SIZE
                                       ? octa_sha512_init(device, &operation->state.sha512)
                                       : octa_sha384_init(device, &operation->state.sha384));
}

psa_status_t octacurve_transparent_hash_clone(const octacurve_transparent_hash_operation_t *source,
                                              octacurve_transparent_hash_operation_t *operation)
{
    octa_adaptor_copy((uint8_t *)operation, (const uint8_t *)source, sizeof *operation);
    return PSA_SUCCESS;
}

psa_status_t octacurve_transparent_hash_update(octacurve_transparent_hash_operation_t *operation,
                                               const uint8_t *input, size_t input_length)
{
    octa_device *device = octa_adaptor_device();
    return octa_psa_status(
        device, operation->digest_size == OCTA_SHA512_SIZE
                    ? octa_sha512_update(device, &operation->state.sha512, input, input_length)
                    : octa_sha384_update(device, &operation->state.sha384, input, input_length));
}

psa_status_t octacurve_transparent_hash_finish(octacurve_transparent_hash_operation_t *operation,
                                               uint8_t *hash, size_t hash_size,
                                               size_t *hash_length)
{
    octa_device *device = octa_adaptor_device();
    const size_t size = operation->digest_size;
    psa_status_t status =
        octa_psa_room(size > 0 ? PSA_SUCCESS : PSA_ERROR_BAD_STATE, hash_size, size);
    if (status == PSA_SUCCESS) {
        status = octa_psa_status(device,
                                 size == OCTA_SHA512_SIZE
                                     ? octa_sha512_final(device, hash, &operation->state.sha512)
                                     : octa_sha384_final(device, hash, &operation->state.sha384));
    }
    return octa_psa_deliver(status, hash_length, size);
}

/* Only the end of a hash takes it off the core. */
psa_status_t octacurve_transparent_hash_abort(octacurve_transparent_hash_operation_t *operation)
{
    uint8_t digest[OCTA_SHA512_SIZE];
    size_t length = 0;
    (void)octacurve_transparent_hash_finish(operation, digest, sizeof digest, &length);
    octa_wipe(digest, sizeof digest);
    octa_wipe(operation, sizeof *operation);
    return PSA_SUCCESS;
}
