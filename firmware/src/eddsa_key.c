/* EdDSA keys (RFC 8032, section 3.2):
 *
 *     a, prefix = H(seed)          A = a B
 *
 * All three are made apart, in `loaded`, since the seed may lie in the key object. The steps are
 * inline, since most programs link only one of the calls that take them.
 */
#include "octa_eddsa.h"

typedef struct octa_loading octa_loading;

OCTA_NOINLINE void octa_eddsa_add_up(uint32_t *checksum, const uint8_t *bytes,
                                     const octa_curve_info *info)
{
    uint32_t sum = 0;
    for (const uint8_t *end = bytes + key_bytes_size(info); bytes != end; bytes++) {
        sum = (sum << 7 | sum >> 25) ^ *bytes;
    }
    *checksum = sum; /* a returned value could be spilled where no wipe reaches */
}

OCTA_NOINLINE bool octa_eddsa_is_key(const uint32_t *key, const octa_curve_info *info)
{
    const uint32_t tag = octa_tag(OCTA_TAG_SIGNING_KEY, info);
    return octa_key_is_held(key, tag) || octa_key_is_in_slot(key, tag);
}

/* Opens a job that will deliver A, and derives the rest. A failure closes it. */
static OCTA_INLINE octa_status expand(octa_device *device, octa_job_header *job,
                                      const octa_loading *loading, const octa_eddsa_signer *signer)
{
    const size_t size = loading->info->size;
    const uint8_t *seed = loading->seed;
    const octa_buffers buffers = {
        loading->loaded + 2 * size, size, {{seed, 0}, {seed, 0}, {seed, 0}}};
    octa_status status = octa_job_open(device, job, loading->key && seed, &buffers, loading->info);
    if (status != OCTA_OK) {
        return status;
    }
    status = octa_eddsa_digest(signer->eddsa, job, seed, size, OCTA_FAULT);
    memcpy(loading->loaded, job->scratch, 2 * size);
    signer->clamp(loading->loaded);
    return status == OCTA_OK ? OCTA_OK : octa_job_close(job, status);
}

static OCTA_INLINE octa_status start(octa_job_header *job, octa_status so_far,
                                     const octa_loading *loading)
{
    octa_status status = so_far;
    if (status == OCTA_OK) {
        memcpy(job->scalar, loading->loaded, loading->info->size);
        status = octa_start_base_multiple(job, OCTA_OK);
    }
    octa_wipe_stack(); /* while the core works */
    return status;
}

static OCTA_INLINE octa_status end(octa_status status, const octa_loading *loading)
{
    const octa_curve_info *info = loading->info;
    uint32_t *key = loading->key;
    if (status == OCTA_OK) {
        memcpy(octa_key_bytes(key), loading->loaded, key_bytes_size(info));
        *key = octa_tag(OCTA_TAG_SIGNING_KEY, info);
        octa_eddsa_add_up(&key[checksum_at(info)], loading->loaded, info);
        octa_wipe_shallow_stack();
    } else {
        octa_fail_keeping(status, key, info->signing_key_size, loading->seed, info->size);
    }
    return octa_fail(status, loading->loaded, key_bytes_size(info));
}

octa_status octa_eddsa_load_key(octa_device *device, uint32_t *key, const uint8_t *seed,
                                const octa_eddsa_signer *signer)
{
    octa_job_header job;
    uint8_t loaded[3 * OCTA_MOST_BYTES];
    const octa_loading loading = {NULL, key, seed, loaded, signer->eddsa->info};
    const octa_status started = start(&job, expand(device, &job, &loading, signer), &loading);
    return end(octa_job_await(&job, started), &loading);
}

octa_status octa_eddsa_load_key_start(octa_device *device, uint32_t *key, const uint8_t *seed,
                                      const octa_eddsa_signer *signer, octa_job *job)
{
    const octa_curve_info *info = signer->eddsa->info;
    if (job == NULL) {
        return octa_fail_keeping(OCTA_BAD_ARGUMENT, key, info->signing_key_size, seed, info->size);
    }
    const octa_loading loading = {end, key, seed, job->key, info};
    const octa_status status =
        start(&job->header, expand(device, &job->header, &loading, signer), &loading);
    if (status != OCTA_OK) {
        return end(status, &loading);
    }
    memcpy(&job->aside.loading, &loading, sizeof loading);
    return OCTA_OK;
}

