/* Plays each input to the firmware's server, and holds it to docs/command-line.md. */
#include <assert.h>
#include <setjmp.h>
#include <string.h>

#include "platform.h"
#include "requests.h"
#include "spy.h"

enum { DIRECTION, VERSION, OPERATION = 8, FLAGS, VARIANT, CONTEXT_SIZE, MESSAGE_SIZE };
enum { ENVELOPE_SIZE = 8, KEY = 16, OPERAND = KEY + ROOM, STRINGS = OPERAND + 2 * ROOM };
enum { STATUS = 8, OUTPUT = 16, REPLY_SIZE = OUTPUT + 2 * ROOM };
enum { DESCRIBE_SIZE = 112, SHORT_REPLY_SIZE = 80 };
enum { IN_SOFTWARE = 1, PROTECTED = 2, IN_SLOT = 4, HEDGED_OR_GUARDED = 8 };
enum { MAX_MESSAGE = 3072, MAX_PIECES = 4 };

static uint8_t line[(MAX_PIECES + 1) * 2 * MAX_PAYLOAD], expected_reply[REPLY_SIZE];
static size_t line_size, position, last_reply_at, reply_size;
static bool reply_is_due;
static struct call expected_call;
static jmp_buf line_ended;

static uint32_t message_size(const uint8_t *request)
{
    uint32_t size;
    memcpy(&size, request + MESSAGE_SIZE, sizeof size);
    return size;
}

static size_t claimed_size(const uint8_t *request)
{
    return (size_t)STRINGS + message_size(request) + request[CONTEXT_SIZE] +
           (request[FLAGS] & PROTECTED ? RANDOM_SIZE : 0);
}

static octa_status expect_call(const uint8_t *request, enum operation operation,
                               const uint8_t *key, uint8_t *output)
{
    struct call *call = &expected_call;
    call->operation = operation;
    call->in_software = request[FLAGS] & IN_SOFTWARE;
    memcpy(call->key, key, spy_key_size(operation));
    memcpy(call->operand, request + OPERAND, spy_operand_size(operation));
    if (operation == SIGN || operation == VERIFY) {
        call->is_hedged = (request[FLAGS] & HEDGED_OR_GUARDED) != 0;
        memcpy(call->hedge, request + OPERAND, call->is_hedged * sizeof call->hedge);
        call->variant = request[VARIANT];
        call->message_size = message_size(request);
        call->context_size = request[CONTEXT_SIZE];
        memcpy(call->message, request + STRINGS, call->message_size);
        memcpy(call->context, request + STRINGS + call->message_size, call->context_size);
    }
    return spy_result(call, output);
}

static octa_status expect_slot_call(const uint8_t *request, uint8_t *output)
{
    const uint8_t operation = request[OPERATION], slot = request[FLAGS] >> 4, action = request[KEY];
    const bool exchanges = memchr("\1\6\12", operation, 3), signs = memchr("\2\4\13", operation, 3);
    if (!exchanges && !signs && (operation != CONTROL || action > 5)) {
        return OCTA_BAD_ARGUMENT;
    }
    expected_call.slot = slot;
    if (operation == CONTROL) {
        expected_call.operation = CONTROL;
        expected_call.in_software = request[FLAGS] & IN_SOFTWARE;
        expected_call.action = action ? 16 * slot + action : 0;
        memcpy(output, (uint8_t[]){slot % 3, slot & 1, slot >> 1 & 1, slot >> 2 & 1, slot >> 3}, 5);
        return OCTA_OK;
    }
    const uint8_t number[ROOM] = {slot};
    expected_call.is_stored = operation >= STORE_EXCHANGE_KEY;
    expected_call.is_guarded = expected_call.is_stored && request[FLAGS] & HEDGED_OR_GUARDED;
    const uint8_t *key = expected_call.is_stored ? request + KEY : number;
    const octa_status status =
        expect_call(request, signs ? PUBLIC_KEY : EXCHANGE_PUBLIC, key, output);
    if (operation != EXCHANGE && operation != SIGN) {
        return status;
    }
    memset(output, 0, ROOM);
    if (status != OCTA_OK || memcmp(key, request + KEY, ROOM) != 0) {
        return status != OCTA_OK ? status : OCTA_BAD_SLOT;
    }
    return expect_call(request, operation, key, output);
}

static bool is_known(const uint8_t *request)
{
    static const uint8_t KNOWN[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  17, 18,
                                    20, 21, 22, 33, 38, 49, 54, 65, 70, 81, 86};
    const bool has_option = memchr("\4\12\13\24", request[OPERATION], 4);
    const uint8_t flags = request[FLAGS] & ~(has_option * HEDGED_OR_GUARDED);
    if (CURVE == OCTA_CURVE_25519 && (flags & 0xC) == IN_SLOT) {
        return request[OPERATION] != DESCRIBE && request[OPERATION] <= CONTROL;
    }
    return memchr(KNOWN, request[OPERATION], sizeof KNOWN) && flags < IN_SLOT;
}

static bool is_for_this_curve(const uint8_t *request)
{
    return request[OPERATION] >> 4 == CURVE - 1;
}

static int32_t expect_other_curve(uint8_t *output)
{
    output[0] = CURVE;
    output[1] = SPY_CORE_CURVE;
    return 4;
}

