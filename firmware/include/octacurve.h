/* Octacurve: X25519 and X448 (RFC 7748), Ed25519 and Ed448 (RFC 8032), their hashes, and key
 * exchange on the mote curves. On the accelerator or in software.
 *
 * Rules for every call:
 * - OCTA_OK is the only success. A call that fails zeroes its output.
 * - Buffers need no alignment, and an output may overlap an input. It may not overlap a device, a
 *   job, a stream's state or options. A failure keeps the bytes that are also an input, so that the
 *   call can be made again; only OCTA_BAD_POINT and OCTA_ZERO_RESULT zero them too.
 * - A pointer may be null only where a comment says so, or where its size is zero.
 * - Members marked private change between releases: compile the library with your program.
 * - No member is an enum, whose size differs between compilers.
 */
#ifndef OCTACURVE_H
#define OCTACURVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "octacurve_options.h"

#ifdef __cplusplus
extern "C" {
#endif

#define OCTA_LIBRARY_VERSION_MAJOR 0
#define OCTA_LIBRARY_VERSION_MINOR 2
#define OCTA_LIBRARY_VERSION_PATCH 0
#define OCTA_LIBRARY_VERSION                                                                       \
    (OCTA_LIBRARY_VERSION_MAJOR * 10000L + OCTA_LIBRARY_VERSION_MINOR * 100L +                     \
     OCTA_LIBRARY_VERSION_PATCH)

#define OCTA_X25519_SIZE 32 /* a private key, a public key or a shared secret */
#define OCTA_ED25519_SEED_SIZE 32
#define OCTA_ED25519_PUBLIC_KEY_SIZE 32
#define OCTA_ED25519_SIGNATURE_SIZE 64
#define OCTA_ED25519_MAX_CONTEXT_SIZE 255
#define OCTA_ED25519_SCALAR_SIZE 32
#define OCTA_ED25519_POINT_SIZE 32
#define OCTA_SHA512_SIZE 64
#define OCTA_SHA384_SIZE 48

#define OCTA_X448_SIZE 56
#define OCTA_ED448_SEED_SIZE 57
#define OCTA_ED448_PUBLIC_KEY_SIZE 57
#define OCTA_ED448_SIGNATURE_SIZE 114
#define OCTA_ED448_MAX_CONTEXT_SIZE 255
#define OCTA_ED448_DIGEST_SIZE 64 /* the bytes of SHAKE256 that Ed448ph signs */

#define OCTA_MOTE_MAX_SIZE 32 /* the most that octa_mote_size returns */

typedef enum octa_curve {
    OCTA_NO_CURVE = 0,
    OCTA_CURVE_25519,
    OCTA_CURVE_448,
    OCTA_CURVE_MOTE159,
    OCTA_CURVE_MOTE191,
    OCTA_CURVE_MOTE223,
    OCTA_CURVE_MOTE255
} octa_curve;

/* Errors are negative, so each is many flipped bits away from success. More may be added. */
typedef enum octa_status {
    OCTA_OK = 0,
    OCTA_BAD_SIGNATURE = -1,
    OCTA_BAD_POINT = -2,    /* not the canonical encoding of a point of the curve */
    OCTA_ZERO_RESULT = -3,  /* the peer's key has small order */
    OCTA_BAD_ARGUMENT = -4, /* a null pointer, bad options, or an object that is not set up */
    OCTA_NO_CORE = -5,
    OCTA_UNSUPPORTED = -6, /* the core lacks this command or key slots, or is of an unknown kind */
    OCTA_BUSY = -7,
    OCTA_TIMEOUT = -8,
    OCTA_FAULT = -9,          /* the core was reset or aborted, or an answer failed a check */
    OCTA_NO_RANDOMNESS = -10, /* a source failed; or that of octa_protect gave zero or is stuck */
    OCTA_WRONG_CURVE = -11,   /* the core, or the software, was built without this call's curve */
    OCTA_BAD_SLOT = -12,      /* no such slot; or it is full, empty, locked or has another key */
    OCTA_MESSAGE_CHANGED = -13, /* the message, context or key changed under a signature */
    OCTA_READ_FAILED = -14,     /* an octa_reader returned false */
    OCTA_NEEDS_PROTECTION = -15 /* the slot's key is guarded, and the device is not protected */
} octa_status;

/* A short English phrase for a status. Never null. */
const char *octa_status_text(octa_status status);

/* Zeroes memory even if it is never read again. Use it on keys and shared secrets. */
void octa_wipe(void *memory, size_t size);

/* private */
typedef struct octa_buffers {
    void *output;
    size_t output_size;
    struct octa_span {
        const void *bytes;
        size_t size;
    } inputs[3];
} octa_buffers;
octa_status octa_discard(octa_status status, const octa_buffers *buffers);

/* ---- Devices ---- */

#define OCTA_DEFAULT_MAX_POLLS 10000000UL

/* Zero the whole struct, then set what you need: zero is every member's default. */
typedef struct octa_config {
    uintptr_t base; /* the address of a memory-mapped core */

    /* Set both to reach the core some other way. `offset` counts bytes from its first register. */
    uint32_t (*read_word)(void *context, uint32_t offset);
    void (*write_word)(void *context, uint32_t offset, uint32_t value);

    /* Set both to share the core between threads. The lock is held for the life of a job. */
    void (*lock)(void *context);
    void (*unlock)(void *context);

    /* Called after each poll that finds the core busy with a scalar multiplication: yield, or sleep
     * until the interrupt. Hashing and other short steps spin, and raise no interrupt. */
    void (*wait)(void *context);

    void *context; /* passed to each function above */

    /* The polls, each with its `wait`, before OCTA_TIMEOUT. Zero suits a `wait` of any length: it
     * allows OCTA_DEFAULT_MAX_POLLS, but after the first 1,000 only one in 8,192 waits. */
    uint32_t max_polls;

    bool interrupt; /* raise the interrupt, once, when the core has a command's result */

    /* Takes the lock if that needs no waiting, and says whether it did. Calls that only hash, and
     * the end of a signature, never wait for it: with `lock` but not this, they use the CPU. */
    bool (*try_lock)(void *context);
} octa_config;

/* Fills `bytes` from a cryptographic source, or returns false. It must not use the device. Threads
 * that share a software device may call it at the same time. */
typedef bool (*octa_random_source)(void *context, uint8_t *bytes, size_t size);

/* private */
struct octa_arithmetic;
struct octa_request;
typedef octa_status octa_randomised(const struct octa_arithmetic *math,
                                    const struct octa_request *request, uint8_t *result);

typedef struct octa_device {
    /* private */
    octa_config config;
    const struct octa_backend *backend;
    int status;
    uint32_t curve;
    uint32_t commands;  /* a bit for each that the core has */
    const void *holder; /* of the core */
    uint32_t polls_left; /* for octa_poll_busy */
    struct octa_protection {
        const struct octa_backend *inner;
        octa_randomised *randomised;
        const struct octa_protection_on_core *on_core;
        octa_random_source source;
        void *context;
        void (*lock)(void *context);
        void (*unlock)(void *context);
        bool caller_confirms; /* so one pass will do */
    } protection;
    const struct octa_core_hash *core_hash;
    const struct octa_slots *slots;
    uint32_t key_slots;
    uint32_t slot_names[4][2]; /* the start of each slot's public key */
    const void *open_hash;     /* the backlog that the core has between calls; never followed */
    uint32_t open_size;        /* what it had then */
    uint8_t memo[48];          /* the last reloaded public key, and a hash that ties it */
} octa_device;

/* Identifies the core, stops whatever it is doing and wipes it. Make one device for each core.
 * A core has one curve, and calls for any other return OCTA_WRONG_CURVE. Any device can hash.
 * If this fails, every call on the device returns the same error.
 * The calls use a core's hash option, if OCTA_HASH_OPTION is 1: see octacurve_options.h. */
octa_status octa_init_accelerator(octa_device *device, const octa_config *config);

/* A device that computes on the CPU, on any curve. `config` is not used, and may be null.
 * Compile the library with OCTA_NO_SOFTWARE_25519, _448 or _MOTE to leave that software out. */
octa_status octa_init_software(octa_device *device, const octa_config *config);

/* The accelerator, or software if no core answers. The choice is made once: a core that is faulty,
 * now or later, gives errors. Only this and octa_init_software link 25519's software in. */
octa_status octa_init_with_fallback(octa_device *device, const octa_config *config);

/* Switches on every countermeasure against side channels and faults, until the device is set up
 * again. Secret scalars are randomised with bytes from `source`, a signature is verified before it
 * is released, and everything else is checked or computed twice. That runs inside octa_finish.
 *
 * Call it after an octa_init_ call, before the device is shared and while it has no job. If it
 * fails, every call on the device returns the same error. Only this links protection in. */
octa_status octa_protect(octa_device *device, octa_random_source source, void *context);

/* True if the device was set up on a core. */
bool octa_is_accelerated(const octa_device *device);

/* The curve of the device's core. OCTA_NO_CURVE if it has no core, or is not set up. */
octa_curve octa_core_curve(const octa_device *device);

/* Lowers the interrupt line before it returns. For the interrupt handler: it takes no lock, and
 * never waits. */
octa_status octa_acknowledge_interrupt(octa_device *device);

/* ---- SHA-512 and SHA-384 ---- */

/* A core with the hash option does the work if it is free, and otherwise the CPU. */

/* private: a hash so far. An adaptor may keep one in its stack's own struct. */
typedef struct octa_sha512_progress {
    uint64_t chain[8];
    uint64_t size;
    uint8_t block[128];
} octa_sha512_progress;
void octa_sha512_begin_as(octa_sha512_progress *progress, size_t digest_size);
octa_status octa_sha512_advance(octa_device *device, octa_sha512_progress *progress,
                                const void *piece, size_t size);
octa_status octa_sha512_conclude(octa_device *device, uint8_t *digest, size_t digest_size,
                                 octa_sha512_progress *progress, const void *piece, size_t size);

/* private: the bytes that follow a progress, which the core hashes while the caller goes on. */
typedef struct octa_backlog {
    uint32_t size;
    uint32_t ticket[2];
    uint32_t words[32 * OCTA_BACKLOG_BLOCKS + 32];
} octa_backlog;

/* A hash in progress. It may be copied. */
typedef struct octa_sha512_state {
    /* private */
    octa_sha512_progress progress;
    octa_backlog backlog;
    uint32_t tag;
} octa_sha512_state;

octa_status octa_sha512(octa_device *device, uint8_t digest[OCTA_SHA512_SIZE], const void *message,
                        size_t size);

/* The same in pieces. `final`, or an error, wipes the state, and later calls on it fail. */
octa_status octa_sha512_init(octa_device *device, octa_sha512_state *state);
octa_status octa_sha512_update(octa_device *device, octa_sha512_state *state, const void *piece,
                               size_t size);
octa_status octa_sha512_final(octa_device *device, uint8_t digest[OCTA_SHA512_SIZE],
                              octa_sha512_state *state);

typedef struct octa_sha384_state {
    /* private */
    octa_sha512_state wide;
} octa_sha384_state;

octa_status octa_sha384(octa_device *device, uint8_t digest[OCTA_SHA384_SIZE], const void *message,
                        size_t size);
octa_status octa_sha384_init(octa_device *device, octa_sha384_state *state);
octa_status octa_sha384_update(octa_device *device, octa_sha384_state *state, const void *piece,
                               size_t size);
octa_status octa_sha384_final(octa_device *device, uint8_t digest[OCTA_SHA384_SIZE],
                              octa_sha384_state *state);

/* ---- SHAKE256 ---- */

/* A hash in progress. It may be copied. */
typedef struct octa_shake256_state {
    /* private */
    uint64_t lane[25];
    uint32_t used;
    uint32_t tag;
} octa_shake256_state;

/* The calls of SHA-512, but the digest has the size that you ask for. */
octa_status octa_shake256(octa_device *device, uint8_t *digest, size_t digest_size,
                          const void *message, size_t size);
octa_status octa_shake256_init(octa_device *device, octa_shake256_state *state);
octa_status octa_shake256_update(octa_device *device, octa_shake256_state *state, const void *piece,
                                 size_t size);
octa_status octa_shake256_final(octa_device *device, uint8_t *digest, size_t digest_size,
                                octa_shake256_state *state);

/* private: a verification in progress, on any curve. */
struct octa_verification {
    union octa_hash_state {
        octa_sha512_progress sha512;
        octa_shake256_state shake256;
    } challenge, prehash;
    uint64_t message_size;
    uint32_t tag;
    unsigned variant;
};

/* ---- X25519 ---- */

typedef struct octa_x25519_key {
    /* private */
    uint32_t tag;
    uint8_t bytes[OCTA_X25519_SIZE]; /* the scalar; or of a key in a slot, the public key */
} octa_x25519_key;

/* `secret` is any 32 random bytes. */
octa_status octa_x25519_load_key(octa_device *device, octa_x25519_key *key,
                                 const uint8_t secret[OCTA_X25519_SIZE]);

octa_status octa_x25519_public_key(octa_device *device, uint8_t public_key[OCTA_X25519_SIZE],
                                   const octa_x25519_key *key);

/* Any 32 bytes are a peer key. Hash `shared` before using it as a key. */
octa_status octa_x25519(octa_device *device, uint8_t shared[OCTA_X25519_SIZE],
                        const octa_x25519_key *key, const uint8_t peer[OCTA_X25519_SIZE]);

/* ---- Ed25519 ---- */

typedef struct octa_ed25519_key {
    /* private */
    uint32_t tag;
    uint8_t scalar[OCTA_ED25519_SCALAR_SIZE];
    uint8_t prefix[32];
    uint8_t public_key[OCTA_ED25519_PUBLIC_KEY_SIZE];
    uint32_t checksum;
} octa_ed25519_key;

typedef enum octa_variant {
    OCTA_PURE = 0,          /* Ed25519 or Ed448; the context must be empty */
    OCTA_CONTEXT = 1,       /* Ed25519ctx, or Ed448 with a context */
    OCTA_PREHASH = 2,       /* Ed25519ph or Ed448ph; the library hashes the message */
    OCTA_PREHASH_DIGEST = 3 /* the same; the message that you pass is the 64-byte digest */
} octa_variant;

/* Mixes fresh random bytes into a signature's nonce, so that no two signatures repeat their steps.
 * They verify anywhere. With a source that is stuck or known, they are as safe as without one. */
struct octa_job;
typedef struct octa_hedge {
    /* private */
    octa_status (*draw)(struct octa_job *job);
    void (*begin)(const struct octa_job *job, union octa_hash_state *nonce,
                  union octa_hash_state *challenge);
    octa_random_source source;
    void *context;
} octa_hedge;

/* Each signature asks `source` for 32 bytes as it starts. Only this links hedging in. */
octa_status octa_hedge_init(octa_hedge *hedge, octa_random_source source, void *context);

/* Zero the whole struct, then set what you need. A null pointer to it means OCTA_PURE. */
typedef struct octa_signature_options {
    unsigned variant; /* an octa_variant */
    const void *context;
    size_t context_size;
    const octa_hedge *hedge; /* null for the signatures of RFC 8032; verification ignores it */
} octa_signature_options;

/* Derives the whole key from `seed`, 32 random bytes. There is no way to supply the public half,
 * since signing with the wrong one gives the key away. */
octa_status octa_ed25519_load_key(octa_device *device, octa_ed25519_key *key,
                                  const uint8_t seed[OCTA_ED25519_SEED_SIZE]);

/* The same, for a stack that hands its seed over for each signature. The device remembers the last
 * public key that this derived, and no secret, so the same seed again costs only two hashes. */
octa_status octa_ed25519_reload_key(octa_device *device, octa_ed25519_key *key,
                                    const uint8_t seed[OCTA_ED25519_SEED_SIZE]);

octa_status octa_ed25519_public_key(octa_device *device,
                                    uint8_t public_key[OCTA_ED25519_PUBLIC_KEY_SIZE],
                                    const octa_ed25519_key *key);

/* If the message, the context or the key changes meanwhile, the result is OCTA_MESSAGE_CHANGED or
 * the right signature of what was read. A key that is damaged, or half replaced, is OCTA_FAULT. */
octa_status octa_ed25519_sign(octa_device *device, uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE],
                              const octa_ed25519_key *key, const void *message, size_t size,
                              const octa_signature_options *options);

