/* Ed448 and Ed448ph (RFC 8032, section 5.2). */
#include "../octa_eddsa.h"
#include "octa_curve_info_448.h"
#include "octa_scalar_448.h"
#include "octa_shake256.h"
#include "octacurve_curve_info.h"

static const octa_eddsa ED448 = {
    .info = &octa_curve_ed448,
    OCTA_ED448_DOMAIN,
    .hash_begin = octa_shake_begin,
    .hash_absorb = octa_shake_absorb,
    .hash_end = octa_shake_end,
    .reduce = octa_scalar448_reduce,
};

static const octa_eddsa_signer SIGNER = {
    .steps = OCTA_EDDSA_STEPS,
    .eddsa = &ED448,
    .clamp = octa_scalar448_clamp,
    .multiply_add = octa_scalar448_multiply_add,
};

octa_status octa_ed448_load_key(octa_device *device, octa_ed448_key *key,
                                const uint8_t seed[OCTA_ED448_SEED_SIZE])
{
    return octa_eddsa_load_key(device, (uint32_t *)key, seed, &SIGNER);
}

octa_status octa_ed448_load_key_start(octa_device *device, octa_job *job, octa_ed448_key *key,
                                      const uint8_t seed[OCTA_ED448_SEED_SIZE])
{
    return octa_eddsa_load_key_start(device, (uint32_t *)key, seed, &SIGNER, job);
}

octa_status octa_ed448_check_public_key(octa_device *device,
                                        const uint8_t public_key[OCTA_ED448_PUBLIC_KEY_SIZE])
{
    static const uint8_t ORDER[] = OCTA_ED448_ORDER_BYTES;
    return octa_eddsa_check_public_key(device, public_key, ORDER, &octa_curve_ed448);
}

octa_status octa_ed448_public_key(octa_device *device,
                                  uint8_t public_key[OCTA_ED448_PUBLIC_KEY_SIZE],
                                  const octa_ed448_key *key)
{
    return octa_eddsa_public_key(device, public_key, (const uint32_t *)key, &octa_curve_ed448);
}

octa_status octa_ed448_sign(octa_device *device, uint8_t signature[OCTA_ED448_SIGNATURE_SIZE],
                            const octa_ed448_key *key, const void *message, size_t size,
                            const octa_signature_options *options)
{
    octa_job job;
    const octa_status started = octa_eddsa_sign_start(device, signature, (const uint32_t *)key,
                                                      message, size, options, &job, &SIGNER);
    return octa_job_await(&job.header, started);
}

octa_status octa_ed448_sign_start(octa_device *device, octa_job *job,
                                  uint8_t signature[OCTA_ED448_SIGNATURE_SIZE],
                                  const octa_ed448_key *key, const void *message, size_t size,
                                  const octa_signature_options *options)
{
    return octa_eddsa_sign_start(device, signature, (const uint32_t *)key, message, size, options,
                                 job, &SIGNER);
}

octa_status octa_ed448_sign_read(octa_device *device,
                                 uint8_t signature[OCTA_ED448_SIGNATURE_SIZE],
                                 const octa_ed448_key *key, octa_reader read, void *context,
                                 size_t size, const octa_signature_options *options)
{
    return octa_eddsa_sign_read(device, signature, (const uint32_t *)key, read, context, size,
                                options, &SIGNER);
}

octa_status octa_ed448_sign_pieces(octa_device *device,
                                   uint8_t signature[OCTA_ED448_SIGNATURE_SIZE],
                                   const octa_ed448_key *key, const octa_piece *pieces,
                                   size_t count, const octa_signature_options *options)
{
    return octa_eddsa_sign_pieces(device, signature, (const uint32_t *)key, pieces, count, options,
                                  &SIGNER);
}

octa_status octa_ed448_verify(octa_device *device,
                              const uint8_t signature[OCTA_ED448_SIGNATURE_SIZE],
                              const uint8_t public_key[OCTA_ED448_PUBLIC_KEY_SIZE],
                              const void *message, size_t size,
                              const octa_signature_options *options)
{
    octa_ed448_verifier verifier;
    const octa_status status =
        octa_ed448_verify_init(device, &verifier, signature, public_key, options);
    return status == OCTA_OK ? octa_eddsa_verify_final(device, (octa_verification *)&verifier,
                                                       message, size, &ED448)
                             : status;
}

octa_status octa_ed448_verify_init(octa_device *device, octa_ed448_verifier *verifier,
                                   const uint8_t signature[OCTA_ED448_SIGNATURE_SIZE],
                                   const uint8_t public_key[OCTA_ED448_PUBLIC_KEY_SIZE],
                                   const octa_signature_options *options)
{
    return octa_eddsa_verify_init(device, (octa_verification *)verifier, signature, public_key,
                                  options, &ED448);
}

octa_status octa_ed448_verify_update(octa_device *device, octa_ed448_verifier *verifier,
                                     const void *piece, size_t size)
{
    return octa_eddsa_verify_update(device, (octa_verification *)verifier, piece, size, &ED448,
                                    NULL);
}

octa_status octa_ed448_verify_final(octa_device *device, octa_ed448_verifier *verifier)
{
    return octa_eddsa_verify_final(device, (octa_verification *)verifier, NULL, 0, &ED448);
}

octa_status octa_ed448_verify_final_start(octa_device *device, octa_job *job,
                                          octa_ed448_verifier *verifier)
{
    return octa_eddsa_verify_start(device, (octa_verification *)verifier, NULL, 0, &ED448,
                                   octa_header_of(job));
}
