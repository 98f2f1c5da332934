/* Hedged signatures, laid out as in Preuss Mattsson, Thormarker and Ruohomaa, "Hedged ECDSA and
 * EdDSA Signatures":
 *
 *     r = H(0, random bytes, domain, zeros, prefix, zeros, M)
 *
 * The zeros end a block, so the prefix has one to itself. Whatever the random bytes are, no other
 * variant, context or message gives the same input, and neither does RFC 8032.
 */
#include "octa_eddsa.h"

#define PIECE 32U

/* Takes `size` bytes, or zeros for null, into one hash or two, from one reading. */
static void absorb(const octa_eddsa *eddsa, octa_hash_state *one, octa_hash_state *other,
                   const uint8_t *bytes, size_t size)
{
    uint8_t piece[PIECE];
    octa_wipe(piece, sizeof piece);
    for (size_t at = 0, taken; at < size; at += taken) {
        taken = size - at < PIECE ? size - at : PIECE;
        if (bytes != NULL) {
            octa_snapshot(piece, bytes + at, taken);
        }
        eddsa->hash_absorb(one, piece, taken);
        if (other != NULL) {
            eddsa->hash_absorb(other, piece, taken);
        }
    }
}

/* Some CPUs would call the compiler's runtime to divide. */
static size_t rest_of_block(const octa_eddsa *eddsa, size_t size)
{
    size_t end = 0;
    while (end < size) {
        end += eddsa->block_size;
    }
    return end - size;
}

static void begin(const octa_job *job, octa_hash_state *nonce, octa_hash_state *challenge)
{
    const octa_eddsa *eddsa = signer_of(job)->eddsa;
    const octa_signature_options *options = &job->options;
    if (challenge != NULL) {
        eddsa->hash_begin(challenge);
        (void)octa_eddsa_open_domain(eddsa, challenge, options);
    }
    eddsa->hash_begin(nonce);
    absorb(eddsa, nonce, NULL, NULL, 1);
    eddsa->hash_absorb(nonce, job->header.scratch + OCTA_PREHASH_SIZE, OCTA_HEDGE_SIZE);
    size_t size = 1 + OCTA_HEDGE_SIZE;
    if (octa_eddsa_open_domain(eddsa, nonce, options)) {
        absorb(eddsa, nonce, challenge, options->context, options->context_size);
        size += eddsa->domain_size + 2U + options->context_size;
    }
    absorb(eddsa, nonce, NULL, NULL, rest_of_block(eddsa, size));
    eddsa->hash_absorb(nonce, prefix_of(job), eddsa->info->size);
    absorb(eddsa, nonce, NULL, NULL, rest_of_block(eddsa, eddsa->info->size));
}

/* From here on, the job does without the caller's hedge. */
static octa_status draw(octa_job *job)
{
    static const octa_hedge DRAWN = {NULL, begin, NULL, NULL};
    const octa_hedge *hedge = job->options.hedge;
    uint8_t *random = job->header.scratch + OCTA_PREHASH_SIZE;
    job->options.hedge = &DRAWN;
    octa_wipe(random, OCTA_HEDGE_SIZE);
    return hedge->source(hedge->context, random, OCTA_HEDGE_SIZE) ? OCTA_OK : OCTA_NO_RANDOMNESS;
}

octa_status octa_hedge_init(octa_hedge *hedge, octa_random_source source, void *context)
{
    if (hedge == NULL || source == NULL) {
        return octa_fail(OCTA_BAD_ARGUMENT, hedge, sizeof *hedge);
    }
    hedge->draw = draw;
    hedge->begin = begin;
    hedge->source = source;
    hedge->context = context;
    return OCTA_OK;
}