/* Fills `bytes` with the message from `offset` on, or returns false. It must not use the device. */
typedef bool (*octa_reader)(void *context, size_t offset, uint8_t *bytes, size_t size);

typedef struct octa_piece {
    const void *bytes;
    size_t size;
} octa_piece;

/* The same, for a message of `size` bytes that is read in order, up to three times; or for one in
 * `count` pieces. The signature may not overlap the message. */
octa_status octa_ed25519_sign_read(octa_device *device,
                                   uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE],
                                   const octa_ed25519_key *key, octa_reader read, void *context,
                                   size_t size, const octa_signature_options *options);
octa_status octa_ed25519_sign_pieces(octa_device *device,
                                     uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE],
                                     const octa_ed25519_key *key, const octa_piece *pieces,
                                     size_t count, const octa_signature_options *options);

/* OCTA_OK only if S < L, the key and R are canonical and not of small order, and the cofactorless
 * equation holds. Its time depends on its inputs. */
octa_status octa_ed25519_verify(octa_device *device,
                                const uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE],
                                const uint8_t public_key[OCTA_ED25519_PUBLIC_KEY_SIZE],
                                const void *message, size_t size,
                                const octa_signature_options *options);

/* A verification in progress. It points to nothing, and may be copied. */
typedef struct octa_ed25519_verifier {
    /* private */
    struct octa_verification verification;
    uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE];
    uint8_t public_key[OCTA_ED25519_PUBLIC_KEY_SIZE];
    octa_backlog backlog;
} octa_ed25519_verifier;

