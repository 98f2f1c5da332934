/* What signing and verification share: the variants of RFC 8032, and their hashes. */
#include "octa_eddsa.h"

bool octa_eddsa_options(octa_signature_options *copy, const octa_signature_options *given)
{
    octa_wipe(copy, sizeof *copy);
    if (given != NULL) {
        memcpy(copy, given, sizeof *copy);
    }
    const size_t longest = copy->variant == OCTA_PURE || copy->context == NULL ? 0 : UINT8_MAX;
    return copy->variant <= OCTA_PREHASH_DIGEST && copy->context_size <= longest;
}

void octa_eddsa_begin(const octa_eddsa *eddsa, octa_hash_state *state,
                      const octa_signature_options *options)
{
    eddsa->hash_begin(state);
    if (octa_eddsa_open_domain(eddsa, state, options)) {
        eddsa->hash_absorb(state, options->context, options->context_size);
    }
}

OCTA_NOINLINE void octa_eddsa_end_as_scalar(const octa_eddsa *eddsa, octa_hash_state *state,
                                            const void *piece, size_t size, uint8_t *scalar)
{
    uint8_t digest[2 * OCTA_MOST_BYTES];
    eddsa->hash_absorb(state, piece, size);
    eddsa->hash_end(state, digest, 2 * (size_t)eddsa->info->size);
    eddsa->reduce(scalar, digest);
}

OCTA_NOINLINE octa_status octa_eddsa_hash_to_scratch(const octa_eddsa *eddsa, octa_job_header *job,
                                                     const void *bytes, size_t size)
{
    octa_device *core = octa_trusted_core(job);
    octa_hash_state state;
    eddsa->hash_begin(&state);
    octa_status status =
        octa_eddsa_end(eddsa, core, &state, bytes, size, job->scratch, OCTA_EARLY_DIGEST);
    if (status == OCTA_OK && octa_has_core_hash(core)) {
        uint8_t *again = job->result; /* which is still free */
        eddsa->hash_begin(&state);
        status = octa_eddsa_end(eddsa, core, &state, bytes, size, again, OCTA_EARLY_DIGEST);
        if (status == OCTA_OK && !octa_equal(again, job->scratch, OCTA_SHA512_SIZE)) {
            status = OCTA_MESSAGE_CHANGED;
        }
    }
    return status;
}
