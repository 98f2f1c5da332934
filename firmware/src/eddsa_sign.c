/* EdDSA keys and signatures (RFC 8032, sections 3.2 and 3.3):
 *
 *     a, prefix = H(seed)          A = a B
 *     r = H(prefix, M)             R = r B
 *     k = H(R, A, M)               S = r + k a
 *
 * One nonce under two challenges gives the key away, and the caller's memory can change at any
 * time. So a job signs with a copy of the key, and of the message and the context if they fit.
 * Otherwise the bytes that reach the challenge must also give the nonce again.
 */
#include "octa_eddsa.h"

#define PIECE_SIZE 128U

enum { GIVEN_KEY, GIVEN_MESSAGE, GIVEN_CONTEXT }; /* the inputs of a signature's job */

/* Of the scalar, the prefix and the public key. */
static size_t key_bytes_size(const octa_curve_info *info)
{
    return (size_t)octa_short_product(info->size, 3);
}

/* The last word of a key object. */
static size_t checksum_at(const octa_curve_info *info)
{
    return info->signing_key_size / sizeof(uint32_t) - 1;
}

/* Ties a key's halves together. One that another context is replacing may have the new secret and
 * the old public key, and a signature by those would give the key away. */
OCTA_NOINLINE static void add_up(uint32_t *checksum, const uint8_t *bytes,
                                 const octa_curve_info *info)
{
    uint32_t sum = 0;
    for (const uint8_t *end = bytes + key_bytes_size(info); bytes != end; bytes++) {
        sum = (sum << 7 | sum >> 25) ^ *bytes;
    }
    *checksum = sum; /* a returned value could be spilled where no wipe reaches */
}

OCTA_NOINLINE static bool is_key(const uint32_t *key, const octa_curve_info *info)
{
    const uint32_t tag = octa_tag(OCTA_TAG_SIGNING_KEY, info);
    return octa_key_is_held(key, tag) || octa_key_is_in_slot(key, tag);
}

/* Protection keeps the hashing of secrets, and the steps that check the core, on the CPU. */
static octa_device *trusted_core(const octa_job_header *job)
{
    return OCTA_HASH_OPTION && job->device->protection.source == NULL ? job->device : NULL;
}

/* Puts the hash of a seed or a message in the job's scratch. */
OCTA_NOINLINE static octa_status take_digest(const octa_eddsa *eddsa, octa_job_header *job,
                                             const void *bytes, size_t size)
{
    octa_hash_state state;
    eddsa->hash_begin(&state);
    return octa_eddsa_end(eddsa, trusted_core(job), &state, bytes, size, job->scratch,
                          OCTA_EARLY_DIGEST);
}

/* Starts scalar * B if all went well so far, or else closes the job. */
static octa_status start_base_multiple(octa_job_header *job, octa_status so_far,
                                       const uint8_t *scalar)
{
    return so_far == OCTA_OK
               ? octa_job_start(job, OCTA_COMMAND_CODE_BASE_MULTIPLY, scalar, NULL, NULL)
               : octa_job_close(job, so_far);
}

octa_status octa_eddsa_load_key(octa_device *device, uint32_t *key, const uint8_t *seed,
                                const octa_eddsa_signer *signer)
{
    const octa_curve_info *info = signer->eddsa->info;
    const size_t size = info->size;
    octa_job_header header, *job = &header;
    uint8_t loaded[3 * OCTA_MOST_BYTES]; /* apart, since the seed may lie in `key` */
    const octa_buffers buffers = {loaded + 2 * size, size, {{seed, size}, {seed, 0}, {seed, 0}}};
    octa_status status = octa_job_open(device, job, key && seed, &buffers, info);
    if (status == OCTA_OK) {
        status = take_digest(signer->eddsa, job, seed, size);
        memcpy(loaded, job->scratch, 2 * size);
        signer->clamp(loaded);
        status = start_base_multiple(job, status, loaded);
        octa_wipe_stack(); /* while the core works */
        status = octa_job_await(job, status);
    }
    if (status == OCTA_OK) {
        memcpy(octa_key_bytes(key), loaded, key_bytes_size(info));
        *key = octa_tag(OCTA_TAG_SIGNING_KEY, info);
        add_up(&key[checksum_at(info)], loaded, info);
        octa_wipe_shallow_stack();
    } else {
        octa_fail_keeping(status, key, info->signing_key_size, seed, size);
    }
    octa_wipe(loaded, sizeof loaded);
    return status;
}