/* The same in pieces; only `final` gives a verdict. `final`, or an error, wipes the verifier, and
 * later calls on it fail. */
octa_status octa_ed25519_verify_init(octa_device *device, octa_ed25519_verifier *verifier,
                                     const uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE],
                                     const uint8_t public_key[OCTA_ED25519_PUBLIC_KEY_SIZE],
                                     const octa_signature_options *options);
octa_status octa_ed25519_verify_update(octa_device *device, octa_ed25519_verifier *verifier,
                                       const void *piece, size_t size);
octa_status octa_ed25519_verify_final(octa_device *device, octa_ed25519_verifier *verifier);

/* product = scalar * point on the Edwards curve, in constant time. The scalar is not clamped, and
 * its top bit is ignored. Any point of the curve is accepted, those of small order included. */
octa_status octa_ed25519_multiply(octa_device *device, uint8_t product[OCTA_ED25519_POINT_SIZE],
                                  const uint8_t scalar[OCTA_ED25519_SCALAR_SIZE],
                                  const uint8_t point[OCTA_ED25519_POINT_SIZE]);

/* The same for the base point, and quicker. */
octa_status octa_ed25519_multiply_base(octa_device *device,
                                       uint8_t product[OCTA_ED25519_POINT_SIZE],
                                       const uint8_t scalar[OCTA_ED25519_SCALAR_SIZE]);

