/* Ed25519, Ed25519ctx and Ed25519ph (RFC 8032, section 5.1). */
#include "octa_eddsa.h"
#include "octa_scalar.h"
#include "octa_sha512.h"
#include "octacurve_curve_info.h"

const octa_eddsa octa_ed25519 = {
    .info = &octa_curve_25519,
    OCTA_ED25519_DOMAIN,
    .hash_begin = octa_sha512_begin,
    .hash_absorb = octa_sha512_absorb,
    .hash_end = octa_sha512_end,
    .reduce = octa_scalar_reduce,
};

static const octa_eddsa_signer SIGNER = {
    .steps = OCTA_EDDSA_STEPS,
    .eddsa = &octa_ed25519,
    .clamp = octa_scalar_clamp,
    .multiply_add = octa_scalar_multiply_add,
};

octa_status octa_ed25519_load_key(octa_device *device, octa_ed25519_key *key,
                                  const uint8_t seed[OCTA_ED25519_SEED_SIZE])
{
    return octa_eddsa_load_key(device, (uint32_t *)key, seed, &SIGNER);
}

octa_status octa_ed25519_reload_key(octa_device *device, octa_ed25519_key *key,
                                    const uint8_t seed[OCTA_ED25519_SEED_SIZE])
{
    return octa_eddsa_reload_key(device, (uint32_t *)key, seed, &SIGNER);
}

octa_status octa_ed25519_load_key_start(octa_device *device, octa_job *job, octa_ed25519_key *key,
                                        const uint8_t seed[OCTA_ED25519_SEED_SIZE])
{
    return octa_eddsa_load_key_start(device, (uint32_t *)key, seed, &SIGNER, job);
}

octa_status octa_ed25519_check_public_key(octa_device *device,
                                          const uint8_t public_key[OCTA_ED25519_PUBLIC_KEY_SIZE])
{
    static const uint8_t ORDER[] = OCTA_ED25519_ORDER_BYTES;
    return octa_eddsa_check_public_key(device, public_key, ORDER, &octa_curve_25519);
}

octa_status octa_ed25519_public_key(octa_device *device,
                                    uint8_t public_key[OCTA_ED25519_PUBLIC_KEY_SIZE],
                                    const octa_ed25519_key *key)
{
    return octa_eddsa_public_key(device, public_key, (const uint32_t *)key, &octa_curve_25519);
}

octa_status octa_ed25519_sign(octa_device *device, uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE],
                              const octa_ed25519_key *key, const void *message, size_t size,
                              const octa_signature_options *options)
{
    octa_job job;
    const octa_status started = octa_eddsa_sign_start(device, signature, (const uint32_t *)key,
                                                      message, size, options, &job, &SIGNER);
    return octa_job_await(&job.header, started);
}

octa_status octa_ed25519_sign_start(octa_device *device, octa_job *job,
                                    uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE],
                                    const octa_ed25519_key *key, const void *message, size_t size,
                                    const octa_signature_options *options)
{
    return octa_eddsa_sign_start(device, signature, (const uint32_t *)key, message, size, options,
                                 job, &SIGNER);
}

octa_status octa_ed25519_sign_read(octa_device *device,
                                   uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE],
                                   const octa_ed25519_key *key, octa_reader read, void *context,
                                   size_t size, const octa_signature_options *options)
{
    return octa_eddsa_sign_read(device, signature, (const uint32_t *)key, read, context, size,
                                options, &SIGNER);
}

octa_status octa_ed25519_sign_pieces(octa_device *device,
                                     uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE],
                                     const octa_ed25519_key *key, const octa_piece *pieces,
                                     size_t count, const octa_signature_options *options)
{
    return octa_eddsa_sign_pieces(device, signature, (const uint32_t *)key, pieces, count, options,
                                  &SIGNER);
}

octa_status octa_ed25519_verify(octa_device *device,
                                const uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE],
                                const uint8_t public_key[OCTA_ED25519_PUBLIC_KEY_SIZE],
                                const void *message, size_t size,
                                const octa_signature_options *options)
{
    struct { /* a verifier, less its backlog */
        octa_verification verification;
        uint8_t operands[OCTA_ED25519_SIGNATURE_SIZE + OCTA_ED25519_PUBLIC_KEY_SIZE];
    } verifier;
    octa_verification *verification = (octa_verification *)&verifier;
    const octa_status status =
        octa_eddsa_verify_init(device, verification, signature, public_key, options, &octa_ed25519);
    return status == OCTA_OK
               ? octa_eddsa_verify_final(device, verification, message, size, &octa_ed25519)
               : status;
}

static octa_status wiping(octa_status status, octa_ed25519_verifier *verifier)
{
    return octa_fail(status, verifier, sizeof *verifier);
}

octa_status octa_ed25519_verify_init(octa_device *device, octa_ed25519_verifier *verifier,
                                     const uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE],
                                     const uint8_t public_key[OCTA_ED25519_PUBLIC_KEY_SIZE],
                                     const octa_signature_options *options)
{
    const octa_status status = octa_eddsa_verify_init(
        device, (octa_verification *)verifier, signature, public_key, options, &octa_ed25519);
    if (status != OCTA_OK) {
        return wiping(status, verifier);
    }
    verifier->backlog.size = 0;
    return OCTA_OK;
}

static octa_status start_final(octa_device *device, octa_job_header *job,
                               octa_ed25519_verifier *verifier)
{
    const void *last = verifier != NULL ? verifier->backlog.words : NULL;
    const size_t size = verifier != NULL ? (size_t)verifier->backlog.size : 0;
    return wiping(octa_eddsa_verify_start(device, (octa_verification *)verifier, last, size,
                                          &octa_ed25519, job),
                  verifier);
}

octa_status octa_ed25519_verify_final(octa_device *device, octa_ed25519_verifier *verifier)
{
    octa_job_header job;
    return octa_job_await(&job, start_final(device, &job, verifier));
}

octa_status octa_ed25519_verify_final_start(octa_device *device, octa_job *job,
                                            octa_ed25519_verifier *verifier)
{
    return start_final(device, octa_header_of(job), verifier);
}
