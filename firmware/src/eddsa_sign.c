/* EdDSA signatures (RFC 8032, section 3.3), by the secret scalar a and the public key A:
 *
 *     r = H(prefix, M)             R = r B
 *     k = H(R, A, M)               S = r + k a
 *
 * One nonce under two challenges gives the key away, and the caller's memory can change at any
 * time. So a job signs with a copy of the key, and of the message and the context if they fit.
 * Otherwise the bytes that reach the challenge must also give the nonce again.
 *
 * A flipped bit in the core would do as much harm. So the back end confirms R, and whatever else
 * the core computes here, it computes twice.
 */
#include "octa_eddsa.h"

enum { GIVEN_KEY, GIVEN_MESSAGE, GIVEN_CONTEXT }; /* the inputs of a signature's job */

/* ---- The copies ---- */

OCTA_NOINLINE static bool is_short(const octa_job *job)
{
    const size_t room = sizeof job->aside.short_message;
    return job->options.context_size <= room &&
           job->message_size <= room - job->options.context_size;
}

OCTA_NOINLINE void octa_snapshot(uint8_t *to, const void *from, size_t size)
{
    if (size > 0) {
        memcpy(to, from, size);
    }
#ifdef __GNUC__
    __asm__ volatile("" : : "r"(to) : "memory");
#endif
}

/* The object of a key in a slot has only the public key. */
static size_t blank_size(const octa_curve_info *info, bool is_in_slot)
{
    return is_in_slot ? 2 * (size_t)info->size : 0;
}

static void copy_inputs(octa_job *job, const uint32_t *key, bool is_in_slot)
{
    const size_t blank = blank_size(job->header.info, is_in_slot);
    octa_snapshot(job->key + blank, octa_key_bytes(key) + blank,
                  key_bytes_size(job->header.info) - blank);
    if (is_short(job)) {
        uint8_t *context = job->aside.short_message + job->message_size;
        octa_snapshot(job->aside.short_message, job->message, job->message_size);
        octa_snapshot(context, job->options.context, job->options.context_size);
        job->message = job->aside.short_message;
        job->options.context = context;
    }
}

OCTA_NOINLINE static bool is_unchanged(const struct octa_span *given, const void *copy)
{
    return copy == given->bytes || octa_equal(copy, given->bytes, given->size);
}

/* A signature of the copies would be safe, but not of what the caller has now. */
OCTA_NOINLINE static octa_status check_inputs(const octa_job *job)
{
    const struct octa_span *given = job->header.buffers.inputs;
    const uint32_t *key = given[GIVEN_KEY].bytes;
    if (!octa_eddsa_is_key(key, job->header.info)) {
        return OCTA_BAD_ARGUMENT;
    }
    const bool is_read_once = job->options.variant == OCTA_PREHASH;
    const size_t blank = blank_size(job->header.info, octa_uses_slot(&job->header));
    if (!octa_equal(job->key + blank, octa_key_bytes(key) + blank,
                    key_bytes_size(job->header.info) - blank) ||
        !is_unchanged(&given[GIVEN_CONTEXT], job->options.context) ||
        (!is_read_once && !is_unchanged(&given[GIVEN_MESSAGE], job->message))) {
        return OCTA_MESSAGE_CHANGED;
    }
    if (octa_uses_slot(&job->header)) { /* its object has no secret */
        return OCTA_OK;
    }
    uint32_t checksum;
    octa_eddsa_add_up(&checksum, job->key, job->header.info);
    return checksum == key[checksum_at(job->header.info)] ? OCTA_OK : OCTA_FAULT;
}

/* ---- The hashes ---- */

OCTA_NOINLINE static void absorb_operand(const octa_job *job, octa_hash_state *state,
                                         const uint8_t *operand)
{
    signer_of(job)->eddsa->hash_absorb(state, operand, job->header.info->size);
}

static const uint8_t *public_key_of(const octa_job *job)
{
    return job->key + 2 * (size_t)job->header.info->size;
}

/* Takes the nonce's hash up to the message. One reading of the context also begins `of_k`. */
static void begin_hashes(const octa_job *job, octa_hash_state *of_r, octa_hash_state *of_k)
{
    if (job->options.hedge != NULL) {
        job->options.hedge->begin(job, of_r, of_k);
        return;
    }
    octa_eddsa_begin(signer_of(job)->eddsa, of_r, &job->options);
    if (of_k != NULL) {
        memcpy(of_k, of_r, sizeof *of_k);
    }
    absorb_operand(job, of_r, prefix_of(job));
}

/* r = H(prefix, M) */
OCTA_NOINLINE static octa_status derive_nonce(octa_job *job)
{
    const octa_eddsa_signer *signer = signer_of(job);
    octa_hash_state state;
    begin_hashes(job, &state, NULL);
    if (signer->steps.reader != NULL) {
        return signer->steps.reader->end_hash(job, &state);
    }
    return octa_eddsa_end(signer->eddsa, octa_trusted_core(&job->header), &state, job->message,
                          job->message_size, job->header.scalar, OCTA_SECRET_SCALAR);
}

