/* Every call that takes a secret, on the curve of curve.h, as functions for tracing.py to run. */

#include "../../../firmware/src/curve448/octa_scalar_448.h"
#include "../../../firmware/src/octa_job.h"
#include "../../../firmware/src/octa_scalar.h"
#include "curve.h"

static octa_device device_at(uintptr_t core)
{
    const octa_config config = {.base = core};
    octa_device device;
    /* A failure shows in the first call. */
    (void)(core ? octa_init_accelerator(&device, &config) : octa_init_software(&device, NULL));
    return device;
}

octa_status agree(uint8_t *out, const uint8_t *secret, const uint8_t *point, uintptr_t core)
{
    octa_device device = device_at(core);
    curve_exchange_key key;
    (void)curve_load_exchange_key(&device, &key, secret);
    return point ? curve_exchange(&device, out, &key, point)
                 : curve_exchange_public_key(&device, out, &key);
}

#ifdef CURVE_SIGNS
static const uint8_t TEXT[] = "public";

static bool give_secret(void *secret, uint8_t *bytes, size_t size)
{
    memcpy(bytes, secret, size);
    return true;
}

/* Gives the public key, then a signature in each variant. The last is hedged by the secret. */
octa_status sign(uint8_t *out, const uint8_t *secret, const uint8_t *point, uintptr_t core)
{
    octa_device device = device_at(core);
    curve_signing_key key;
    octa_hedge hedge;
    (void)point;
    (void)octa_hedge_init(&hedge, give_secret, (void *)secret);
    (void)curve_load_signing_key(&device, &key, secret);
    octa_status status = curve_signing_public_key(&device, out, &key);
    out += sizeof key.public_key;
    for (int variant = OCTA_PURE; variant <= OCTA_PREHASH && status == OCTA_OK; variant++) {
        const size_t context_size = variant == OCTA_PURE ? 0 : sizeof TEXT;
        const octa_signature_options options = {(octa_variant)variant, TEXT, context_size,
                                                variant == OCTA_PREHASH ? &hedge : NULL};
        status = curve_sign(&device, out, &key, TEXT, sizeof TEXT, &options);
        out += 2 * sizeof key.public_key;
    }
    return status;
}
#endif

/* Gives the shared secret, then a signature, each with the secret in a slot. */
octa_status use_slot(uint8_t *out, const uint8_t *secret, const uint8_t *point, uintptr_t core)
{
    octa_device device = device_at(core);
    octa_x25519_key exchange_key;
    octa_ed25519_key signing_key;
    (void)octa_x25519_store_key(&device, &exchange_key, 0, secret);
    (void)octa_x25519(&device, out, &exchange_key, point);
    (void)octa_ed25519_store_key(&device, &signing_key, 1, secret);
    (void)octa_ed25519_sign(&device, out + OCTA_BYTES, &signing_key, point, OCTA_BYTES, NULL);
    (void)octa_erase_slot(&device, 0);
    return octa_erase_slot(&device, 1);
}

/* Hashes the secret nine times over, which pauses and resumes. */
octa_status stream(uint8_t *out, const uint8_t *secret, const uint8_t *point, uintptr_t core)
{
    octa_device device = device_at(core);
    octa_sha512_state state;
    (void)point;
    (void)octa_sha512_init(&device, &state);
    for (int i = 0; i < 9; i++) {
        (void)octa_sha512_update(&device, &state, secret, OCTA_BYTES);
    }
    return octa_sha512_final(&device, out, &state);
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

octa_status shake256(uint8_t *out, const uint8_t *secret, const uint8_t *point, uintptr_t core)
{
    octa_device device = device_at(core);
    (void)point;
    return octa_shake256(&device, out, 200, secret, OCTA_ED448_SEED_SIZE);
}

/* Signing hashes its scalars, so edge values can reach the next three only from inside. */

octa_status base_multiply(uint8_t *out, const uint8_t *secret, const uint8_t *point, uintptr_t core)
{
    octa_device device = device_at(core);
    octa_job_header whole;
    octa_job_header *job = &whole;
    uint8_t *scalar = job->scalar;
    memcpy(scalar, secret, OCTA_BYTES);
    scalar[OCTA_BYTES - 1] &= 0x7FU; /* as in every scalar that signing makes */
    (void)point;
    const octa_buffers buffers = {.output = out, .output_size = OCTA_BYTES};
    const octa_status status = octa_job_open(&device, job, true, &buffers, &octa_curve_25519);
    return status == OCTA_OK
               ? octa_job_await(
                     job, octa_job_start(job, OCTA_COMMAND_CODE_BASE_MULTIPLY, scalar, NULL, NULL))
               : status;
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

/* Gives r = the secret written twice mod Ed448's L, then r * r + secret mod L. */
octa_status modulo_order_448(uint8_t *out, const uint8_t *secret)
{
    uint8_t wide[2 * OCTA_SCALAR448_BYTES];
    memcpy(wide, secret, OCTA_SCALAR448_BYTES);
    memcpy(wide + OCTA_SCALAR448_BYTES, secret, OCTA_SCALAR448_BYTES);
    octa_scalar448_reduce(out, wide);
    octa_scalar448_multiply_add(out + OCTA_SCALAR448_BYTES, out, out, secret);
    return OCTA_OK;
}
