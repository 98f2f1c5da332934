/* EdDSA verification (RFC 8032, section 3.4). It follows eddsa.h. This computes the challenge; the
 * back end checks the encodings and the equation. */

typedef CALL(_verifier) eddsa_verifier;

static bool is_open(const eddsa_verifier *verifier)
{
    return verifier != NULL && verifier->challenge.tag == HASH_TAG;
}

octa_status CALL(_verify_init)(octa_device *device, eddsa_verifier *verifier,
                               const uint8_t signature[2 * SIZE], const uint8_t public_key[SIZE],
                               const octa_signature_options *options)
{
    options = checked(options);
    const bool valid = verifier && signature && public_key && options;
    const octa_status status = octa_check_scheme(device, valid, SCHEME);
    if (status != OCTA_OK) {
        return octa_fail(status, verifier, sizeof *verifier);
    }
    /* Hashing the copies means that what is hashed is what is checked, even in shared memory. */
    memcpy(verifier->signature, signature, sizeof verifier->signature);
    memcpy(verifier->public_key, public_key, sizeof verifier->public_key);
    verifier->variant = options->variant;
    verifier->message_size = 0;
    begin(&verifier->challenge, options, verifier->signature);
    hash_absorb(&verifier->challenge, verifier->public_key, SIZE);
    if (verifier->variant == OCTA_PREHASH) {
        hash_begin(&verifier->prehash);
    }
    return OCTA_OK;
}

octa_status CALL(_verify_update)(octa_device *device, eddsa_verifier *verifier, const void *piece,
                                 size_t size)
{
    const bool valid = is_open(verifier) && octa_is_buffer(piece, size);
    const octa_status status = octa_check_scheme(device, valid, SCHEME);
    if (status != OCTA_OK) {
        return octa_fail(status, verifier, sizeof *verifier);
    }
    const bool prehash = verifier->variant == OCTA_PREHASH;
    hash_absorb(prehash ? &verifier->prehash : &verifier->challenge, piece, size);
    verifier->message_size += size;
    return OCTA_OK;
}

static inline octa_status start_verifying(octa_device *device, octa_task *task,
                                          eddsa_verifier *verifier)
{
    const bool valid = is_open(verifier) && (verifier->variant != OCTA_PREHASH_DIGEST ||
                                             verifier->message_size == PREHASH_SIZE);
    octa_status status = octa_task_open(device, task, valid, NULL, 0, SCHEME);
    if (status == OCTA_OK) {
        uint8_t *challenge = octa_nonce(task, SIZE);
        const octa_request request = {OCTA_COMMAND_CODE_VERIFY, challenge, verifier->public_key,
                                      verifier->signature, NULL};
        if (verifier->variant == OCTA_PREHASH) {
            hash_end(&verifier->prehash, octa_digest(task, SIZE), PREHASH_SIZE);
            hash_absorb(&verifier->challenge, octa_digest(task, SIZE), PREHASH_SIZE);
        }
        end(&verifier->challenge, challenge);
        status = octa_task_start(task, &request);
    }
    octa_wipe(verifier, sizeof *verifier);
    return status;
}

octa_status CALL(_verify_final_start)(octa_device *device, octa_job *job, eddsa_verifier *verifier)
{
    return start_verifying(device, octa_task_of(job), verifier);
}

octa_status CALL(_verify_final)(octa_device *device, eddsa_verifier *verifier)
{
    eddsa_job job;
    return octa_task_await(&job.task, start_verifying(device, &job.task, verifier));
}

octa_status CALL(_verify)(octa_device *device, const uint8_t signature[2 * SIZE],
                          const uint8_t public_key[SIZE], const void *message, size_t size,
                          const octa_signature_options *options)
{
    eddsa_verifier verifier;
    octa_status status = CALL(_verify_init)(device, &verifier, signature, public_key, options);
    if (status == OCTA_OK) {
        status = CALL(_verify_update)(device, &verifier, message, size);
    }
    return status == OCTA_OK ? CALL(_verify_final)(device, &verifier) : status;
}
