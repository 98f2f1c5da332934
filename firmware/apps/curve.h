/* The library's calls for one curve, under names that suit any.
 *
 * An application serves one curve, as a core does, and links nothing of the others. It is 25519
 * unless CURVE_448, CURVE_MOTE159, CURVE_MOTE191, CURVE_MOTE223 or CURVE_MOTE255 is defined.
 * With KEYS_IN_SLOT, a 25519 key is loaded into that slot of a core with the hash option.
 */

#ifndef CURVE_H
#define CURVE_H

#include "octacurve.h"

#if defined(CURVE_448)
#define CURVE OCTA_CURVE_448
#elif defined(CURVE_MOTE159)
#define CURVE OCTA_CURVE_MOTE159
#elif defined(CURVE_MOTE191)
#define CURVE OCTA_CURVE_MOTE191
#elif defined(CURVE_MOTE223)
#define CURVE OCTA_CURVE_MOTE223
#elif defined(CURVE_MOTE255)
#define CURVE OCTA_CURVE_MOTE255
#else
#undef CURVE_25519
#define CURVE_25519
#define CURVE OCTA_CURVE_25519
#endif

#if defined(CURVE_25519)

#define CURVE_SIGNS
#define CURVE_KEY_ROOM 32U /* holds a scalar, a seed or a point; twice that, a signature */
typedef octa_x25519_key curve_exchange_key;
typedef octa_ed25519_key curve_signing_key;
#ifdef KEYS_IN_SLOT
#define curve_load_exchange_key(device, key, secret) \
    octa_x25519_store_key(device, key, KEYS_IN_SLOT, secret)
#define curve_load_signing_key(device, key, seed) \
    octa_ed25519_store_key(device, key, KEYS_IN_SLOT, seed)
#else
#define curve_load_exchange_key octa_x25519_load_key
#define curve_load_signing_key octa_ed25519_load_key
#endif
#define curve_exchange_public_key octa_x25519_public_key
#define curve_exchange octa_x25519
#define curve_signing_public_key octa_ed25519_public_key
#define curve_sign octa_ed25519_sign
#define curve_verify octa_ed25519_verify

#elif defined(CURVE_448)

#define CURVE_SIGNS
#define CURVE_KEY_ROOM 64U
typedef octa_x448_key curve_exchange_key;
typedef octa_ed448_key curve_signing_key;
#define curve_load_exchange_key octa_x448_load_key
#define curve_exchange_public_key octa_x448_public_key
#define curve_exchange octa_x448
#define curve_load_signing_key octa_ed448_load_key
#define curve_signing_public_key octa_ed448_public_key
#define curve_sign octa_ed448_sign
#define curve_verify octa_ed448_verify

#else

#define CURVE_KEY_ROOM 32U
typedef octa_mote_key curve_exchange_key;
#define curve_load_exchange_key(device, key, secret) octa_mote_load_key(device, key, CURVE, secret)
#define curve_exchange_public_key octa_mote_public_key
#define curve_exchange octa_mote

#endif

#endif