static int32_t expect_status(const uint8_t *request, size_t size, uint8_t *output)
{
    if (request[VERSION] != 1) {
        return 1;
    }
    if (!is_known(request)) {
        return 2;
    }
    if (request[OPERATION] == DESCRIBE) {
        if (size != DESCRIBE_SIZE) {
            return 3;
        }
        memcpy(output, &(uint32_t){MAX_MESSAGE}, sizeof(uint32_t));
        return OCTA_OK;
    }
    if (!is_for_this_curve(request)) {
        return expect_other_curve(output);
    }
    if (message_size(request) > MAX_MESSAGE || size != claimed_size(request)) {
        return 3;
    }
    expected_call.is_protected = (request[FLAGS] & PROTECTED) != 0;
    memcpy(expected_call.random, request + size - RANDOM_SIZE * expected_call.is_protected,
           RANDOM_SIZE * expected_call.is_protected);
    const octa_status status =
        request[FLAGS] & IN_SLOT
            ? expect_slot_call(request, output)
            : expect_call(request, request[OPERATION] & 0xF, request + KEY, output);
    if (status == OCTA_WRONG_CURVE) {
        return expect_other_curve(output);
    }
    if (status != OCTA_OK) {
        memcpy(output, SPY_ERROR_TEXT, REPLY_SIZE - OUTPUT);
    }
    return status;
}

static void expect_next_frame(void)
{
    static uint8_t request[sizeof line];
    const uint8_t *start = line + position, *end = memchr(start, 0, line_size - position);
    const size_t size = wire_decode(request, start, end - start);
    memset(request + size, 0, STRINGS);
    reply_is_due = size >= ENVELOPE_SIZE && request[DIRECTION] == 'Q';
    if (reply_is_due) {
        memset(expected_reply, 0, sizeof expected_reply);
        memcpy(expected_reply, request, ENVELOPE_SIZE);
        expected_reply[DIRECTION] = 'A';
        expected_reply[VERSION] = 1;
        const bool is_long = request[VERSION] == 1 && is_for_this_curve(request);
        reply_size = is_long ? REPLY_SIZE : SHORT_REPLY_SIZE;
        const int32_t status = expect_status(request, size, expected_reply + OUTPUT);
        memcpy(expected_reply + STATUS, &status, sizeof status);
    }
}

size_t __real_frame_read(void *buffer, size_t capacity);

/* The linker sends the server's calls here, so this runs between any two frames. */
size_t __wrap_frame_read(void *buffer, size_t capacity)
{
    static const uint8_t ZEROS[MAX_PAYLOAD];
    assert(!reply_is_due && "every whole request is answered");
    assert(memcmp(buffer, ZEROS, capacity) == 0 && "nothing of a request is left in memory");
    assert(memcmp(&spied, &expected_call, sizeof spied) == 0 && "the library gets what was sent");
    if (spied.operation != DESCRIBE || spied.is_protected) {
        spied = expected_call = (struct call){0};
    }
    if (position == line_size) {
        longjmp(line_ended, 1);
    }
    expect_next_frame();
    return __real_frame_read(buffer, capacity);
}

void platform_read(void *bytes, size_t length)
{
    assert(position + length <= line_size && "a delimiter ends any frame");
    memcpy(bytes, line + position, length);
    position += length;
}

void platform_write(const void *bytes, size_t length)
{
    uint8_t frame[2 * REPLY_SIZE];
    assert(reply_is_due && "only a whole request is answered, and only once");
    const size_t size = wire_encode(frame, expected_reply, reply_size);
    assert(length == size && memcmp(bytes, frame, length) == 0 && "the reply is the protocol's");
    reply_is_due = false;
    last_reply_at = position;
}

uint32_t platform_ticks(void)
{
    return 0;
}

uintptr_t platform_core_address(void)
{
    return 4;
}

/* No mutation finds a CRC, so the `style` of a piece may ask for one, and for the right size. */
static void send(uint8_t style, const uint8_t *piece, size_t size)
{
    enum { FRAMED = 1, STRETCHED = 2, ONE_MORE = 4, DAMAGED = 8 };
    if (!(style & FRAMED) || size == 0) {
        memcpy(line + line_size, piece, size);
        line_size += size;
        return;
    }
    uint8_t payload[MAX_PAYLOAD];
    size_t payload_size = size;
    if (style & STRETCHED && size >= KEY) {
        payload_size = (claimed_size(piece) + !!(style & ONE_MORE)) % MAX_PAYLOAD;
    }
    for (size_t i = 0; i < payload_size; i++) {
        payload[i] = i < size ? piece[i] : piece[size - 1] * (i % 255 + 1); /* all zero, or few */
    }
    const size_t frame_size = wire_encode(line + line_size, payload, payload_size);
    if (style & DAMAGED) {
        line[line_size + piece[size - 1] * frame_size / 256] ^= style >> 4;
    }
    line_size += frame_size;
}

/* An input is a few pieces, each a style, a size, and then that many bytes or all that is left. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    line_size = position = last_reply_at = 0;
    for (size_t at = 0, pieces = 0; at + 2 <= size && pieces < MAX_PIECES; pieces++) {
        const size_t left = size - at - 2, taken = data[at + 1] < left ? data[at + 1] : left;
        send(data[at], data + at + 2, taken);
        at += 2 + taken;
    }
    static const uint8_t DESCRIBE_REQUEST[DESCRIBE_SIZE] = {'Q', 1};
    line_size += wire_encode(line + line_size, DESCRIBE_REQUEST, sizeof DESCRIBE_REQUEST);
    if (setjmp(line_ended) == 0) {
        serve_requests();
    }
    assert(last_reply_at == line_size && "a request after any garbage is served");
    return 0;
}
