/* Every call that takes a secret, as functions for tracing.py to run. */

#include "../../firmware/src/job.h"
#include "../../firmware/src/scalar.h"
#include "octacurve.h"

static const uint8_t TEXT[] = "public";

static octa_device device_at(uintptr_t core)
{
    const octa_config config = {.base = core};
    octa_device device;
    /* A failure shows in the first call. */
    (void)(core ? octa_init_accelerator(&device, &config) : octa_init_software(&device, NULL));
    return device;
}

octa_status x25519(uint8_t *out, const uint8_t *secret, const uint8_t *point, uintptr_t core)
{
    octa_device device = device_at(core);
    octa_x25519_key key;
    (void)octa_x25519_load_key(&device, &key, secret);
    return point ? octa_x25519(&device, out, &key, point)
                 : octa_x25519_public_key(&device, out, &key);
}

/* Gives the public key, then a signature in each variant. */
octa_status sign(uint8_t *out, const uint8_t *secret, const uint8_t *point, uintptr_t core)
{
    octa_device device = device_at(core);
    octa_ed25519_key key;
    (void)point;
    (void)octa_ed25519_load_key(&device, &key, secret);
    octa_status status = octa_ed25519_public_key(&device, out, &key);
    out += OCTA_ED25519_PUBLIC_KEY_SIZE;
    for (int variant = OCTA_PURE; variant <= OCTA_PREHASH && status == OCTA_OK; variant++) {
        const size_t context_size = variant == OCTA_PURE ? 0 : sizeof TEXT;
        const octa_signature_options options = {(octa_variant)variant, TEXT, context_size};
        status = octa_ed25519_sign(&device, out, &key, TEXT, sizeof TEXT, &options);
        out += OCTA_ED25519_SIGNATURE_SIZE;
    }
    return status;
}

octa_status multiply(uint8_t *out, const uint8_t *secret, const uint8_t *point, uintptr_t core)
{
    octa_device device = device_at(core);
    return octa_ed25519_multiply(&device, out, secret, point);
}

octa_status sha512(uint8_t *out, const uint8_t *secret, const uint8_t *point, uintptr_t core)
{
    octa_device device = device_at(core);
    (void)point;
    return octa_sha512(&device, out, secret, OCTA_BYTES);
}

/* Signing hashes its scalars, so edge values can reach the next two only from inside. */

octa_status base_multiply(uint8_t *out, const uint8_t *secret, const uint8_t *point, uintptr_t core)
{
    octa_device device = device_at(core);
    OCTA_JOB_FOR(OCTA_BYTES) job;
    octa_task *task = &job.task;
    uint8_t scalar[OCTA_BYTES];
    memcpy(scalar, secret, sizeof scalar);
    scalar[OCTA_BYTES - 1] &= 0x7FU; /* as in every scalar that signing makes */
    const octa_request request = {.command = OCTA_COMMAND_CODE_BASE_MULTIPLY, .scalar = scalar};
    (void)point;
    const octa_status status =
        octa_task_open(&device, task, true, out, OCTA_BYTES, &octa_scheme_25519);
    return status == OCTA_OK ? octa_task_await(task, octa_task_start(task, &request)) : status;
}

/* Gives r = secret mod L, then r * r + r mod L. */
octa_status modulo_order(uint8_t *out, const uint8_t *secret)
{
    uint8_t wide[2 * OCTA_BYTES] = {0};
    memcpy(wide, secret, OCTA_BYTES);
    octa_scalar_reduce(out, wide);
    octa_scalar_multiply_add(out + OCTA_BYTES, out, out, out);
    return OCTA_OK;
}