/* sum = point + addend, in constant time. On any device the CPU does this, so it needs the sources
 * of the software path. */
octa_status octa_ed25519_add(octa_device *device, uint8_t sum[OCTA_ED25519_POINT_SIZE],
                             const uint8_t point[OCTA_ED25519_POINT_SIZE],
                             const uint8_t addend[OCTA_ED25519_POINT_SIZE]);

/* OCTA_BAD_POINT unless it is the canonical encoding of a point of order L, as every seed gives. */
octa_status octa_ed25519_check_public_key(octa_device *device,
                                          const uint8_t public_key[OCTA_ED25519_PUBLIC_KEY_SIZE]);

/* The X25519 key with the same scalar. A key in a slot gives OCTA_BAD_SLOT. */
octa_status octa_ed25519_to_x25519_key(octa_device *device, octa_x25519_key *converted,
                                       const octa_ed25519_key *key);

/* Its public key, from an Ed25519 public key that passes the check above. */
octa_status
octa_ed25519_to_x25519_public_key(octa_device *device, uint8_t converted[OCTA_X25519_SIZE],
                                  const uint8_t public_key[OCTA_ED25519_PUBLIC_KEY_SIZE]);

/* ---- Key slots: keys that the CPU cannot read, on a core with the hash option ----
 *
 * These calls give key objects that name a slot and hold no secret. Every X25519 and Ed25519 call
 * takes them, and returns OCTA_BAD_SLOT unless the slot still has that key, and the device has
 * stored or opened it since it was set up. While a job has the transport, a public key comes from
 * the device's record alone. Without slots, the calls below return OCTA_UNSUPPORTED.
 */

