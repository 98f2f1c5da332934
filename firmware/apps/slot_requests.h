/* The requests that name a key slot, for requests.c. Each may be repeated. */
#ifndef SLOT_REQUESTS_H
#define SLOT_REQUESTS_H

#include "request.h"

static octa_status control(octa_device *device, unsigned slot, unsigned action, uint8_t *output)
{
    static octa_status (*const ACTIONS[])(octa_device *, unsigned) = {
        octa_lock_slot, octa_pin_slot, octa_seal_slot, octa_disable_slot, octa_erase_slot};
    if (action > sizeof ACTIONS / sizeof *ACTIONS) {
        return OCTA_BAD_ARGUMENT;
    }
    octa_slot_state state;
    octa_status status = action > 0 ? ACTIONS[action - 1](device, slot) : OCTA_OK;
    if (status == OCTA_OK) {
        status = octa_inspect_slot(device, &state, slot);
        output[0] = (uint8_t)state.content;
        output[1] = state.locked;
        output[2] = state.pinned;
        output[3] = state.from_port;
        output[4] = state.guarded;
    }
    return status;
}

/* Ends a request for the public key, or else checks that it is the one that the host expects. */
static octa_status name(const struct request *request, const uint8_t *public_key, bool is_asked,
                        uint8_t *output)
{
    for (size_t i = 0; i < CURVE_KEY_ROOM; i++) {
        if (is_asked) {
            output[i] = public_key[i];
        } else if (public_key[i] != request->key[i]) {
            return OCTA_BAD_SLOT;
        }
    }
    return OCTA_OK;
}

static octa_status exchange_in_slot(octa_device *device, unsigned slot,
                                    const struct request *request, uint8_t *output)
{
    const unsigned kind = kind_of(request);
    octa_x25519_key key;
    uint8_t public_key[OCTA_X25519_SIZE];
    octa_status status = kind != STORE_EXCHANGE_KEY ? octa_x25519_open_key(device, &key, slot)
                         : request->flags & GUARDED
                             ? octa_x25519_store_guarded_key(device, &key, slot, request->key)
                             : octa_x25519_store_key(device, &key, slot, request->key);
    status = status == OCTA_OK ? octa_x25519_public_key(device, public_key, &key) : status;
    status = status == OCTA_OK ? name(request, public_key, kind != EXCHANGE, output) : status;
    return status == OCTA_OK && kind == EXCHANGE
               ? octa_x25519(device, output, &key, request->operand)
               : status;
}

static octa_status sign_in_slot(octa_device *device, unsigned slot, const struct request *request,
                                uint8_t *output)
{
    const unsigned kind = kind_of(request);
    octa_hedge hedge;
    const octa_signature_options options = options_of(request, &hedge);
    octa_ed25519_key key;
    uint8_t public_key[OCTA_ED25519_PUBLIC_KEY_SIZE];
    octa_status status = kind != STORE_SEED ? octa_ed25519_open_key(device, &key, slot)
                         : request->flags & GUARDED
                             ? octa_ed25519_store_guarded_key(device, &key, slot, request->key)
                             : octa_ed25519_store_key(device, &key, slot, request->key);
    status = status == OCTA_OK ? octa_ed25519_public_key(device, public_key, &key) : status;
    status = status == OCTA_OK ? name(request, public_key, kind != SIGN, output) : status;
    return status == OCTA_OK && kind == SIGN
               ? octa_ed25519_sign(device, output, &key, request->strings, request->message_size,
                                   &options)
               : status;
}

static octa_status call_on_slot(octa_device *device, const struct request *request, uint8_t *output)
{
    const unsigned slot = (unsigned)request->flags >> SLOT_SHIFT;
    switch (kind_of(request)) {
    case EXCHANGE:
    case EXCHANGE_PUBLIC:
    case STORE_EXCHANGE_KEY:
        return exchange_in_slot(device, slot, request, output);
    case SIGN:
    case PUBLIC_KEY:
    case STORE_SEED:
        return sign_in_slot(device, slot, request, output);
    case CONTROL:
        return control(device, slot, request->key[0], output);
    default:
        return OCTA_BAD_ARGUMENT;
    }
}

#endif
