/* What the self-test computes on its curve, in hex. */

#ifndef KNOWN_ANSWERS_H
#define KNOWN_ANSWERS_H

#include "curve.h"

#if defined(CURVE_25519)

#define EXCHANGE_NAME "X25519"
#define SIGNATURE_NAME "Ed25519"

/* RFC 7748, section 6.1 */
static const char ALICE_SECRET[] =
    "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a";
static const char ALICE_PUBLIC[] =
    "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a";
static const char BOB_PUBLIC[] = "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f";
static const char SHARED[] = "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742";

/* RFC 8032, section 7.1, test 2 */
static const char SEED[] = "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb";
static const char SIGNER[] = "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c";
static const char SIGNATURE[] = "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da"
                                "085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00";
static const uint8_t MESSAGE[] = {0x72};

#elif defined(CURVE_448)

#define EXCHANGE_NAME "X448"
#define SIGNATURE_NAME "Ed448"

/* RFC 7748, section 6.2 */
static const char ALICE_SECRET[] =
    "9a8f4925d1519f5775cf46b04b5800d4ee9ee8bae8bc5565d498c28d"
    "d9c9baf574a9419744897391006382a6f127ab1d9ac2d8c0a598726b";
static const char ALICE_PUBLIC[] =
    "9b08f7cc31b7e3e67d22d5aea121074a273bd2b83de09c63faa73d2c"
    "22c5d9bbc836647241d953d40c5b12da88120d53177f80e532c41fa0";
static const char BOB_PUBLIC[] =
    "3eb7a829b0cd20f5bcfc0b599b6feccf6da4627107bdb0d4f345b430"
    "27d8b972fc3e34fb4232a13ca706dcb57aec3dae07bdc1c67bf33609";
static const char SHARED[] =
    "07fff4181ac6cc95ec1c16a94a0f74d12da232ce40a77552281d282b"
    "b60c0b56fd2464c335543936521c24403085d59a449a5037514a879d";

/* RFC 8032, section 7.4, "1 octet" */
static const char SEED[] =
    "c4eab05d357007c632f3dbb48489924d552b08fe0c353a0d4a1f00acda"
    "2c463afbea67c5e8d2877c5e3bc397a659949ef8021e954e0a12274e";
static const char SIGNER[] =
    "43ba28f430cdff456ae531545f7ecd0ac834a55d9358c0372bfa0c6c67"
    "98c0866aea01eb00742802b8438ea4cb82169c235160627b4c3a9480";
static const char SIGNATURE[] =
    "26b8f91727bd62897af15e41eb43c377efb9c610d48f2335cb0bd00878"
    "10f4352541b143c4b981b7e18f62de8ccdf633fc1bf037ab7cd779805e"
    "0dbcc0aae1cbcee1afb2e027df36bc04dcecbf154336c19f0af7e0a647"
    "2905e799f1953d2a0ff3348ab21aa4adafd1d234441cf807c03a00";
static const uint8_t MESSAGE[] = {0x03};

#else

/* No answers are published for the mote curves. These are sim/reference.py's, for as many of the
 * bytes of RFC 7748, section 6.1, as the curve takes. */
static const char ALICE_SECRET[] =
    "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a";
static const char BOB_PUBLIC[] = "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f";

#if defined(CURVE_MOTE159)
#define EXCHANGE_NAME "mote159"
static const char ALICE_PUBLIC[] = "d13386e4a9436e33cbaae7e4f4dfae4df6f94b6a";
static const char SHARED[] = "23d2215d20be124613bff5233ca00744fd84881f";
#elif defined(CURVE_MOTE191)
#define EXCHANGE_NAME "mote191"
static const char ALICE_PUBLIC[] = "b7756a4d2cd1d7b4b71cb8ec7bf6f2b17bd97c064579d93f";
static const char SHARED[] = "80e0a03d99f16abf5d28976e610db1a0ee2fd28b8a57797f";
#elif defined(CURVE_MOTE223)
#define EXCHANGE_NAME "mote223"
static const char ALICE_PUBLIC[] = "5b385d8fde702b7443361fed5c19e6f2791f1fe0c360b5f5d8b11125";
static const char SHARED[] = "ef048c6c44cfb3380d789ce1ccc2fa1b04bff29636db579a44515a7b";
#elif defined(CURVE_MOTE255)
#define EXCHANGE_NAME "mote255"
static const char ALICE_PUBLIC[] =
    "1ef4ec60e52282cb793f54f617691709511942db2fe4c5073d68c230a1da5c0d";
static const char SHARED[] = "d79cd164c6fd745036df2e8ddd879d64a6c4f6ab45cc787f41fdec69beac904f";
#endif

#endif

#endif