/* How many slots the core has, numbered from 0. Zero without the option, or if not set up. */
unsigned octa_key_slots(const octa_device *device);

/* Puts a key in a slot that is empty and not locked, unless it was stored there before. A failure
 * leaves the slot as it was. After a success, wipe your copy of the secret. It checks that the slot
 * has that very seed; or with protection, that very X25519 key. */
octa_status octa_x25519_store_key(octa_device *device, octa_x25519_key *key, unsigned slot,
                                  const uint8_t secret[OCTA_X25519_SIZE]);
octa_status octa_ed25519_store_key(octa_device *device, octa_ed25519_key *key, unsigned slot,
                                   const uint8_t seed[OCTA_ED25519_SEED_SIZE]);

/* The same, and the core refuses to use that key without protection, whoever asks. A device without
 * octa_protect gets OCTA_NEEDS_PROTECTION if it would store, open or compute with it. */
octa_status octa_x25519_store_guarded_key(octa_device *device, octa_x25519_key *key, unsigned slot,
                                          const uint8_t secret[OCTA_X25519_SIZE]);
octa_status octa_ed25519_store_guarded_key(octa_device *device, octa_ed25519_key *key,
                                           unsigned slot,
                                           const uint8_t seed[OCTA_ED25519_SEED_SIZE]);

