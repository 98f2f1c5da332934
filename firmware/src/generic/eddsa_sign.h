/* EdDSA keys and signatures (RFC 8032, sections 3.2 and 3.3). It follows eddsa.h. */

typedef CALL(_key) signing_key;

static bool is_loaded(const signing_key *key)
{
    return key != NULL && key->tag == KEY_TAG;
}

static octa_status start_base_multiply(octa_task *task, const uint8_t scalar[SIZE])
{
    const octa_request request = {OCTA_COMMAND_CODE_BASE_MULTIPLY, scalar, NULL, NULL, NULL};
    return octa_task_start(task, &request);
}

octa_status CALL(_load_key)(octa_device *device, signing_key *key, const uint8_t seed[SIZE])
{
    eddsa_job job;
    octa_task *task = &job.task;
    octa_status status =
        octa_task_open(device, task, key && seed, key ? key->public_key : NULL, SIZE, SCHEME);
    if (status != OCTA_OK) {
        return octa_fail(status, key, sizeof *key);
    }
    uint8_t *digest = octa_digest(task, SIZE);
    hash(digest, 2 * SIZE, seed, SIZE);
    key->tag = 0; /* until the public half matches the new secret half */
    memcpy(key->scalar, digest, SIZE);
    memcpy(key->prefix, digest + SIZE, SIZE);
    scalar_clamp(key->scalar);
    status = start_base_multiply(task, key->scalar);
    octa_wipe_stack(); /* while the core works */
    status = octa_task_await(task, status);
    if (status != OCTA_OK) {
        return octa_fail(status, key, sizeof *key);
    }
    key->tag = KEY_TAG;
    return OCTA_OK;
}

octa_status CALL(_public_key)(octa_device *device, uint8_t public_key[SIZE], const signing_key *key)
{
    const octa_status status = octa_check_scheme(device, public_key && is_loaded(key), SCHEME);
    if (status != OCTA_OK) {
        return octa_fail(status, public_key, SIZE);
    }
    octa_move(public_key, key->public_key, SIZE);
    return OCTA_OK;
}

/* r = H(prefix, message) */
OCTA_NOINLINE static void derive_nonce(octa_task *task)
{
    const signing_key *key = task->key;
    hash_state state;
    begin(&state, &task->options, key->prefix);
    hash_absorb(&state, task->message, task->message_size);
    end(&state, octa_nonce(task, SIZE));
}

/* k = H(R, A, message) */
OCTA_NOINLINE static void derive_challenge(octa_task *task, uint8_t *challenge)
{
    const signing_key *key = task->key;
    hash_state state;
    begin(&state, &task->options, octa_result(task));
    hash_absorb(&state, key->public_key, SIZE);
    hash_absorb(&state, task->message, task->message_size);
    end(&state, challenge);
}

/* S = r + k * a */
static octa_status complete_signature(octa_task *task)
{
    const signing_key *key = task->key;
    uint8_t *s = octa_result(task) + SIZE;
    if (key->tag != KEY_TAG) { /* wiped meanwhile: S would be the nonce itself */
        return OCTA_BAD_ARGUMENT;
    }
    derive_challenge(task, s);
    scalar_multiply_add(s, s, key->scalar, octa_nonce(task, SIZE));
    octa_wipe_stack();
    return OCTA_OK;
}

static inline octa_status start_signing(octa_device *device, octa_task *task, uint8_t *signature,
                                        const signing_key *key, const void *message, size_t size,
                                        const octa_signature_options *options)
{
    static const struct octa_signer SIGNER = {derive_nonce, derive_challenge, complete_signature,
                                              offsetof(signing_key, public_key)};
    options = checked(options);
    const bool valid = options && is_loaded(key) && octa_is_buffer(message, size) &&
                       (options->variant != OCTA_PREHASH_DIGEST || size == PREHASH_SIZE);
    octa_status status = octa_task_open(device, task, valid, signature, 2 * SIZE, SCHEME);
    if (status != OCTA_OK) {
        return status;
    }
    if (options->variant == OCTA_PREHASH) {
        hash(octa_digest(task, SIZE), PREHASH_SIZE, message, size);
        message = octa_digest(task, SIZE);
        size = PREHASH_SIZE;
    }
    task->signer = &SIGNER;
    task->key = key;
    task->message = message;
    task->message_size = size;
    task->options = *options;
    derive_nonce(task);
    status = start_base_multiply(task, octa_nonce(task, SIZE));
    octa_wipe_stack();
    return status;
}

octa_status CALL(_sign_start)(octa_device *device, octa_job *job, uint8_t signature[2 * SIZE],
                              const signing_key *key, const void *message, size_t size,
                              const octa_signature_options *options)
{
    return start_signing(device, octa_task_of(job), signature, key, message, size, options);
}

octa_status CALL(_sign)(octa_device *device, uint8_t signature[2 * SIZE], const signing_key *key,
                        const void *message, size_t size, const octa_signature_options *options)
{
    eddsa_job job;
    return octa_task_await(
        &job.task, start_signing(device, &job.task, signature, key, message, size, options));
}
