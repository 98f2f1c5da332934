/* Stands in for the library, which is too slow to fuzz through, and records its arguments. */
#ifndef SPY_H
#define SPY_H

#include "curve.h"
#include "wire.h"

#define ROOM CURVE_KEY_ROOM
#define RANDOM_SIZE (8 * ROOM)
#define SPY_ERROR_TEXT                                                                             \
    "an error whose text is longer than the 64 bytes that a reply has room for, and longer too "   \
    "than the 128 bytes that a reply has for Curve448"
#define SPY_CORE_CURVE OCTA_CURVE_MOTE223

#ifdef CURVE_448
enum { EXCHANGE_SIZE = 56, KEY_SIZE = 57 };
#else
enum { EXCHANGE_SIZE = 32, KEY_SIZE = 32 }; /* the spy reads this much on a mote curve too */
#endif

enum operation {
    DESCRIBE, EXCHANGE, PUBLIC_KEY, MULTIPLY, SIGN, VERIFY, EXCHANGE_PUBLIC,
    MULTIPLY_BASE, ADD, TO_EXCHANGE, STORE_EXCHANGE_KEY, STORE_SEED, CONTROL
};

/* A call, with zero for whatever it does not take. Its status and output come from `key`.
 * A slot that is opened has its number for a key, and every key is its own public key. */
struct call {
    uint32_t operation, in_software, is_protected, variant, message_size, context_size;
    uint32_t slot, is_stored, is_guarded, action, is_hedged;
    uint8_t hedge[32];
    uint8_t key[ROOM], operand[2 * ROOM], random[RANDOM_SIZE], context[256], message[MAX_PAYLOAD];
};

extern struct call spied;

size_t spy_key_size(enum operation operation);
size_t spy_operand_size(enum operation operation);
octa_status spy_result(const struct call *call, uint8_t *output);

#endif
