/* Signing a message that does not lie whole in memory. It is as safe as any other signature if the
 * message changes, since eddsa_sign.c and the core compare their passes. */
#include "octa_eddsa.h"

typedef struct reading {
    octa_reader read;
    void *context;
    bool *failed; /* then the rest reads as zeros, and the signature is withheld */
} reading;

static void read_piece(const void *message, size_t offset, uint8_t *piece, size_t size)
{
    const reading *source = message;
    /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): another file refused null */
    if (*source->failed || (size > 0 && !source->read(source->context, offset, piece, size))) {
        *source->failed = true;
        octa_wipe(piece, size);
    }
}

OCTA_NOINLINE static octa_status absorb(const octa_eddsa *eddsa, octa_device *core,
                                        octa_hash_state *state, const reading *source, size_t size)
{
    uint8_t piece[OCTA_PIECE_SIZE];
    octa_status status = OCTA_OK;
    for (size_t at = 0, taken; at < size && status == OCTA_OK; at += taken) {
        taken = octa_piece_size(size - at);
        read_piece(source, at, piece, taken);
        status = *source->failed ? OCTA_READ_FAILED
                                 : octa_eddsa_absorb(eddsa, core, state, piece, taken);
    }
    return status;
}

static octa_status end_hash(octa_job *job, octa_hash_state *state)
{
    const octa_eddsa *eddsa = ((const octa_eddsa_signer *)job->header.signing)->eddsa;
    octa_device *core = octa_trusted_core(&job->header);
    const octa_status status = absorb(eddsa, core, state, job->message, job->message_size);
    return status == OCTA_OK
               ? octa_eddsa_end(eddsa, core, state, NULL, 0, job->header.scalar, OCTA_SECRET_SCALAR)
               : status;
}

OCTA_NOINLINE static octa_status digest_once(const octa_eddsa *eddsa, octa_device *device,
                                             uint8_t *digest, const reading *source, size_t size)
{
    octa_hash_state state;
    eddsa->hash_begin(&state);
    const octa_status status = absorb(eddsa, device, &state, source, size);
    return status == OCTA_OK
               ? octa_eddsa_end(eddsa, device, &state, NULL, 0, digest, OCTA_EARLY_DIGEST)
               : status;
}

/* A core does it twice, as it does by itself under protection. `digest` has room for both. */
static octa_status prehash(const octa_eddsa *eddsa, octa_device *device, uint8_t *digest,
                           const reading *source, size_t size)
{
    octa_status status = digest_once(eddsa, device, digest, source, size);
    if (status == OCTA_OK && octa_has_core_hash(device) && device->protection.source == NULL) {
        uint8_t *again = digest + OCTA_PREHASH_SIZE;
        status = digest_once(eddsa, device, again, source, size);
        if (status == OCTA_OK && !octa_equal(again, digest, OCTA_PREHASH_SIZE)) {
            status = OCTA_MESSAGE_CHANGED;
        }
    }
    return status;
}

octa_status octa_eddsa_sign_read(octa_device *device, uint8_t *signature, const uint32_t *key,
                                 octa_reader read, void *context, size_t size,
                                 const octa_signature_options *options,
                                 const octa_eddsa_signer *signer)
{
    static const struct octa_reader_steps READER = {read_piece, end_hash};
    const octa_curve_info *info = signer->eddsa->info;
    octa_signature_options given;
    const bool valid = octa_eddsa_options(&given, options) && signature && read;
    octa_status status = octa_check_curve(device, valid && octa_eddsa_is_key(key, info), info);

    bool failed = false;
    const reading source = {read, context, &failed};
    uint8_t whole[OCTA_PIECE_SIZE], made[2 * OCTA_MOST_BYTES];
    const void *message = whole;
    octa_eddsa_signer reading_signer;
    memcpy(&reading_signer, signer, sizeof reading_signer);
    if (status == OCTA_OK && given.variant == OCTA_PREHASH) {
        status = prehash(signer->eddsa, device, whole, &source, size);
        given.variant = OCTA_PREHASH_DIGEST;
        size = OCTA_PREHASH_SIZE;
    } else if (status == OCTA_OK && size <= sizeof whole) {
        read_piece(&source, 0, whole, size);
    } else {
        reading_signer.steps.reader = &READER;
        message = &source;
    }
    if (status == OCTA_OK && !failed) {
        octa_job job;
        status = octa_job_await(&job.header, octa_eddsa_sign_start(device, made, key, message, size,
                                                                   &given, &job, &reading_signer));
    }

    const octa_buffers buffers = {
        signature,
        2 * (size_t)info->size,
        {{key, info->signing_key_size}, {given.context, given.context_size}, {key, 0}}};
    status = failed ? OCTA_READ_FAILED : status;
    if (status == OCTA_OK) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.cstring.NullArg): another file refused null */
        memcpy(signature, made, buffers.output_size);
    }
    octa_wipe(made, sizeof made);
    octa_wipe(whole, sizeof whole);
    return status == OCTA_OK ? OCTA_OK : octa_discard(status, &buffers);
}

typedef struct cursor {
    const octa_piece *first, *end, *piece;
    size_t used; /* of that piece */
} cursor;

/* Each pass reads in order, from offset 0. */
static bool read_pieces(void *context, size_t offset, uint8_t *bytes, size_t size)
{
    cursor *at = context;
    if (offset == 0) {
        at->piece = at->first;
        at->used = 0;
    }
    while (size > 0 && at->piece != at->end) {
        const size_t left = at->piece->size > at->used ? at->piece->size - at->used : 0;
        const size_t taken = size < left ? size : left;
        if (taken > 0) {
            memcpy(bytes, (const uint8_t *)at->piece->bytes + at->used, taken);
        }
        bytes += taken;
        size -= taken;
        at->used = taken == left ? 0 : at->used + taken;
        at->piece += taken == left;
    }
    return size == 0;
}

octa_status octa_eddsa_sign_pieces(octa_device *device, uint8_t *signature, const uint32_t *key,
                                   const octa_piece *pieces, size_t count,
                                   const octa_signature_options *options,
                                   const octa_eddsa_signer *signer)
{
    cursor at = {pieces, pieces, pieces, 0};
    size_t size = 0;
    bool valid = octa_is_buffer(pieces, count);
    for (; valid && count > 0; count--, at.end++) {
        valid = octa_is_buffer(at.end->bytes, at.end->size) && at.end->size <= SIZE_MAX - size;
        size += at.end->size;
    }
    return octa_eddsa_sign_read(device, signature, key, valid ? read_pieces : NULL, &at, size,
                                options, signer);
}
