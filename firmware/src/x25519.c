/* X25519 (RFC 7748). The back end clamps the scalar and masks the point. */
#include "arguments.h"
#include "job.h"
#include "octacurve_constants.h"
#include "words.h"

static const uint8_t BASE_POINT[OCTA_X25519_SIZE] = {OCTA_CURVE_BASE_U};

octa_status octa_x25519_load_key(octa_device *device, octa_x25519_key *key,
                                 const uint8_t secret[OCTA_X25519_SIZE])
{
    const octa_status status = octa_check(device, key && secret);
    if (status != OCTA_OK) {
        return octa_fail(status, key, sizeof *key);
    }
    octa_move(key->scalar, secret);
    key->tag = OCTA_TAG_X25519_KEY;
    return OCTA_OK;
}

octa_status octa_x25519_start(octa_device *device, octa_job *job, uint8_t shared[OCTA_X25519_SIZE],
                              const octa_x25519_key *key, const uint8_t peer[OCTA_X25519_SIZE])
{
    const bool valid = key && key->tag == OCTA_TAG_X25519_KEY && peer;
    const octa_status status = octa_job_open(device, job, valid, shared, OCTA_X25519_SIZE);
    if (status != OCTA_OK) {
        return status;
    }
    const octa_request request = {OCTA_COMMAND_CODE_EXCHANGE, key->scalar, peer, NULL, NULL};
    return octa_job_start(job, &request);
}

octa_status octa_x25519(octa_device *device, uint8_t shared[OCTA_X25519_SIZE],
                        const octa_x25519_key *key, const uint8_t peer[OCTA_X25519_SIZE])
{
    octa_job job;
    return octa_job_await(&job, octa_x25519_start(device, &job, shared, key, peer));
}

octa_status octa_x25519_public_key(octa_device *device, uint8_t public_key[OCTA_X25519_SIZE],
                                   const octa_x25519_key *key)
{
    return octa_x25519(device, public_key, key, BASE_POINT);
}
