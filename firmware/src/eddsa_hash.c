/* What signing and verification share: the variants of RFC 8032, and their hashes. */
#include "octa_eddsa.h"

bool octa_eddsa_options(octa_signature_options *copy, const octa_signature_options *given)
{
    octa_wipe(copy, sizeof *copy);
    if (given != NULL) {
        memcpy(copy, given, sizeof *copy);
    }
    const size_t longest = copy->variant == OCTA_PURE ? 0 : UINT8_MAX;
    return copy->variant <= OCTA_PREHASH_DIGEST && copy->context_size <= longest &&
           octa_is_buffer(copy->context, copy->context_size);
}

void octa_eddsa_begin(const octa_eddsa *eddsa, octa_hash_state *state,
                      const octa_signature_options *options)
{
    eddsa->hash_begin(state);
    if (eddsa->pure_has_domain || options->variant != OCTA_PURE) {
        const uint8_t header[] = {options->variant >= OCTA_PREHASH, (uint8_t)options->context_size};
        eddsa->hash_absorb(state, eddsa->domain, eddsa->domain_size);
        eddsa->hash_absorb(state, header, sizeof header);
        eddsa->hash_absorb(state, options->context, options->context_size);
    }
}

OCTA_NOINLINE void octa_eddsa_end_as_scalar(const octa_eddsa *eddsa, octa_hash_state *state,
                                            uint8_t *scalar)
{
    uint8_t digest[2 * OCTA_MOST_BYTES];
    eddsa->hash_end(state, digest, 2 * (size_t)eddsa->info->size);
    eddsa->reduce(scalar, digest);
}

OCTA_NOINLINE octa_status octa_eddsa_digest(const octa_eddsa *eddsa, octa_job_header *job,
                                            const void *bytes, size_t size)
{
    octa_hash_state state;
    eddsa->hash_begin(&state);
    return octa_eddsa_end(eddsa, octa_trusted_core(job), &state, bytes, size, job->scratch,
                          OCTA_EARLY_DIGEST);
}
