/* The calls that fill and open key slots. */
#include "octa_core_slots.h"
#include "octa_scalar.h"

#define SIZE OCTA_BYTES /* of either kind of key, and of its public key */
#define UNDO_TRIES 4U

static uint32_t slot_tag(uint32_t kind, unsigned slot)
{
    return slot < OCTA_KEY_SLOTS ? octa_tag(kind, &octa_curve_25519) | OCTA_TAG_IN_SLOT | slot : 0;
}

/* NOLINTBEGIN(clang-analyzer-*Null*): octa_slot_hold, in another file, refuses null */
void octa_x25519_name_key(octa_x25519_key *key, unsigned slot, const uint8_t *public_key)
{
    memcpy(key->bytes, public_key, SIZE);
    key->tag = slot_tag(OCTA_TAG_EXCHANGE_KEY, slot);
}

void octa_ed25519_name_key(octa_ed25519_key *key, unsigned slot, const uint8_t *public_key)
{
    octa_wipe(key, sizeof *key);
    memcpy(key->public_key, public_key, SIZE);
    key->tag = slot_tag(OCTA_TAG_SIGNING_KEY, slot);
}

/* Has the core compute the slot's public key with `command`, which must use any `scalar`. */
static octa_status derive_public_key(octa_device *device, uint8_t *public_key, unsigned slot,
                                     uint32_t command, const uint8_t *scalar)
{
    uint32_t idle = 0;
    octa_status status = octa_slot_hold(device, public_key != NULL, slot, &idle);
    if (status != OCTA_OK) {
        return status;
    }
    status = octa_hold_end(device, OCTA_OK);
    octa_job_header job;
    if (status == OCTA_OK) {
        const octa_buffers buffers = {
            public_key, SIZE, {{public_key, 0}, {public_key, 0}, {public_key, 0}}};
        status = octa_job_open(device, &job, true, &buffers, &octa_curve_25519);
    }
    if (status != OCTA_OK) {
        return status;
    }
    job.slot = (uint8_t)slot;
    job.opens_slot = scalar != NULL ? OCTA_OPENS_ITS_SCALAR : OCTA_OPENS_ANY_KEY;
    if (scalar != NULL) {
        memcpy(job.scalar, scalar, SIZE);
    }
    return octa_job_await(&job, octa_job_start(&job, command, NULL, NULL, NULL));
}

octa_status octa_x25519_open_key(octa_device *device, octa_x25519_key *key, unsigned slot)
{
    octa_wipe(key, sizeof *key);
    const octa_status status = derive_public_key(device, key ? key->bytes : NULL, slot,
                                                 OCTA_COMMAND_CODE_KEY_EXCHANGE_PUBLIC, NULL);
    if (status == OCTA_OK) {
        key->tag = slot_tag(OCTA_TAG_EXCHANGE_KEY, slot);
    }
    return status;
}

octa_status octa_ed25519_open_key(octa_device *device, octa_ed25519_key *key, unsigned slot)
{
    octa_wipe(key, sizeof *key);
    const octa_status status = derive_public_key(device, key ? key->public_key : NULL, slot,
                                                 OCTA_COMMAND_CODE_KEY_PUBLIC, NULL);
    if (status == OCTA_OK) {
        key->tag = slot_tag(OCTA_TAG_SIGNING_KEY, slot);
    }
    return status;
}

/* `shift` is that of a field of `key_status`. */
static bool is_marked(const octa_config *core, unsigned slot, unsigned shift)
{
    return octa_core_read(core, OCTA_REG_KEY_STATUS) >> (shift + slot) & 1U;
}

/* Erases what a load has put in a slot, even if the core is disturbed again. A key from the side
 * port came after a reset, and stays; another reset would erase `key_options`. */
static void undo_load(const octa_config *core, unsigned slot)
{
    for (unsigned tries = 0; tries < UNDO_TRIES; tries++) {
        (void)octa_core_wipe(core);
        octa_core_write(core, OCTA_REG_KEY_OPTIONS, slot);
        if (is_marked(core, slot, OCTA_KEY_STATUS_FROM_PORT_SHIFT) || !is_full(core, slot)) {
            return;
        }
        octa_core_write(core, OCTA_REG_COMMAND, OCTA_COMMAND_CODE_ERASE_KEY);
        (void)octa_core_conclude(core, true);
    }
}

