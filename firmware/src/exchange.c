#include "octa_exchange.h"

octa_status octa_exchange_load_key(const octa_device *device, uint32_t *key, const uint8_t *secret,
                                   const octa_curve_info *info)
{
    const octa_status status = octa_check_curve(device, key && secret, info);
    if (status != OCTA_OK) {
        return octa_fail_keeping(status, key, sizeof *key + info->size, secret, info->size);
    }
    octa_move(octa_key_bytes(key), secret, info->size);
    *key = octa_tag(OCTA_TAG_EXCHANGE_KEY, info);
    return OCTA_OK;
}

octa_status octa_exchange_start(octa_device *device, uint8_t *shared, const uint32_t *key,
                                const uint8_t *peer, const octa_curve_info *info,
                                octa_job_header *job)
{
    const uint32_t tag = octa_tag(OCTA_TAG_EXCHANGE_KEY, info);
    const bool is_in_slot = octa_key_is_in_slot(key, tag);
    const bool valid = (octa_key_is_held(key, tag) || is_in_slot) && peer;
    const size_t size = info->size;
    const octa_buffers buffers = {
        shared, size, {{key, sizeof *key + size}, {peer, size}, {peer, 0}}};
    const octa_status status = octa_job_open(device, job, valid, &buffers, info);
    if (status != OCTA_OK) {
        return status;
    }
    const uint8_t *bytes = octa_key_bytes(key);
    return is_in_slot
               ? octa_job_start_in_slot(job, OCTA_COMMAND_CODE_KEY_EXCHANGE, key, bytes, peer)
               : octa_job_start(job, OCTA_COMMAND_CODE_EXCHANGE, bytes, peer, NULL);
}

octa_status octa_exchange_public_key_start(octa_device *device, uint8_t *public_key,
                                           const uint32_t *key, const octa_curve_info *info,
                                           octa_job_header *job)
{
    const uint32_t tag = octa_tag(OCTA_TAG_EXCHANGE_KEY, info);
    const bool is_in_slot = octa_key_is_in_slot(key, tag);
    const size_t size = info->size;
    const octa_buffers buffers = {
        public_key, size, {{key, sizeof *key + size}, {key, 0}, {key, 0}}};
    const octa_status status =
        octa_job_open(device, job, octa_key_is_held(key, tag) || is_in_slot, &buffers, info);
    if (status != OCTA_OK) {
        return status;
    }
    const uint8_t *bytes = octa_key_bytes(key);
    return is_in_slot ? octa_job_start_in_slot(job, OCTA_COMMAND_CODE_KEY_EXCHANGE_PUBLIC, key,
                                               bytes, NULL)
                      : octa_job_start(job, OCTA_COMMAND_CODE_EXCHANGE_PUBLIC, bytes, NULL, NULL);
}

octa_status octa_exchange_public_key(octa_device *device, uint8_t *public_key, const uint32_t *key,
                                     const octa_curve_info *info)
{
    if (octa_key_is_in_slot(key, octa_tag(OCTA_TAG_EXCHANGE_KEY, info))) { /* its object has it */
        const octa_status status =
            octa_slot_public_key(device, public_key, key, octa_key_bytes(key));
        return status == OCTA_OK ? OCTA_OK
                                 : octa_fail_keeping(status, public_key, info->size, key,
                                                     sizeof *key + info->size);
    }
    octa_job_header job;
    return octa_job_await(&job,
                          octa_exchange_public_key_start(device, public_key, key, info, &job));
}
