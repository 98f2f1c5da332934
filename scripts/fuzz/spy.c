#include "spy.h"

#include <assert.h>
#include <string.h>

struct call spied;

size_t spy_key_size(enum operation operation)
{
    return operation == EXCHANGE || operation == EXCHANGE_PUBLIC ? EXCHANGE_SIZE : KEY_SIZE;
}

size_t spy_operand_size(enum operation operation)
{
    static const size_t KEYS[] = {[EXCHANGE] = 1, [MULTIPLY] = 1, [VERIFY] = 2, [ADD] = 1, 0};
    return KEYS[operation] * spy_key_size(operation);
}

octa_status spy_result(const struct call *call, uint8_t *output)
{
    static const octa_status STATUSES[] = {OCTA_OK, OCTA_FAULT, OCTA_OK, OCTA_WRONG_CURVE};
    const size_t keys = call->operation == SIGN ? 2 : call->operation == VERIFY ? 0 : 1;
    const octa_status status = STATUSES[call->key[0] % 4];
    for (size_t i = 0; i < keys * spy_key_size(call->operation); i++) {
        output[i] = status == OCTA_OK ? call->key[i % ROOM] ^ call->operand[i] : 0;
    }
    return status;
}

static octa_status record(const octa_device *device, enum operation operation, uint8_t *output,
                          const void *key, const uint8_t *operand)
{
    spied.operation = operation;
    spied.in_software = device->config.base == 0;
    memcpy(spied.key, key, spy_key_size(operation));
    memcpy(spied.operand, operand, spy_operand_size(operation));
    return spy_result(&spied, output);
}

octa_status octa_init_accelerator(octa_device *device, const octa_config *config)
{
    device->config = *config;
    return OCTA_OK;
}

octa_status octa_init_software(octa_device *device, const octa_config *config)
{
    device->config.base = 0;
    return OCTA_OK;
}

octa_status octa_protect(octa_device *device, octa_random_source source, void *context)
{
    uint8_t beyond;
    spied.is_protected = true;
    assert(source(context, spied.random, 1));
    assert(source(context, spied.random + 1, RANDOM_SIZE - 1));
    assert(!source(context, &beyond, 1) && "the random bytes run out");
    return OCTA_OK;
}

octa_curve octa_core_curve(const octa_device *device)
{
    return SPY_CORE_CURVE;
}

#ifdef CURVE_SIGNS
octa_status curve_load_exchange_key(octa_device *device, curve_exchange_key *key,
                                    const uint8_t *secret)
{
#else
octa_status octa_mote_load_key(octa_device *device, octa_mote_key *key, octa_curve curve,
                               const uint8_t *secret)
{
    assert(curve == CURVE);
#endif
    memcpy(key, secret, EXCHANGE_SIZE);
    return OCTA_OK;
}

octa_status curve_exchange(octa_device *device, uint8_t *shared, const curve_exchange_key *key,
                           const uint8_t *peer)
{
    return record(device, EXCHANGE, shared, key, peer);
}

octa_status curve_exchange_public_key(octa_device *device, uint8_t *public_key,
                                      const curve_exchange_key *key)
{
    return record(device, EXCHANGE_PUBLIC, public_key, key, public_key);
}

octa_status octa_ed25519_multiply(octa_device *device, uint8_t *product, const uint8_t *scalar,
                                  const uint8_t *point)
{
    return record(device, MULTIPLY, product, scalar, point);
}

octa_status octa_ed25519_multiply_base(octa_device *device, uint8_t *product, const uint8_t *scalar)
{
    return record(device, MULTIPLY_BASE, product, scalar, product);
}

octa_status octa_ed25519_add(octa_device *device, uint8_t *sum, const uint8_t *point,
                             const uint8_t *addend)
{
    return record(device, ADD, sum, point, addend);
}

octa_status octa_ed25519_to_x25519_public_key(octa_device *device, uint8_t *converted,
                                              const uint8_t *public_key)
{
    return record(device, TO_EXCHANGE, converted, public_key, converted);
}

static octa_status find_key(void *key, unsigned slot, const uint8_t *secret)
{
    const uint8_t number[KEY_SIZE] = {slot};
    spied.slot = slot;
    spied.is_stored = secret != NULL;
    memcpy(key, secret ? secret : number, OCTA_X25519_SIZE);
    return OCTA_OK;
}

#define SLOT_KEYS(scheme)                                                                          \
    octa_status scheme##_open_key(octa_device *device, scheme##_key *key, unsigned slot)           \
    {                                                                                              \
        return find_key(key, slot, NULL);                                                          \
    }                                                                                              \
    octa_status scheme##_store_key(octa_device *device, scheme##_key *key, unsigned slot,          \
                                   const uint8_t *secret)                                          \
    {                                                                                              \
        return find_key(key, slot, secret);                                                        \
    }                                                                                              \
    octa_status scheme##_store_guarded_key(octa_device *device, scheme##_key *key, unsigned slot,  \
                                           const uint8_t *secret)                                  \
    {                                                                                              \
        spied.is_guarded = true;                                                                   \
        return find_key(key, slot, secret);                                                        \
    }
