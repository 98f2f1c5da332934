/* wolfCrypt on the core, against wolfCrypt by itself. */
#include <wolfssl/options.h>

#include <wolfssl/wolfcrypt/error-crypt.h>
#include <wolfssl/wolfcrypt/hmac.h>

#include "octacurve_wolfssl.h"
#include "rig.h"

#define CORE 7

static octa_wolfssl adaptor;
static WC_RNG rng;
static byte ours[64], theirs[64];
static word32 size = sizeof ours;
static curve25519_key exchanger, peer;
static ed25519_key signer, twin;

static void make_keys(void)
{
    CHECK(wc_curve25519_init_ex(&exchanger, NULL, CORE) == 0);
    CHECK(wc_curve25519_init_ex(&peer, NULL, INVALID_DEVID) == 0);
    CHECK(wc_ed25519_init_ex(&signer, NULL, CORE) == 0);
    CHECK(wc_ed25519_init_ex(&twin, NULL, INVALID_DEVID) == 0);
    ON_CORE(1, wc_curve25519_make_key(&rng, 32, &exchanger));
    ON_CORE(0, wc_curve25519_make_key(&rng, 32, &peer));
    ON_CORE(1, wc_ed25519_make_key(&rng, 32, &signer));
    CHECK(wc_ed25519_import_private_key(signer.k, 32, signer.p, 32, &twin) == 0);
    CHECK(wc_ed25519_check_key(&twin) == 0);
}

static void curves(void)
{
    make_keys();
    for (int endian = EC25519_LITTLE_ENDIAN; endian <= EC25519_BIG_ENDIAN; endian++) {
        ON_CORE(1, wc_curve25519_shared_secret_ex(&exchanger, &peer, ours, &size, endian));
        ON_CORE(0, wc_curve25519_shared_secret_ex(&peer, &exchanger, theirs, &size, endian));
        SAME(ours, theirs, 32);
    }
    CHECK(wc_ed25519_sign_msg(pattern, 64, ours, &size, &signer) == BUFFER_E && size == 64);
    const byte types[] = {(byte)Ed25519, (byte)Ed25519ctx, (byte)Ed25519ph};
    for (byte i = 0; i < sizeof types; i++) {
        int is_valid = 0;
        const byte *context = pattern + 90;
        ON_CORE(1, wc_ed25519_sign_msg_ex(pattern, 64, ours, &size, &signer, types[i], context, i));
        ON_CORE(0, wc_ed25519_sign_msg_ex(pattern, 64, theirs, &size, &twin, types[i], context, i));
        SAME(ours, theirs, 64);
        ON_CORE(1, wc_ed25519_verify_msg_ex(ours, 64, pattern, 64, &is_valid, &signer, types[i],
                                            context, i));
        CHECK(is_valid);
        CHECK(wc_ed25519_verify_msg_ex(ours, 64, pattern + 1, 64, &is_valid, &signer, types[i],
                                       context, i) == SIG_VERIFY_E);
        CHECK(!is_valid);
    }
    CHECK(octa_wolfssl_check_ed25519_key(&adaptor, &signer) == 0);
    signer.p[3] ^= 1;
    CHECK(octa_wolfssl_check_ed25519_key(&adaptor, &signer) == PUBLIC_KEY_E);
    CHECK(wc_ed25519_sign_msg(pattern, 64, ours, &size, &signer) == PUBLIC_KEY_E);
}

static void slots(void)
{
    octa_ed25519_key in_slot;
    ed25519_key public_only;
    make_keys();
    CHECK(wc_ed25519_init_ex(&public_only, NULL, CORE) == 0);
    CHECK(wc_ed25519_import_public(twin.p, 32, &public_only) == 0);
    ON_CORE(1, octa_wolfssl_check_ed25519_key(&adaptor, &public_only));
    CHECK(wc_ed25519_sign_msg(pattern, 300, ours, &size, &public_only) == BAD_FUNC_ARG);

    CHECK(octa_ed25519_store_key(adaptor.device, &in_slot, 2, twin.k) == OCTA_OK);
    adaptor.signing_keys = &in_slot;
    adaptor.signing_key_count = 1;
    ON_CORE(1, wc_ed25519_sign_msg(pattern, 300, ours, &size, &public_only));
    CHECK(wc_ed25519_sign_msg(pattern, 300, theirs, &size, &twin) == 0);
    SAME(ours, theirs, 64);
    CHECK(octa_erase_slot(adaptor.device, 2) == OCTA_OK);
    CHECK(wc_ed25519_sign_msg(pattern, 300, ours, &size, &public_only) == BAD_STATE_E);
}