/* What differs between the calls that store a key. */
typedef struct scheme {
    uint8_t load, open; /* commands */
    bool guards;
    octa_status (*public_key_of)(octa_device *device, uint8_t *public_key, const uint8_t *secret);
} scheme;

/* OCTA_BAD_SLOT unless the slot gives the `wanted` public key, if there is one. */
static octa_status open_as(octa_device *device, unsigned slot, const scheme *kind,
                           const uint8_t *wanted, uint8_t *found)
{
    const octa_status status = derive_public_key(device, found, slot, kind->open, NULL);
    return status == OCTA_OK && wanted && !octa_equal(found, wanted, SIZE) ? OCTA_BAD_SLOT : status;
}

/* A slot with another seed, perhaps a part of this one, would pass every later check. The scalar
 * shows that at less cost than a public key. */
static octa_status open_as_seed(octa_device *device, unsigned slot, const uint8_t *seed,
                                uint8_t *found)
{
    uint8_t digest[OCTA_SHA512_SIZE];
    octa_status status = octa_sha512(device, digest, seed, SIZE);
    if (status == OCTA_OK) {
        octa_scalar_clamp(digest);
        status = derive_public_key(device, found, slot, OCTA_COMMAND_CODE_KEY_PUBLIC, digest);
    }
    return octa_fail(status, digest, sizeof digest);
}

static octa_status load_and_open(octa_device *device, unsigned slot, const scheme *kind,
                                 const uint8_t *secret, uint8_t *public_key)
{
    const octa_config *core = &device->config;
    const bool was_full = is_full(core, slot); /* perhaps with this key, from before a restart */
    device->protection.caller_confirms = !was_full; /* then a mismatch can only be a fault */
    uint8_t own[SIZE];
    const uint8_t *wanted = was_full || device->protection.source != NULL ? own : NULL;
    octa_status status = wanted != NULL ? kind->public_key_of(device, own, secret) : OCTA_OK;
    uint32_t idle = 0;
    if (status == OCTA_OK) {
        status = check_idle(core, &idle);
    }
    if (status != OCTA_OK) {
        return status;
    }
    if (was_full) {
        const uint32_t name = read_name(core, slot); /* zero, if the restart came before that */
        const bool may_be = (name == 0 || name == name_for_core(octa_load_word(own))) &&
                            (!kind->guards || is_marked(core, slot, OCTA_KEY_STATUS_GUARDED_SHIFT));
        return may_be ? open_as(device, slot, kind, own, public_key) : OCTA_BAD_SLOT;
    }
    const uint32_t options = slot | (kind->guards ? OCTA_KEY_OPTIONS_GUARD_MASK : 0);
    status = octa_slot_replace(core, idle, options, kind->load, secret);
    wipe_after_access(core);
    if (status == OCTA_BAD_SLOT) {
        (void)octa_core_wipe(core);
        return status;
    }
    if (status == OCTA_OK) {
        status = wanted == NULL && kind->load == OCTA_COMMAND_CODE_LOAD_SIGNING_KEY
                     ? open_as_seed(device, slot, secret, public_key)
                     : open_as(device, slot, kind, wanted, public_key);
    }
    if (status == OCTA_OK &&
        (is_marked(core, slot, OCTA_KEY_STATUS_FROM_PORT_SHIFT) ||
         is_marked(core, slot, OCTA_KEY_STATUS_GUARDED_SHIFT) != kind->guards)) {
        status = OCTA_FAULT; /* a reset has come between, or a bit has flipped */
    }
    if (status != OCTA_OK) {
        undo_load(core, slot);
    }
    return status == OCTA_BAD_SLOT || status == OCTA_NEEDS_PROTECTION ? OCTA_FAULT : status;
}

/* Holds the core throughout, so that no other job can keep a failure from being undone. The steps
 * would each take it again, so they run on a copy of the device that has no lock. */
