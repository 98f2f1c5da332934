/* EdDSA (RFC 8032) on any curve. A curve is a constant description, and its public calls pass that.
 * Keys are as in octa_key.h: the scalar, the prefix and the public key, and then a checksum. */
#ifndef OCTA_EDDSA_H
#define OCTA_EDDSA_H

#include "octa_core_hash.h"
#include "octa_key.h"

typedef union octa_hash_state octa_hash_state;
typedef struct octa_verification octa_verification;

typedef struct octa_eddsa {
    const octa_curve_info *info;
    const char *domain; /* keeps variants and contexts apart */
    uint8_t domain_size;
    bool pure_has_domain;
    uint8_t block_size; /* of the hash */

    void (*hash_begin)(void *state);
    void (*hash_absorb)(void *state, const void *piece, size_t size);
    void (*hash_end)(void *state, uint8_t *digest, size_t size); /* two operands, or a prehash */
    void (*reduce)(uint8_t *scalar, const uint8_t *digest);      /* mod L */
} octa_eddsa;

extern const octa_eddsa octa_ed25519;

/* Apart, so that a program that only verifies links no signing. */
typedef struct octa_eddsa_signer {
    struct octa_signing_steps steps; /* OCTA_EDDSA_STEPS; first, so that a job leads here */
    const octa_eddsa *eddsa;
    void (*clamp)(uint8_t *scalar);
    void (*multiply_add)(uint8_t *out, const uint8_t *a, const uint8_t *b, const uint8_t *c);
} octa_eddsa_signer;

/* ---- eddsa_hash.c. A null `core` keeps the work on the CPU. The caller wipes the stack. ---- */

/* Copies the options, or the default for null, and returns whether they are valid. */
bool octa_eddsa_options(octa_signature_options *copy, const octa_signature_options *given);

/* Absorbs the domain up to its context, and returns whether the variant has one. */
static inline bool octa_eddsa_open_domain(const octa_eddsa *eddsa, octa_hash_state *state,
                                          const octa_signature_options *options)
{
    if (!eddsa->pure_has_domain && options->variant == OCTA_PURE) {
        return false;
    }
    const uint8_t header[] = {options->variant >= OCTA_PREHASH, (uint8_t)options->context_size};
    eddsa->hash_absorb(state, eddsa->domain, eddsa->domain_size);
    eddsa->hash_absorb(state, header, sizeof header);
    return true;
}

/* Begins a hash with the domain, which has the context. */
void octa_eddsa_begin(const octa_eddsa *eddsa, octa_hash_state *state,
                      const octa_signature_options *options);

/* Here and below: only a 25519 core has the hash option, so its hash is SHA-512. These are inline,
 * so that nothing is left of the option in a driver without it. */
static inline octa_status octa_eddsa_absorb(const octa_eddsa *eddsa, octa_device *core,
                                            octa_hash_state *state, const void *piece, size_t size)
{
    if (octa_has_core_hash(core)) {
        return core->core_hash->absorb(core, &state->sha512, piece, size, false);
    }
    eddsa->hash_absorb(state, piece, size);
    return OCTA_OK;
}

void octa_eddsa_end_as_scalar(const octa_eddsa *eddsa, octa_hash_state *state, const void *piece,
                              size_t size, uint8_t *scalar);

/* Ends a hash with `piece`. `output` gets a digest of two operands, or that mod L. */
static inline octa_status octa_eddsa_end(const octa_eddsa *eddsa, octa_device *core,
                                         octa_hash_state *state, const void *piece, size_t size,
                                         uint8_t *output, octa_hash_use use)
{
    octa_piece last = {piece, size};
    const octa_status status = octa_end_on_core(core, &state->sha512, &last, output, use);
    if (status != OCTA_LEFT_TO_CPU) {
        return status;
    }
    if (octa_is_digest(use)) {
        eddsa->hash_absorb(state, last.bytes, last.size);
        eddsa->hash_end(state, output, 2 * (size_t)eddsa->info->size);
    } else {
        octa_eddsa_end_as_scalar(eddsa, state, last.bytes, last.size, output);
    }
    return OCTA_OK;
}

/* Protection keeps the hashing of secrets, and the steps that check the core, on the CPU. */
static inline octa_device *octa_trusted_core(const octa_job_header *job)
{
    return OCTA_HASH_OPTION && job->device->protection.source == NULL ? job->device : NULL;
}

/* A core makes the hash twice. OCTA_MESSAGE_CHANGED if the two differ. */
octa_status octa_eddsa_hash_to_scratch(const octa_eddsa *eddsa, octa_job_header *job,
                                       const void *bytes, size_t size);

/* Puts the hash of a seed or a message in the job's scratch. Only a core can fail at that. */
static inline octa_status octa_eddsa_digest(const octa_eddsa *eddsa, octa_job_header *job,
                                            const void *bytes, size_t size, octa_status mismatch)
{
    const octa_status status = octa_eddsa_hash_to_scratch(eddsa, job, bytes, size);
    if (!OCTA_HASH_OPTION) {
        return OCTA_OK;
    }
    return status == OCTA_MESSAGE_CHANGED ? mismatch : status;
}

