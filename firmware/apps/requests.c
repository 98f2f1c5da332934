#include "requests.h"

#include "frame.h"
#include "platform.h"
#include "request.h"

#define VERSION 1U
#define REQUEST 'Q'
#define REPLY 'A'
#define SHORT_OUTPUT_SIZE 64U /* of a reply to anything but a call on this curve */

#ifdef WITHOUT_SOFTWARE
#define PATH_FLAGS PROTECTED
#define set_up_software(device) OCTA_UNSUPPORTED
#else
#define PATH_FLAGS (IN_SOFTWARE | PROTECTED)
#define set_up_software(device) octa_init_software(device, NULL)
#endif

/* The small boards have no room for the other calls on points, or for slots. */
#if defined(CURVE_25519) && !defined(WITHOUT_SOFTWARE)
#define HAS_EVERY_CALL 1
#include "slot_requests.h"
#else
#define HAS_EVERY_CALL 0
#endif

static bool is_known(const struct request *request)
{
    const unsigned kind = kind_of(request);
    const bool stores = kind == STORE_EXCHANGE_KEY || kind == STORE_SEED;
    const unsigned own = (kind == SIGN ? HEDGED : 0) | (stores ? GUARDED : 0);
    const unsigned others = request->flags & ~(PATH_FLAGS | own);
    if (curve_of(request) == OCTA_CURVE_25519 && HAS_EVERY_CALL && others != 0) {
        return others % (1U << SLOT_SHIFT) == IN_SLOT && kind != DESCRIBE && kind <= CONTROL;
    }
    switch (others == 0 ? curve_of(request) : OCTA_NO_CURVE) {
    case OCTA_NO_CURVE:
        return false;
    case OCTA_CURVE_25519:
        return kind <=
               (HAS_EVERY_CALL || CURVE != OCTA_CURVE_25519 ? TO_EXCHANGE : EXCHANGE_PUBLIC);
    case OCTA_CURVE_448:
        return kind <= EXCHANGE_PUBLIC && kind != DESCRIBE && kind != MULTIPLY;
    default:
        return (kind == EXCHANGE || kind == EXCHANGE_PUBLIC) &&
               curve_of(request) <= OCTA_CURVE_MOTE255;
    }
}

/* Makes the call and times it. Loading a key counts only where that is the operation. */
static octa_status call(octa_device *device, const struct request *request, struct reply *reply)
{
#if HAS_EVERY_CALL
    if (request->flags & IN_SLOT) {
        const uint32_t began = platform_ticks();
        const octa_status outcome = call_on_slot(device, request, reply->output);
        reply->ticks = platform_ticks() - began;
        return outcome;
    }
#endif
#ifdef CURVE_SIGNS
    const uint8_t *message = request->strings;
    octa_hedge hedge;
    const octa_signature_options options = options_of(request, &hedge);
    static curve_signing_key signing_key;
#endif
    static curve_exchange_key exchange_key;
    const unsigned kind = kind_of(request);
    octa_status status = OCTA_BAD_ARGUMENT;

    reply->ticks = platform_ticks();
    switch (kind) {
    case EXCHANGE:
        status = curve_load_exchange_key(device, &exchange_key, request->key);
        reply->ticks = platform_ticks();
        if (status == OCTA_OK) {
            status = curve_exchange(device, reply->output, &exchange_key, request->operand);
        }
        break;
    case EXCHANGE_PUBLIC:
        status = curve_load_exchange_key(device, &exchange_key, request->key);
        if (status == OCTA_OK) {
            status = curve_exchange_public_key(device, reply->output, &exchange_key);
        }
        break;
#ifdef CURVE_25519
    case MULTIPLY:
        status = octa_ed25519_multiply(device, reply->output, request->key, request->operand);
        break;
#endif
#if HAS_EVERY_CALL
    case MULTIPLY_BASE:
        status = octa_ed25519_multiply_base(device, reply->output, request->key);
        break;
    case ADD:
        status = octa_ed25519_add(device, reply->output, request->key, request->operand);
        break;
    case TO_EXCHANGE:
        status = octa_ed25519_to_x25519_public_key(device, reply->output, request->key);
        break;
#endif
#ifdef CURVE_SIGNS
    case PUBLIC_KEY:
        status = curve_load_signing_key(device, &signing_key, request->key);
        if (status == OCTA_OK) {
            status = curve_signing_public_key(device, reply->output, &signing_key);
        }
        break;
    case SIGN:
        status = curve_load_signing_key(device, &signing_key, request->key);
        reply->ticks = platform_ticks();
        if (status == OCTA_OK) {
            status = curve_sign(device, reply->output, &signing_key, message, request->message_size,
                                &options);
        }
        break;
    case VERIFY:
        status = curve_verify(device, request->operand, request->key, message,
                              request->message_size, &options);
        break;
#endif
    default:
        break;
    }
    reply->ticks = platform_ticks() - reply->ticks;

#ifdef KEYS_IN_SLOT
    if (kind != MULTIPLY && kind != VERIFY && kind <= EXCHANGE_PUBLIC) {
        const octa_status erased = octa_erase_slot(device, KEYS_IN_SLOT);
        status = status == OCTA_OK ? erased : status;
    }
#endif
    octa_wipe(&exchange_key, sizeof exchange_key);
#ifdef CURVE_SIGNS
    octa_wipe(&signing_key, sizeof signing_key);
#endif
    return status;
}