static octa_status store(octa_device *device, bool valid, unsigned slot, const scheme *kind,
                         const uint8_t *secret, uint8_t *public_key)
{
    uint32_t idle = 0;
    octa_status status = octa_slot_hold(device, valid && secret, slot, &idle);
    if (status != OCTA_OK) {
        return status;
    }
    if (!octa_is_among(kind->load, device->commands)) {
        octa_hold_drop(device);
        return OCTA_UNSUPPORTED;
    }
    if (kind->guards && device->protection.source == NULL) {
        octa_hold_drop(device);
        return OCTA_NEEDS_PROTECTION;
    }
    octa_device held;
    memcpy(&held, device, sizeof held);
    held.holder = NULL;
    held.config.lock = held.config.unlock = held.protection.lock = held.protection.unlock = NULL;
    status = load_and_open(&held, slot, kind, secret, public_key);
    if (status == OCTA_OK) {
        memcpy(device->slot_names[slot], held.slot_names[slot], sizeof held.slot_names[slot]);
    }
    octa_hold_drop(device);
    return status == OCTA_ZERO_RESULT ? OCTA_FAULT : status; /* no key has that public key */
}

static octa_status exchange_public_key(octa_device *device, uint8_t *public_key,
                                       const uint8_t *secret)
{
    octa_x25519_key key;
    octa_status status = octa_x25519_load_key(device, &key, secret);
    if (status == OCTA_OK) {
        status = octa_x25519_public_key(device, public_key, &key);
    }
    octa_wipe(&key, sizeof key);
    return status;
}

static octa_status store_exchange_key(octa_device *device, octa_x25519_key *key, unsigned slot,
                                      const uint8_t *secret, bool guards)
{
    const scheme kind = {OCTA_COMMAND_CODE_LOAD_EXCHANGE_KEY, OCTA_COMMAND_CODE_KEY_EXCHANGE_PUBLIC,
                         guards, exchange_public_key};
    uint8_t public_key[SIZE];
    const octa_status status = store(device, key != NULL, slot, &kind, secret, public_key);
    if (status != OCTA_OK) {
        return octa_fail_keeping(status, key, sizeof *key, secret, SIZE);
    }
    octa_x25519_name_key(key, slot, public_key);
    return OCTA_OK;
}

octa_status octa_x25519_store_key(octa_device *device, octa_x25519_key *key, unsigned slot,
                                  const uint8_t secret[OCTA_X25519_SIZE])
{
    return store_exchange_key(device, key, slot, secret, false);
}

octa_status octa_x25519_store_guarded_key(octa_device *device, octa_x25519_key *key, unsigned slot,
                                          const uint8_t secret[OCTA_X25519_SIZE])
{
    return store_exchange_key(device, key, slot, secret, true);
}

static octa_status signing_public_key(octa_device *device, uint8_t *public_key, const uint8_t *seed)
{
    octa_ed25519_key key;
    const octa_status status = octa_ed25519_load_key(device, &key, seed);
    memcpy(public_key, key.public_key, SIZE);
    octa_wipe(&key, sizeof key);
    return status;
}

static octa_status store_seed(octa_device *device, octa_ed25519_key *key, unsigned slot,
                              const uint8_t *seed, bool guards)
{
    const scheme kind = {OCTA_COMMAND_CODE_LOAD_SIGNING_KEY, OCTA_COMMAND_CODE_KEY_PUBLIC, guards,
                         signing_public_key};
    uint8_t public_key[SIZE];
    const octa_status status = store(device, key != NULL, slot, &kind, seed, public_key);
    if (status != OCTA_OK) {
        return octa_fail_keeping(status, key, sizeof *key, seed, SIZE);
    }
    octa_ed25519_name_key(key, slot, public_key);
    return OCTA_OK;
}

octa_status octa_ed25519_store_key(octa_device *device, octa_ed25519_key *key, unsigned slot,
                                   const uint8_t seed[OCTA_ED25519_SEED_SIZE])
{
    return store_seed(device, key, slot, seed, false);
}

octa_status octa_ed25519_store_guarded_key(octa_device *device, octa_ed25519_key *key,
                                           unsigned slot,
                                           const uint8_t seed[OCTA_ED25519_SEED_SIZE])
{
    return store_seed(device, key, slot, seed, true);
}
/* NOLINTEND(clang-analyzer-*Null*) */
