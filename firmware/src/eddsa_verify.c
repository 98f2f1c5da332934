/* EdDSA verification (RFC 8032, section 3.4). This computes k = H(R, A, M); the back end checks the
 * encodings, and S B = R + k A. */
#include "octa_eddsa.h"

static uint8_t *signature_of(octa_verification *verification)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): another file has refused null */
    return (uint8_t *)verification + sizeof *verification;
}

static bool is_open(const octa_verification *verification, const octa_curve_info *info)
{
    return verification != NULL && verification->tag == octa_tag(OCTA_TAG_VERIFIER, info);
}

/* Wipes it, with its signature and public key, and returns `status`. */
OCTA_NOINLINE static octa_status end_with(octa_status status, octa_verification *verification,
                                          const octa_curve_info *info)
{
    const size_t padded = ((size_t)octa_short_product(info->size, 3) + 7) & ~(size_t)7;
    return octa_fail(status, verification, sizeof *verification + padded);
}

octa_status octa_eddsa_verify_init(octa_device *device, octa_verification *verification,
                                   const uint8_t *signature, const uint8_t *public_key,
                                   const octa_signature_options *options, const octa_eddsa *eddsa)
{
    const size_t size = eddsa->info->size;
    octa_signature_options given;
    const bool valid =
        octa_eddsa_options(&given, options) && verification && signature && public_key;
    const octa_status status = octa_check_curve(device, valid, eddsa->info);
    if (status != OCTA_OK) {
        return end_with(status, verification, eddsa->info);
    }
    /* Hashing the copies means that what is hashed is what is checked, even in shared memory. */
    uint8_t *r = signature_of(verification), *a = r + 2 * size;
    memcpy(r, signature, 2 * size); /* NOLINT(clang-analyzer-unix.cstring.NullArg): not `valid` */
    memcpy(a, public_key, size);    /* NOLINT(clang-analyzer-unix.cstring.NullArg) */
    verification->tag = octa_tag(OCTA_TAG_VERIFIER, eddsa->info);
    verification->variant = given.variant;
    verification->message_size = 0;
    octa_eddsa_begin(eddsa, &verification->challenge, &given);
    eddsa->hash_absorb(&verification->challenge, r, size);
    eddsa->hash_absorb(&verification->challenge, a, size);
    if (given.variant == OCTA_PREHASH) {
        eddsa->hash_begin(&verification->prehash);
    }
    return OCTA_OK;
}

octa_status octa_eddsa_verify_update(octa_device *device, octa_verification *verification,
                                     const void *piece, size_t size, const octa_eddsa *eddsa,
                                     octa_absorber *absorb)
{
    const bool valid = is_open(verification, eddsa->info) && octa_is_buffer(piece, size);
    octa_status status = octa_check_curve(device, valid, eddsa->info);
    if (status == OCTA_OK) {
        const bool prehash = verification->variant == OCTA_PREHASH;
        octa_hash_state *state = prehash ? &verification->prehash : &verification->challenge;
        verification->message_size += size;
        status = absorb != NULL ? absorb(device, verification, state, piece, size)
                                : octa_eddsa_absorb(eddsa, device, state, piece, size);
    }
    return status == OCTA_OK ? OCTA_OK : end_with(status, verification, eddsa->info);
}

/* Ends the message with `piece`, and makes k the job's scalar. */
static octa_status derive_challenge(const octa_eddsa *eddsa, octa_job_header *job,
                                    octa_verification *verification, const void *piece, size_t size)
{
    if (verification->variant == OCTA_PREHASH) {
        uint8_t *digest = job->scratch;
        const octa_status status = octa_eddsa_end(eddsa, job->device, &verification->prehash, piece,
                                                  size, digest, OCTA_EARLY_DIGEST);
        if (status != OCTA_OK) {
            return status;
        }
        piece = digest;
        size = OCTA_PREHASH_SIZE;
    }
    return octa_eddsa_end(eddsa, job->device, &verification->challenge, piece, size, job->scalar,
                          OCTA_PUBLIC_SCALAR);
}

octa_status octa_eddsa_verify_start(octa_device *device, octa_verification *verification,
                                    const void *piece, size_t size, const octa_eddsa *eddsa,
                                    octa_job_header *job)
{
    octa_buffers no_output;
    octa_wipe(&no_output, sizeof no_output);
    const octa_curve_info *info = eddsa->info;
    const bool valid = is_open(verification, info) && octa_is_buffer(piece, size) &&
                       (verification->variant != OCTA_PREHASH_DIGEST ||
                        verification->message_size + size == OCTA_PREHASH_SIZE);
    octa_status status = octa_job_open(device, job, valid, &no_output, info);
    if (status == OCTA_OK) {
        const uint8_t *signature = signature_of(verification);
        status = derive_challenge(eddsa, job, verification, piece, size);
        status = status != OCTA_OK ? octa_job_close(job, status)
                                   : octa_job_start(job, OCTA_COMMAND_CODE_VERIFY, job->scalar,
                                                    signature + 2 * (size_t)info->size, signature);
    }
    return end_with(status, verification, info);
}
