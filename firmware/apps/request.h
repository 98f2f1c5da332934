/* The serial protocol's requests and replies, as docs/command-line.md has them. */
#ifndef REQUEST_H
#define REQUEST_H

#include "curve.h"

/* The default fits beside the stack in a board's RAM. */
#ifndef MAX_MESSAGE_SIZE
#define MAX_MESSAGE_SIZE 3072U
#endif

#define IN_SOFTWARE 1U
#define PROTECTED 2U
#define IN_SLOT 4U
#define HEDGED 8U     /* of a signature */
#define GUARDED 8U    /* of a key that is stored */
#define SLOT_SHIFT 4U /* its number is the rest of the flags */

#define HEDGE_SIZE 32U /* in a signature's operand */

/* The host's random bytes end a protected request. Storing a key takes some too. */
#ifdef KEYS_IN_SLOT
#define RANDOM_SIZE (12U * CURVE_KEY_ROOM)
#else
#define RANDOM_SIZE (8U * CURVE_KEY_ROOM)
#endif

/* An operation is one of these, plus 16 for each step of its curve's code beyond 25519's. */
enum kind {
    DESCRIBE,
    EXCHANGE,
    PUBLIC_KEY,
    MULTIPLY,
    SIGN,
    VERIFY,
    EXCHANGE_PUBLIC,
    MULTIPLY_BASE,
    ADD,
    TO_EXCHANGE,
    STORE_EXCHANGE_KEY,
    STORE_SEED,
    CONTROL
};
#define KINDS_PER_CURVE 16U

/* The library's own statuses are negative. */
enum refusal { UNKNOWN_VERSION = 1, UNKNOWN_OPERATION = 2, WRONG_SIZE = 3, OTHER_CURVE = 4 };

/* Every version starts with this. Numbers are little-endian, as every supported CPU is. */
struct envelope {
    uint8_t direction;
    uint8_t version;
    uint8_t sequence[6];
};

struct request {
    struct envelope envelope;
    uint8_t operation;
    uint8_t flags;
    uint8_t variant;
    uint8_t context_size;
    uint32_t message_size;
    uint8_t key[CURVE_KEY_ROOM];         /* a scalar, a seed or a public key */
    uint8_t operand[2 * CURVE_KEY_ROOM]; /* a point or a signature */
    /* The message, the context and any random bytes */
    uint8_t strings[MAX_MESSAGE_SIZE + OCTA_ED25519_MAX_CONTEXT_SIZE + RANDOM_SIZE];
};

struct reply {
    struct envelope envelope;
    int32_t status;
    uint32_t ticks;
    uint8_t output[2 * CURVE_KEY_ROOM]; /* after an error of the library, its text */
};

static inline unsigned kind_of(const struct request *request)
{
    return request->operation % KINDS_PER_CURVE;
}

static inline unsigned curve_of(const struct request *request)
{
    return OCTA_CURVE_25519 + (request->operation / KINDS_PER_CURVE);
}

static inline bool give_hedge(void *context, uint8_t *bytes, size_t size)
{
    const struct request *request = context;
    for (size_t i = 0; i < size; i++) {
        bytes[i] = request->operand[i % HEDGE_SIZE];
    }
    return true;
}

static inline octa_signature_options options_of(const struct request *request, octa_hedge *hedge)
{
    (void)octa_hedge_init(hedge, give_hedge, (void *)request);
    const octa_signature_options options = {
        request->variant, &request->strings[request->message_size], request->context_size,
        request->flags & HEDGED ? hedge : NULL};
    return options;
}

#endif