/* k = H(R, A, M) */
OCTA_NOINLINE octa_status octa_eddsa_challenge(octa_job *job, uint8_t *k, bool checks_nonce)
{
    const octa_eddsa *eddsa = signer_of(job)->eddsa;
    const struct octa_reader_steps *reader = job->header.signing->reader;
    octa_device *core = octa_trusted_core(&job->header);
    octa_hash_state of_k, of_r;
    if (checks_nonce) {
        begin_hashes(job, &of_r, &of_k);
    } else {
        octa_eddsa_begin(eddsa, &of_k, &job->options);
    }
    absorb_operand(job, &of_k, job->header.result);
    absorb_operand(job, &of_k, public_key_of(job));

    size_t unread = job->message_size;
    octa_status status = OCTA_OK;
    uint8_t piece[OCTA_PIECE_SIZE];
    /* Without the hash option, a message that is read has its nonce checked. */
    while ((checks_nonce || (OCTA_HASH_OPTION && reader)) && unread > 0 && status == OCTA_OK) {
        const size_t at = job->message_size - unread, size = octa_piece_size(unread);
        if (reader != NULL) {
            reader->read(job->message, at, piece, size);
        } else {
            octa_snapshot(piece, (const uint8_t *)job->message + at, size);
        }
        status = checks_nonce ? octa_eddsa_absorb(eddsa, core, &of_r, piece, size) : OCTA_OK;
        status = status == OCTA_OK ? octa_eddsa_absorb(eddsa, core, &of_k, piece, size) : status;
        unread -= size;
    }
    if (checks_nonce && status == OCTA_OK) {
        status = octa_eddsa_end(eddsa, core, &of_r, NULL, 0, piece, OCTA_LATE_SCALAR);
        if (status == OCTA_OK && !octa_equal(piece, job->header.scalar, eddsa->info->size)) {
            status = octa_blame_for_mismatch(job);
        }
    }
    return status == OCTA_OK
               ? octa_eddsa_end(eddsa, core, &of_k, job->message, unread, k, OCTA_LATE_SCALAR)
               : status;
}

/* ---- The signature ---- */

/* As far as R = r B. For a key in a slot, the core does it all. */
octa_status octa_eddsa_sign_start(octa_device *device, uint8_t *signature, const uint32_t *key,
                                  const void *message, size_t size,
                                  const octa_signature_options *options, octa_job *job,
                                  const octa_eddsa_signer *signer)
{
    const octa_curve_info *info = signer->eddsa->info;
    octa_job_header *header = octa_header_of(job);
    octa_signature_options given;
    const bool valid = octa_eddsa_options(&given, options) && octa_eddsa_is_key(key, info) &&
                       octa_is_buffer(message, size) &&
                       (given.variant != OCTA_PREHASH_DIGEST || size == OCTA_PREHASH_SIZE);
    const octa_buffers buffers = {signature,
                                  2 * (size_t)info->size,
                                  {[GIVEN_KEY] = {key, info->signing_key_size},
                                   [GIVEN_MESSAGE] = {message, size},
                                   [GIVEN_CONTEXT] = {given.context, given.context_size}}};
    octa_status status = octa_job_open(device, header, valid, &buffers, info);
    if (status != OCTA_OK) {
        return status;
    }
    if (given.variant == OCTA_PREHASH) { /* which is the start of that digest */
        status = octa_eddsa_digest(signer->eddsa, header, message, size, OCTA_MESSAGE_CHANGED);
        message = header->scratch;
        size = OCTA_PREHASH_SIZE;
    }
    header->signing = &signer->steps;
    job->message = message;
    job->message_size = size;
    memcpy(&job->options, &given, sizeof given);
    const bool is_in_slot = OCTA_HASH_OPTION && *key & OCTA_TAG_IN_SLOT;
    copy_inputs(job, key, is_in_slot);
    if (status == OCTA_OK && given.hedge != NULL) {
        status = given.hedge->draw != NULL ? given.hedge->draw(job) : OCTA_BAD_ARGUMENT;
    }
    if (status == OCTA_OK && is_in_slot) {
        return octa_job_start_in_slot(header, OCTA_COMMAND_CODE_SIGN_BEGIN, key, public_key_of(job),
                                      NULL);
    }
    if (status == OCTA_OK) {
        status = derive_nonce(job);
    }
    status = octa_start_base_multiple(header, status);
    octa_wipe_stack();
    return status;
}

/* S = r + k a */
static OCTA_INLINE octa_status derive_s(octa_job *job, uint8_t *s, bool checks_nonce)
{
    const uint8_t *r = job->header.scalar, *a = job->key;
    octa_device *core = octa_trusted_core(&job->header);
    octa_status status = octa_eddsa_challenge(job, s, checks_nonce);
    if (status == OCTA_OK) {
        status = OCTA_ON_CORE(core, multiply_add, s, a, r);
    }
    if (status == OCTA_LEFT_TO_CPU) {
        signer_of(job)->multiply_add(s, s, a, r);
        status = OCTA_OK;
    }
    return status;
}

/* octa_job_await calls this when R has come. */
octa_status octa_eddsa_complete(octa_job_header *header)
{
    octa_job *job = octa_whole_job(header);
    octa_status status = check_inputs(job);
    if (octa_uses_slot(header)) {
        return status;
    }
    const size_t size = header->info->size;
    const bool is_on_core = octa_has_core_hash(octa_trusted_core(header));
    uint8_t *s = header->result + size, *again = s + size; /* only 25519 has the hash option */
    if (status == OCTA_OK) {
        status = derive_s(job, s, is_on_core || !is_short(job));
    }
    if (status == OCTA_OK && is_on_core) {
        status = derive_s(job, again, false);
        if (status == OCTA_OK && !octa_equal(again, s, size)) {
            status = octa_blame_for_mismatch(job);
        }
    }
    octa_wipe_stack();
    return status;
}