struct pool {
    const uint8_t *next;
    size_t left;
};

static bool draw(void *context, uint8_t *bytes, size_t size)
{
    struct pool *pool = context;
    if (size > pool->left) {
        return false;
    }
    pool->left -= size;
    while (size-- > 0) {
        *bytes++ = *pool->next++;
    }
    return true;
}

/* Protection cannot be switched off again, so it goes on a device of its own. */
static octa_status call_protected(const struct request *request, struct reply *reply)
{
    struct pool pool = {&request->strings[request->message_size + request->context_size],
                        RANDOM_SIZE};
    const octa_config config = {.base = platform_core_address()};
    octa_device device;
    octa_status status = request->flags & IN_SOFTWARE ? set_up_software(&device)
                                                      : octa_init_accelerator(&device, &config);
    if (status == OCTA_OK) {
        status = octa_protect(&device, draw, &pool);
    }
    return status == OCTA_OK ? call(&device, request, reply) : status;
}

static void explain(octa_status status, struct reply *reply)
{
    const char *text = octa_status_text(status);
    for (size_t i = 0; i < sizeof reply->output && text[i] != '\0'; i++) {
        reply->output[i] = (uint8_t)text[i];
    }
}

/* The request is the same for every curve's firmware, so that any host can ask. */
static int32_t describe(size_t size, struct reply *reply)
{
    enum { DESCRIBE_SIZE = 112 };
    if (size != DESCRIBE_SIZE) {
        return WRONG_SIZE;
    }
    for (unsigned i = 0; i < sizeof(uint32_t); i++) {
        reply->output[i] = (uint8_t)(MAX_MESSAGE_SIZE >> (8 * i));
    }
    return OCTA_OK;
}

static int32_t name_curves(const octa_device *device, struct reply *reply)
{
    reply->output[0] = CURVE;
    reply->output[1] = (uint8_t)octa_core_curve(device);
    return OTHER_CURVE;
}

/* Returns the reply's status. */
static int32_t answer(octa_device *device, const struct request *request, size_t size,
                      struct reply *reply)
{
    if (request->envelope.version != VERSION) {
        return UNKNOWN_VERSION;
    }
    if (!is_known(request)) {
        return UNKNOWN_OPERATION;
    }
    if (request->operation == DESCRIBE) {
        return describe(size, reply);
    }
    if (curve_of(request) != CURVE) {
        return name_curves(device, reply);
    }
    const bool is_protected = request->flags & PROTECTED;
    const size_t strings_size =
        request->message_size + request->context_size + (is_protected ? RANDOM_SIZE : 0);
    if (request->message_size > MAX_MESSAGE_SIZE ||
        size != offsetof(struct request, strings) + strings_size) {
        return WRONG_SIZE;
    }
    const octa_status status =
        is_protected ? call_protected(request, reply) : call(device, request, reply);
    if (status == OCTA_WRONG_CURVE) {
        return name_curves(device, reply);
    }
    if (status != OCTA_OK) {
        explain(status, reply);
    }
    return status;
}

static size_t reply_size(const struct request *request)
{
    const bool is_ours = request->envelope.version == VERSION && curve_of(request) == CURVE;
    return is_ours ? sizeof(struct reply) : offsetof(struct reply, output) + SHORT_OUTPUT_SIZE;
}

void serve_requests(void)
{
    const octa_config config = {.base = platform_core_address()};
    octa_device accelerator;
    octa_device software;
    /* A device that fails here gives the same error to each request. */
    (void)octa_init_accelerator(&accelerator, &config);
    (void)set_up_software(&software);

    static struct request request;
    for (;;) {
        /* A damaged frame gets no reply: the host may still be sending, and the FIFO is small. */
        const size_t size = frame_read(&request, sizeof request);
        if (size >= sizeof request.envelope && request.envelope.direction == REQUEST) {
            struct reply reply = {.envelope = request.envelope};
            reply.envelope.direction = REPLY;
            reply.envelope.version = VERSION;
            octa_device *device = request.flags & IN_SOFTWARE ? &software : &accelerator;
            reply.status = answer(device, &request, size, &reply);
            frame_write(&reply, reply_size(&request));
            octa_wipe(&reply, sizeof reply);
        }
        octa_wipe(&request, size < sizeof request ? size : sizeof request);
    }
}