octa_status octa_eddsa_public_key(octa_device *device, uint8_t *public_key, const uint32_t *key,
                                  const octa_curve_info *info)
{
    const size_t size = info->size;
    octa_status status = octa_check_curve(device, public_key && is_key(key, info), info);
    if (status == OCTA_OK && OCTA_HASH_OPTION && *key & OCTA_TAG_IN_SLOT) {
        status = octa_slot_public_key(device, public_key, key, octa_key_bytes(key) + 2 * size);
    } else if (status == OCTA_OK) {
        octa_move(public_key, octa_key_bytes(key) + 2 * size, size);
    }
    return status == OCTA_OK
               ? OCTA_OK
               : octa_fail_keeping(status, public_key, size, key, info->signing_key_size);
}

/* ---- The copies ---- */

static bool is_short(const octa_job *job)
{
    const size_t room = sizeof job->short_message;
    return job->options.context_size <= room &&
           job->message_size <= room - job->options.context_size;
}

/* A copy that the compiler may not replace by a second look at `from`. */
OCTA_NOINLINE static void snapshot(uint8_t *to, const void *from, size_t size)
{
    if (size > 0 && to != from) {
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
    snapshot(job->key + blank, octa_key_bytes(key) + blank,
             key_bytes_size(job->header.info) - blank);
    if (is_short(job)) {
        uint8_t *context = job->short_message + job->message_size;
        snapshot(job->short_message, job->message, job->message_size);
        snapshot(context, job->options.context, job->options.context_size);
        job->message = job->short_message;
        job->options.context = context;
    }
}

OCTA_NOINLINE static bool is_unchanged(const struct octa_span *given, const void *copy)
{
    return copy == given->bytes || octa_equal(copy, given->bytes, given->size) == 1;
}

/* A signature of the copies would be safe, but not of what the caller has now. */
OCTA_NOINLINE static octa_status check_inputs(const octa_job *job)
{
    const struct octa_span *given = job->header.buffers.inputs;
    const uint32_t *key = given[GIVEN_KEY].bytes;
    if (!is_key(key, job->header.info)) {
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
    add_up(&checksum, job->key, job->header.info);
    return checksum == key[checksum_at(job->header.info)] ? OCTA_OK : OCTA_FAULT;
}

/* ---- The hashes ---- */

static const octa_eddsa_signer *signer_of(const octa_job *job)
{
    return (const octa_eddsa_signer *)job->header.signing;
}

static void absorb_operand(const octa_job *job, octa_hash_state *state, const uint8_t *operand)
{
    signer_of(job)->eddsa->hash_absorb(state, operand, job->header.info->size);
}

static const uint8_t *prefix_of(const octa_job *job)
{
    return job->key + job->header.info->size;
}

static const uint8_t *public_key_of(const octa_job *job)
{
    return job->key + 2 * (size_t)job->header.info->size;
}

/* r = H(prefix, M) */
OCTA_NOINLINE static octa_status derive_nonce(octa_job *job)
{
    const octa_eddsa *eddsa = signer_of(job)->eddsa;
    octa_hash_state state;
    octa_eddsa_begin(eddsa, &state, &job->options);
    absorb_operand(job, &state, prefix_of(job));
    return octa_eddsa_end(eddsa, trusted_core(&job->header), &state, job->message,
                          job->message_size, job->header.scalar, OCTA_SECRET_SCALAR);
}

/* k = H(R, A, M). If it `checks_nonce`, the same reading of each byte must give r again. */
OCTA_NOINLINE static octa_status derive_challenge(octa_job *job, uint8_t *k, bool checks_nonce)
{
    const octa_eddsa *eddsa = signer_of(job)->eddsa;
    octa_device *core = trusted_core(&job->header);
    octa_hash_state of_k, of_r;
    octa_eddsa_begin(eddsa, &of_k, &job->options);
    if (checks_nonce) {
        memcpy(&of_r, &of_k, sizeof of_r);
        absorb_operand(job, &of_r, prefix_of(job));
    }
    absorb_operand(job, &of_k, job->header.result);
    absorb_operand(job, &of_k, public_key_of(job));

    const uint8_t *message = job->message;
    size_t unread = job->message_size;
    octa_status status = OCTA_OK;
    if (checks_nonce) {
        uint8_t piece[PIECE_SIZE];
        while (unread > 0 && status == OCTA_OK) {
            const size_t size = unread < sizeof piece ? unread : sizeof piece;
            snapshot(piece, message, size);
            status = octa_eddsa_absorb(eddsa, core, &of_r, piece, size);
            if (status == OCTA_OK) {
                status = octa_eddsa_absorb(eddsa, core, &of_k, piece, size);
            }
            message += size;
            unread -= size;
        }
        if (status == OCTA_OK) {
            status = octa_eddsa_end(eddsa, core, &of_r, NULL, 0, piece, OCTA_LATE_SCALAR);
        }
        if (status == OCTA_OK && !octa_equal(piece, job->header.scalar, eddsa->info->size)) {
            status = is_short(job) ? OCTA_FAULT : OCTA_MESSAGE_CHANGED;
        }
    }
    return status == OCTA_OK
               ? octa_eddsa_end(eddsa, core, &of_k, message, unread, k, OCTA_LATE_SCALAR)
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
    const bool valid = octa_eddsa_options(&given, options) && is_key(key, info) &&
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
        status = take_digest(signer->eddsa, header, message, size);
        message = header->scratch;
        size = OCTA_PREHASH_SIZE;
    }
    header->signing = &signer->steps;
    job->message = message;
    job->message_size = size;
    memcpy(&job->options, &given, sizeof given);
    const bool is_in_slot = OCTA_HASH_OPTION && *key & OCTA_TAG_IN_SLOT;
    copy_inputs(job, key, is_in_slot);
    if (status == OCTA_OK && is_in_slot) {
        return octa_job_start_in_slot(header, OCTA_COMMAND_CODE_SIGN_BEGIN, key, public_key_of(job),
                                      NULL);
    }
    if (status == OCTA_OK) {
        status = derive_nonce(job);
    }
    status = start_base_multiple(header, status, header->scalar);
    octa_wipe_stack();
    return status;
}

/* S = r + k a. octa_job_await calls this when R has come. */
octa_status octa_eddsa_complete(octa_job_header *header)
{
    octa_job *job = octa_whole_job(header);
    octa_status status = check_inputs(job);
    if (octa_uses_slot(header)) {
        return status;
    }
    uint8_t *s = header->result + header->info->size;
    const uint8_t *r = header->scalar, *a = job->key;
    octa_device *core = trusted_core(header);
    if (status == OCTA_OK) {
        status = derive_challenge(job, s, !is_short(job));
    }
    if (status == OCTA_OK) {
        status = OCTA_ON_CORE(core, multiply_add, s, a, r);
        if (status == OCTA_LEFT_TO_CPU) {
            signer_of(job)->multiply_add(s, s, a, r);
            status = OCTA_OK;
        }
    }
    octa_wipe_stack();
    return status;
}

/* A signature made with another nonce verifies, and still gives the key away. A slot's nonce is out
 * of reach, and the core has hashed it twice. */
octa_status octa_eddsa_hash_again(octa_job_header *header)
{
    const octa_status status =
        derive_challenge(octa_whole_job(header), header->scalar, !octa_uses_slot(header));
    octa_wipe_stack();
    return status;
}