/* Other threads may be at the memo. A torn one fails its check, so it needs no lock. */
static void copy_memo(volatile uint8_t *to, const volatile uint8_t *from, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        to[i] = from[i];
    }
}

/* The memo is A, and the start of H(a, prefix, A), which only the seed's owner can make. */
octa_status octa_eddsa_reload_key(octa_device *device, uint32_t *key, const uint8_t *seed,
                                  const octa_eddsa_signer *signer)
{
    const octa_eddsa *eddsa = signer->eddsa;
    const size_t size = eddsa->info->size, tie_size = sizeof device->memo - size;
    octa_job_header job;
    uint8_t loaded[3 * OCTA_MOST_BYTES], memo[sizeof device->memo], *public_key = loaded + 2 * size;
    const octa_loading loading = {NULL, key, seed, loaded, eddsa->info};
    octa_status status = expand(device, &job, &loading, signer);
    if (status == OCTA_OK) {
        copy_memo(memo, device->memo, sizeof memo);
        memcpy(public_key, memo, size);
        status = octa_eddsa_digest(eddsa, &job, loaded, 3 * size, OCTA_FAULT);
        if (status == OCTA_OK && !octa_equal(job.scratch, memo + size, tie_size)) {
            status = octa_job_await(&job, start(&job, OCTA_OK, &loading));
            job.device = device;
            if (status == OCTA_OK) {
                status = octa_eddsa_digest(eddsa, &job, loaded, 3 * size, OCTA_FAULT);
            }
            if (status == OCTA_OK) {
                copy_memo(device->memo, public_key, size);
                copy_memo(device->memo + size, job.scratch, tie_size);
            }
        }
        octa_wipe(&job, sizeof job);
        octa_wipe(memo, sizeof memo);
    }
    octa_wipe_stack();
    return end(status, &loading);
}

octa_status octa_eddsa_public_key(octa_device *device, uint8_t *public_key, const uint32_t *key,
                                  const octa_curve_info *info)
{
    const size_t size = info->size;
    const bool valid = public_key != NULL && octa_eddsa_is_key(key, info);
    octa_status status = octa_check_curve(device, valid, info);
    if (status == OCTA_OK && OCTA_HASH_OPTION && *key & OCTA_TAG_IN_SLOT) {
        status = octa_slot_public_key(device, public_key, key, octa_key_bytes(key) + 2 * size);
    } else if (status == OCTA_OK) {
        octa_move(public_key, octa_key_bytes(key) + 2 * size, size);
    }
    return status == OCTA_OK
               ? OCTA_OK
               : octa_fail_keeping(status, public_key, size, key, info->signing_key_size);
}

static bool is_neutral(const uint8_t *point, size_t size)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): another file refused null */
    uint32_t difference = point[0] ^ 1U;
    for (size_t i = 1; i < size; i++) {
        difference |= point[i];
    }
    return difference == 0;
}

octa_status octa_eddsa_check_public_key(octa_device *device, const uint8_t *public_key,
                                        const uint8_t *order, const octa_curve_info *info)
{
    octa_job_header job;
    uint8_t product[OCTA_MOST_BYTES];
    const octa_buffers buffers = {product, info->size, {{order, 0}, {order, 0}, {order, 0}}};
    octa_status status = octa_job_open(device, &job, public_key != NULL, &buffers, info);
    if (status == OCTA_OK) {
        status = octa_job_start(&job, OCTA_COMMAND_CODE_POINT_MULTIPLY, order, public_key, NULL);
    }
    status = octa_job_await(&job, status);
    if (status != OCTA_OK) {
        return status;
    }
    return is_neutral(product, info->size) && !is_neutral(public_key, info->size) ? OCTA_OK
                                                                                  : OCTA_BAD_POINT;
}