/* Names a key that is there already: from the side port, or from an earlier stage of the boot. */
octa_status octa_x25519_open_key(octa_device *device, octa_x25519_key *key, unsigned slot);
octa_status octa_ed25519_open_key(octa_device *device, octa_ed25519_key *key, unsigned slot);

/* private: the key object again, for an adaptor that has kept only the slot and the public key. */
void octa_x25519_name_key(octa_x25519_key *key, unsigned slot, const uint8_t *public_key);
void octa_ed25519_name_key(octa_ed25519_key *key, unsigned slot, const uint8_t *public_key);

typedef enum octa_slot_content {
    OCTA_SLOT_EMPTY = 0,
    OCTA_SLOT_X25519 = 1,
    OCTA_SLOT_ED25519 = 2
} octa_slot_content;

typedef struct octa_slot_state {
    unsigned content; /* an octa_slot_content */
    bool locked;
    bool pinned;
    bool from_port; /* its key came through the side port; or, if it is empty, is coming */
    bool guarded;   /* its key needs protection */
} octa_slot_state;

octa_status octa_inspect_slot(octa_device *device, octa_slot_state *state, unsigned slot);

/* Destroys the slot's key, even if it is locked. OCTA_BAD_SLOT if it is pinned. */
octa_status octa_erase_slot(octa_device *device, unsigned slot);

/* After each of these four, the slot takes no other key until the core is reset. A slot that is not
 * as the call needs it gives OCTA_BAD_SLOT, and stays as it was. */

/* It must have a key. */
octa_status octa_lock_slot(octa_device *device, unsigned slot);

/* It must have a key, which then cannot be erased or disabled either. */
octa_status octa_pin_slot(octa_device *device, unsigned slot);

/* It must be empty. */
octa_status octa_seal_slot(octa_device *device, unsigned slot);

/* Shuts its key off, by destroying any that it has. It must not be pinned. */
octa_status octa_disable_slot(octa_device *device, unsigned slot);

/* ---- X448 and Ed448: each call follows the rules of its 25519 twin ----
 *
 * Ed448 always hashes its context, so OCTA_CONTEXT with an empty one is OCTA_PURE.
 */

typedef struct octa_x448_key {
    /* private */
    uint32_t tag;
    uint8_t scalar[OCTA_X448_SIZE];
} octa_x448_key;

octa_status octa_x448_load_key(octa_device *device, octa_x448_key *key,
                               const uint8_t secret[OCTA_X448_SIZE]);
octa_status octa_x448_public_key(octa_device *device, uint8_t public_key[OCTA_X448_SIZE],
                                 const octa_x448_key *key);
octa_status octa_x448(octa_device *device, uint8_t shared[OCTA_X448_SIZE], const octa_x448_key *key,
                      const uint8_t peer[OCTA_X448_SIZE]);

typedef struct octa_ed448_key {
    /* private */
    uint32_t tag;
    uint8_t scalar[57];
    uint8_t prefix[57];
    uint8_t public_key[OCTA_ED448_PUBLIC_KEY_SIZE];
    uint8_t padding[1];
    uint32_t checksum;
} octa_ed448_key;

