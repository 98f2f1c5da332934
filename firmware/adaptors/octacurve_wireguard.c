#include "octacurve_wireguard.h"

/* A stand-in for a key in a slot. Clamping leaves it as it is. */
typedef struct stand_in {
    uint8_t mark[22];
    uint8_t slot;
    uint8_t name[8]; /* the start of the public key, by which the library knows a slot's key */
    uint8_t last;
} stand_in;

static const stand_in BLANK = {"(in Octacurve's slot)", 0, {0}, 0x40};

octa_status octa_wireguard_slot_key(uint8_t private_key[OCTA_X25519_SIZE], unsigned slot)
{
    octa_x25519_key key;
    octa_wipe(private_key, OCTA_X25519_SIZE);
    const octa_status status =
        private_key ? octa_x25519_open_key(octa_adaptor_device(), &key, slot) : OCTA_BAD_ARGUMENT;
    if (status == OCTA_OK) {
        stand_in *made = (stand_in *)private_key;
        octa_adaptor_copy(private_key, (const uint8_t *)&BLANK, sizeof BLANK);
        made->slot = (uint8_t)slot;
        octa_adaptor_copy(made->name, key.bytes, sizeof made->name);
    }
    return status;
}

int octa_wireguard_x25519(uint8_t shared[OCTA_X25519_SIZE], const uint8_t secret[OCTA_X25519_SIZE],
                          const uint8_t peer[OCTA_X25519_SIZE])
{
    if (secret == NULL || !octa_adaptor_equal(secret, BLANK.mark, sizeof BLANK.mark)) {
        return octa_adaptor_x25519(shared, NULL, secret, peer, false);
    }
    const stand_in *given = (const stand_in *)secret;
    octa_x25519_key key;
    uint8_t public_key[OCTA_X25519_SIZE];
    octa_wipe(public_key, sizeof public_key);
    octa_adaptor_copy(public_key, given->name, sizeof given->name);
    octa_x25519_name_key(&key, given->slot, public_key);
    return octa_adaptor_x25519(shared, &key, secret, peer, false);
}