/* Each digest goes on from a copy, and then from the state that an end leaves. */
#define HASH(Name, Type, id, digest)                                                               \
    do {                                                                                           \
        Type state, copy = {0};                                                                    \
        CHECK(wc_Init##Name##_ex(&state, NULL, id) == 0);                                          \
        CHECK(wc_##Name##Update(&state, pattern, 131) == 0 &&                                      \
              wc_##Name##Copy(&state, &copy) == 0);                                                \
        CHECK(wc_##Name##Update(&copy, pattern, 700) == 0 &&                                       \
              wc_##Name##Final(&copy, digest) == 0);                                               \
        CHECK(wc_##Name##Update(&copy, digest, 28) == 0 && wc_##Name##Final(&copy, digest) == 0);  \
        CHECK(wc_##Name##Update(&state, digest, 28) == 0);                                         \
        CHECK(wc_##Name##GetHash(&state, digest) == 0);                                            \
        wc_##Name##Free(&state);                                                                   \
        wc_##Name##Free(&copy);                                                                    \
    } while (0)

#define COMPARE(Name, Type, on_core)                                                               \
    hashes = 0;                                                                                    \
    HASH(Name, Type, CORE, ours);                                                                  \
    HASH(Name, Type, INVALID_DEVID, theirs);                                                       \
    SAME(ours, theirs, sizeof ours);                                                               \
    CHECK((hashes > 0) == (on_core))

static void digests(void)
{
    const bool has_engine = octa_key_slots(adaptor.device) > 0;
    COMPARE(Sha512, wc_Sha512, has_engine);
    COMPARE(Sha384, wc_Sha384, has_engine);
    COMPARE(Sha512_256, wc_Sha512, false);
    COMPARE(Sha256, wc_Sha256, false);
    for (int on_core = 0; on_core < 2; on_core++) {
        Hmac hmac;
        CHECK(wc_HmacInit(&hmac, NULL, on_core ? CORE : INVALID_DEVID) == 0);
        CHECK(wc_HmacSetKey(&hmac, WC_SHA384, pattern, 200) == 0);
        CHECK(wc_HmacUpdate(&hmac, pattern, 500) == 0);
        CHECK(wc_HmacFinal(&hmac, on_core ? ours : theirs) == 0);
        wc_HmacFree(&hmac);
    }
    SAME(ours, theirs, 48);
}

static void failures(const char *ailment)
{
    int is_valid = 1;
    wc_Sha512 state;
    make_keys();
    CHECK(wc_ed25519_sign_msg(pattern, 64, theirs, &size, &twin) == 0);
    const int error = (int[]){WC_HW_E, WC_HW_WAIT_E, WC_TIMEOUT_E, WC_HW_E}[afflict(ailment)];
    CHECK(wc_curve25519_shared_secret(&exchanger, &peer, ours, &size) == error);
    CHECK(wc_ed25519_sign_msg(pattern, 64, ours, &size, &signer) == error);
    CHECK(wc_ed25519_verify_msg(theirs, 64, pattern, 64, &is_valid, &signer) == error && !is_valid);
    CHECK(wc_curve25519_make_key(&rng, 32, &exchanger) == error);
    CHECK(wc_ed25519_make_key(&rng, 32, &signer) == error);
    if (error != WC_HW_WAIT_E) { /* a hash never waits for the core */
        CHECK(wc_InitSha512_ex(&state, NULL, CORE) == 0);
        CHECK(wc_Sha512Update(&state, pattern, 300) == error);
        CHECK(wc_Sha512Final(&state, ours) == WC_HW_E);
    }
}

void run_case(const char *name)
{
    adaptor.device = octa_adaptor_device();
    CHECK(wolfCrypt_Init() == 0 && wc_InitRng(&rng) == 0);
    CHECK(wc_CryptoCb_RegisterDevice(CORE, octa_wolfssl_callback, &adaptor) == 0);
    if (strcmp(name, "curves") == 0) {
        curves();
    } else if (strcmp(name, "slots") == 0) {
        slots();
    } else if (strcmp(name, "sha") == 0) {
        digests();
    } else {
        failures(name);
    }
}