SLOT_KEYS(octa_x25519)
SLOT_KEYS(octa_ed25519)

#define SLOT_ACTION(name, number)                                                                  \
    octa_status octa_##name##_slot(octa_device *device, unsigned slot)                             \
    {                                                                                              \
        spied.action = 16 * slot + number;                                                         \
        return OCTA_OK;                                                                            \
    }
SLOT_ACTION(lock, 1)
SLOT_ACTION(pin, 2)
SLOT_ACTION(seal, 3)
SLOT_ACTION(disable, 4)
SLOT_ACTION(erase, 5)

octa_status octa_inspect_slot(octa_device *device, octa_slot_state *state, unsigned slot)
{
    spied.operation = CONTROL;
    spied.in_software = device->config.base == 0;
    spied.slot = slot;
    *state = (octa_slot_state){slot % 3, slot & 1, slot & 2, slot & 4, slot & 8};
    return OCTA_OK;
}

#ifdef CURVE_SIGNS
octa_status octa_hedge_init(octa_hedge *hedge, octa_random_source source, void *context)
{
    *hedge = (octa_hedge){.source = source, .context = context};
    return OCTA_OK;
}

static void record_strings(const void *message, size_t size,
                           const octa_signature_options *options)
{
    const octa_hedge *hedge = options->hedge;
    spied.is_hedged = hedge && hedge->source(hedge->context, spied.hedge, sizeof spied.hedge);
    spied.variant = options->variant;
    spied.message_size = size;
    spied.context_size = options->context_size;
    memcpy(spied.message, message, size);
    memcpy(spied.context, options->context, options->context_size);
}

octa_status curve_load_signing_key(octa_device *device, curve_signing_key *key, const uint8_t *seed)
{
    memcpy(key, seed, KEY_SIZE);
    return OCTA_OK;
}

octa_status curve_signing_public_key(octa_device *device, uint8_t *public_key,
                                     const curve_signing_key *key)
{
    return record(device, PUBLIC_KEY, public_key, key, public_key);
}

octa_status curve_sign(octa_device *device, uint8_t *signature, const curve_signing_key *key,
                       const void *message, size_t size, const octa_signature_options *options)
{
    record_strings(message, size, options);
    return record(device, SIGN, signature, key, signature);
}

octa_status curve_verify(octa_device *device, const uint8_t *signature, const uint8_t *public_key,
                         const void *message, size_t size, const octa_signature_options *options)
{
    record_strings(message, size, options);
    return record(device, VERIFY, NULL, public_key, signature);
}
#endif

const char *octa_status_text(octa_status status)
{
    return SPY_ERROR_TEXT;
}

void octa_wipe(void *memory, size_t size)
{
    memset(memory, 0, size);
}