octa_status octa_ed448_load_key(octa_device *device, octa_ed448_key *key,
                                const uint8_t seed[OCTA_ED448_SEED_SIZE]);
octa_status octa_ed448_public_key(octa_device *device,
                                  uint8_t public_key[OCTA_ED448_PUBLIC_KEY_SIZE],
                                  const octa_ed448_key *key);
octa_status octa_ed448_sign(octa_device *device, uint8_t signature[OCTA_ED448_SIGNATURE_SIZE],
                            const octa_ed448_key *key, const void *message, size_t size,
                            const octa_signature_options *options);
octa_status octa_ed448_sign_read(octa_device *device, uint8_t signature[OCTA_ED448_SIGNATURE_SIZE],
                                 const octa_ed448_key *key, octa_reader read, void *context,
                                 size_t size, const octa_signature_options *options);
octa_status octa_ed448_sign_pieces(octa_device *device,
                                   uint8_t signature[OCTA_ED448_SIGNATURE_SIZE],
                                   const octa_ed448_key *key, const octa_piece *pieces,
                                   size_t count, const octa_signature_options *options);
octa_status octa_ed448_check_public_key(octa_device *device,
                                        const uint8_t public_key[OCTA_ED448_PUBLIC_KEY_SIZE]);
octa_status octa_ed448_verify(octa_device *device,
                              const uint8_t signature[OCTA_ED448_SIGNATURE_SIZE],
                              const uint8_t public_key[OCTA_ED448_PUBLIC_KEY_SIZE],
                              const void *message, size_t size,
                              const octa_signature_options *options);

typedef struct octa_ed448_verifier {
    /* private */
    struct octa_verification verification;
    uint8_t signature[OCTA_ED448_SIGNATURE_SIZE];
    uint8_t public_key[OCTA_ED448_PUBLIC_KEY_SIZE];
    uint8_t padding[5];
} octa_ed448_verifier;

octa_status octa_ed448_verify_init(octa_device *device, octa_ed448_verifier *verifier,
                                   const uint8_t signature[OCTA_ED448_SIGNATURE_SIZE],
                                   const uint8_t public_key[OCTA_ED448_PUBLIC_KEY_SIZE],
                                   const octa_signature_options *options);
octa_status octa_ed448_verify_update(octa_device *device, octa_ed448_verifier *verifier,
                                     const void *piece, size_t size);
octa_status octa_ed448_verify_final(octa_device *device, octa_ed448_verifier *verifier);

/* ---- Key exchange on the mote curves ----
 *
 * WARNING: mote159, mote191 and mote223 give about 78, 94 and 110 bits of security, which is below
 * today's levels. None of the four is interoperable with X25519, not even mote255.
 *
 * The rules are those of X25519. Each buffer has octa_mote_size bytes for the key's curve. A call
 * that is given a key which is not loaded can't know that size, and zeroes only the least, 20.
 */

typedef struct octa_mote_key {
    /* private */
    uint32_t tag;
    uint8_t scalar[OCTA_MOTE_MAX_SIZE];
} octa_mote_key;

/* 20, 24, 28 or 32; or zero if `curve` is not a mote curve. */
size_t octa_mote_size(octa_curve curve);

octa_status octa_mote_load_key(octa_device *device, octa_mote_key *key, octa_curve curve,
                               const uint8_t *secret);
octa_status octa_mote_public_key(octa_device *device, uint8_t *public_key,
                                 const octa_mote_key *key);
octa_status octa_mote(octa_device *device, uint8_t *shared, const octa_mote_key *key,
                      const uint8_t *peer);

/* ---- Jobs: the same calls, without waiting for the core ----
 *
 * A `_start` call takes a job and the arguments of its blocking twin. Its OCTA_OK means only that
 * the job began: the result, or the verdict, comes from octa_finish. End each job that began with
 * octa_finish or octa_cancel, and don't move it meanwhile. Until then, other calls that need the
 * core wait for the lock or return OCTA_BUSY. Starting a job that is on the core already fails
 * both starts. A software device does the work in `_start`. With octa_protect, on either kind of
 * device, octa_finish runs the second pass and waits for it.
 */