/* Starts the job's scalar * B if all went well so far, or else closes the job. */
static inline octa_status octa_start_base_multiple(octa_job_header *job, octa_status so_far)
{
    return so_far == OCTA_OK
               ? octa_job_start(job, OCTA_COMMAND_CODE_BASE_MULTIPLY, job->scalar, NULL, NULL)
               : octa_job_close(job, so_far);
}

/* ---- eddsa_key.c ---- */

/* Of the scalar, the prefix and the public key. */
static inline size_t key_bytes_size(const octa_curve_info *info)
{
    return (size_t)octa_short_product(info->size, 3);
}

/* The last word of a key object. */
static inline size_t checksum_at(const octa_curve_info *info)
{
    return info->signing_key_size / sizeof(uint32_t) - 1;
}

/* Ties a key's halves together. One that another context is replacing may have the new secret and
 * the old public key, and a signature by those would give the key away. */
void octa_eddsa_add_up(uint32_t *checksum, const uint8_t *bytes, const octa_curve_info *info);

bool octa_eddsa_is_key(const uint32_t *key, const octa_curve_info *info);

octa_status octa_eddsa_load_key(octa_device *device, uint32_t *key, const uint8_t *seed,
                                const octa_eddsa_signer *signer);
octa_status octa_eddsa_load_key_start(octa_device *device, uint32_t *key, const uint8_t *seed,
                                      const octa_eddsa_signer *signer, octa_job *job);

/* For a curve whose public key fits the device's memo. */
octa_status octa_eddsa_reload_key(octa_device *device, uint32_t *key, const uint8_t *seed,
                                  const octa_eddsa_signer *signer);

octa_status octa_eddsa_public_key(octa_device *device, uint8_t *public_key, const uint32_t *key,
                                  const octa_curve_info *info);

/* `order` is L, as a scalar. */
octa_status octa_eddsa_check_public_key(octa_device *device, const uint8_t *public_key,
                                        const uint8_t *order, const octa_curve_info *info);

/* ---- eddsa_sign.c ---- */

static inline const octa_eddsa_signer *signer_of(const octa_job *job)
{
    return (const octa_eddsa_signer *)job->header.signing;
}

static inline const uint8_t *prefix_of(const octa_job *job)
{
    return job->key + job->header.info->size;
}

/* A copy that the compiler may not replace by a second look at `from`. */
void octa_snapshot(uint8_t *to, const void *from, size_t size);

octa_status octa_eddsa_sign_start(octa_device *device, uint8_t *signature, const uint32_t *key,
                                  const void *message, size_t size,
                                  const octa_signature_options *options, octa_job *job,
                                  const octa_eddsa_signer *signer);

octa_status octa_eddsa_complete(octa_job_header *header);
octa_status octa_eddsa_challenge(octa_job *job, uint8_t *k, bool checks_nonce);
#define OCTA_EDDSA_STEPS {octa_eddsa_complete, octa_eddsa_challenge, NULL}

/* ---- eddsa_sign_read.c ---- */

octa_status octa_eddsa_sign_read(octa_device *device, uint8_t *signature, const uint32_t *key,
                                 octa_reader read, void *context, size_t size,
                                 const octa_signature_options *options,
                                 const octa_eddsa_signer *signer);
octa_status octa_eddsa_sign_pieces(octa_device *device, uint8_t *signature, const uint32_t *key,
                                   const octa_piece *pieces, size_t count,
                                   const octa_signature_options *options,
                                   const octa_eddsa_signer *signer);

/* ---- eddsa_verify.c. A verification is followed by the signature and the public key. ---- */

octa_status octa_eddsa_verify_init(octa_device *device, octa_verification *verification,
                                   const uint8_t *signature, const uint8_t *public_key,
                                   const octa_signature_options *options, const octa_eddsa *eddsa);

/* `absorb` takes the place of the curve's own, unless it is null. */
typedef octa_status octa_absorber(octa_device *device, octa_verification *verification,
                                  octa_hash_state *state, const void *piece, size_t size);
octa_status octa_eddsa_verify_update(octa_device *device, octa_verification *verification,
                                     const void *piece, size_t size, const octa_eddsa *eddsa,
                                     octa_absorber *absorb);

/* `piece` is the message's last, which the core then hashes without a pause. */
octa_status octa_eddsa_verify_start(octa_device *device, octa_verification *verification,
                                    const void *piece, size_t size, const octa_eddsa *eddsa,
                                    octa_job_header *job);

static inline octa_status octa_eddsa_verify_final(octa_device *device,
                                                  octa_verification *verification,
                                                  const void *piece, size_t size,
                                                  const octa_eddsa *eddsa)
{
    octa_job_header job;
    return octa_job_await(&job,
                          octa_eddsa_verify_start(device, verification, piece, size, eddsa, &job));
}

#endif