typedef struct octa_job {
    /* private */
    struct octa_job_header {
        octa_device *device;
        int status;
        uint8_t command;
        bool started_twice;
        uint8_t opens_slot; /* an octa_opening */
        uint8_t slot;
        octa_buffers buffers;
        const struct octa_curve_info *info;
        const struct octa_signing_steps *signing;

        /* For the longest curve, in whole words */
        uint8_t result[116]; /* or a signature */
        uint8_t scalar[60];  /* a nonce, a challenge or the caller's; or the name of a slot's key */
        uint8_t scratch[116]; /* a digest and a hedge; or what protection keeps for later */
    } header;

    /* Only a signature, or a key that is being loaded, has the rest. */
    const void *message;
    size_t message_size;
    octa_signature_options options;
    union {
        uint8_t short_message[128]; /* then the context */
        struct octa_loading {
            octa_status (*end)(octa_status status, const struct octa_loading *loading);
            uint32_t *key;
            const uint8_t *seed;
            uint8_t *loaded;
            const struct octa_curve_info *info;
        } loading;
    } aside;
    uint8_t key[3 * OCTA_ED448_SEED_SIZE];
} octa_job;

octa_status octa_x25519_public_key_start(octa_device *device, octa_job *job,
                                         uint8_t public_key[OCTA_X25519_SIZE],
                                         const octa_x25519_key *key);
octa_status octa_x25519_start(octa_device *device, octa_job *job, uint8_t shared[OCTA_X25519_SIZE],
                              const octa_x25519_key *key, const uint8_t peer[OCTA_X25519_SIZE]);

/* `key` is written when the job ends. */
octa_status octa_ed25519_load_key_start(octa_device *device, octa_job *job, octa_ed25519_key *key,
                                        const uint8_t seed[OCTA_ED25519_SEED_SIZE]);

/* The key, the message and the context must stay in place until the job ends. */
octa_status octa_ed25519_sign_start(octa_device *device, octa_job *job,
                                    uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE],
                                    const octa_ed25519_key *key, const void *message, size_t size,
                                    const octa_signature_options *options);

octa_status octa_ed25519_verify_final_start(octa_device *device, octa_job *job,
                                            octa_ed25519_verifier *verifier);

octa_status octa_ed25519_multiply_start(octa_device *device, octa_job *job,
                                        uint8_t product[OCTA_ED25519_POINT_SIZE],
                                        const uint8_t scalar[OCTA_ED25519_SCALAR_SIZE],
                                        const uint8_t point[OCTA_ED25519_POINT_SIZE]);

octa_status octa_x448_public_key_start(octa_device *device, octa_job *job,
                                       uint8_t public_key[OCTA_X448_SIZE],
                                       const octa_x448_key *key);
octa_status octa_ed448_load_key_start(octa_device *device, octa_job *job, octa_ed448_key *key,
                                      const uint8_t seed[OCTA_ED448_SEED_SIZE]);
octa_status octa_x448_start(octa_device *device, octa_job *job, uint8_t shared[OCTA_X448_SIZE],
                            const octa_x448_key *key, const uint8_t peer[OCTA_X448_SIZE]);
octa_status octa_ed448_sign_start(octa_device *device, octa_job *job,
                                  uint8_t signature[OCTA_ED448_SIGNATURE_SIZE],
                                  const octa_ed448_key *key, const void *message, size_t size,
                                  const octa_signature_options *options);
octa_status octa_ed448_verify_final_start(octa_device *device, octa_job *job,
                                          octa_ed448_verifier *verifier);

octa_status octa_mote_public_key_start(octa_device *device, octa_job *job, uint8_t *public_key,
                                       const octa_mote_key *key);
octa_status octa_mote_start(octa_device *device, octa_job *job, uint8_t *shared,
                            const octa_mote_key *key, const uint8_t *peer);

/* True while the core works on the job, but for no more polls than a blocking call would spin:
 * octa_finish then finds the time-out. It is not a status, so it can't be taken for a verdict. */
bool octa_poll_busy(const octa_job *job);

/* Waits for the core if need be, writes the output and returns what the blocking call would have.
 * After a `_start` that failed, it returns that error. */
octa_status octa_finish(octa_job *job);

/* Stops the job, wipes the core and zeroes the output. OCTA_OK if the core is ready again. */
octa_status octa_cancel(octa_job *job);

#ifdef __cplusplus
}
#endif

#endif
