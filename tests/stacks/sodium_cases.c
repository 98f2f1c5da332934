/* A plain libsodium program. It prints what it computes, for another libsodium to check. */
#include <sodium.h>

#include "rig.h"

static uint8_t public_key[32], secret_key[64], peer[32], out[200], back[200], *seed = pattern;
static const uint8_t *message = pattern + 32, *nonce = pattern + 200;

static void show(const char *name, const uint8_t *bytes, size_t size)
{
    char hex[401];
    printf("%s %s\n", name, sodium_bin2hex(hex, sizeof hex, bytes, size));
}

static void exchanges(void)
{
    uint8_t other[32], key[32], keys[4][32];
    ON_CORE(1, crypto_scalarmult_base(public_key, seed));
    ON_CORE(1, crypto_box_seed_keypair(peer, other, message));
    ON_CORE(1, crypto_scalarmult(out, seed, peer));
    show("shared", out, 32);
    ON_CORE(1, crypto_box_easy(out, message, 100, nonce, peer, seed));
    show("box", out, 116);
    ON_CORE(1, crypto_box_open_easy(back, out, 116, nonce, public_key, other));
    SAME(back, message, 100);
    ON_CORE(1, crypto_box_beforenm(key, peer, seed));
    ON_CORE(1, crypto_box_curve25519xchacha20poly1305_beforenm(key, peer, seed));
    ON_CORE(2, crypto_box_seal(out, message, 100, public_key));
    show("sealed", out, 148);
    ON_CORE(1, crypto_box_seal_open(back, out, 148, public_key, seed));
    ON_CORE(1, crypto_box_keypair(peer, other));
    ON_CORE(1, crypto_kx_seed_keypair(peer, other, message));
    ON_CORE(1, crypto_kx_keypair(peer, other));
    ON_CORE(1, crypto_kx_client_session_keys(keys[0], keys[1], public_key, seed, peer));
    ON_CORE(1, crypto_kx_server_session_keys(keys[3], keys[2], peer, other, public_key));
    SAME(keys[0], keys[2], 64);
    CHECK(crypto_scalarmult(out, seed, (uint8_t[32]){1}) == -1);
}

static void signatures(void)
{
    unsigned long long size;
    crypto_sign_state state;
    ON_CORE(1, crypto_sign_keypair(public_key, secret_key));
    ON_CORE(1, crypto_sign_seed_keypair(public_key, secret_key, seed));
    ON_CORE(1, crypto_sign(out, &size, message, 100, secret_key));
    show("signed", out, size);
    ON_CORE(1, crypto_sign_open(back, &size, out, size, public_key));
    SAME(back, message, size);
    ON_CORE(1, crypto_sign_detached(back, NULL, message, 100, secret_key));
    SAME(back, out, 64);
    ON_CORE(1, crypto_sign_verify_detached(back, message, 100, public_key));
    CHECK(crypto_sign_verify_detached(back, message, 99, public_key) == -1);
    ON_CORE(1, crypto_sign_ed25519_pk_to_curve25519(out, public_key));
    ON_CORE(0, crypto_sign_ed25519_sk_to_curve25519(out + 32, secret_key));
    show("converted", out, 64);

    CHECK(crypto_sign_statebytes() == sizeof state);
    for (int verifies = 0; verifies < 2; verifies++) {
        hashes = 0;
        CHECK(crypto_sign_init(&state) == 0 && crypto_sign_update(&state, pattern, 300) == 0);
        CHECK(crypto_sign_update(&state, pattern + 300, 33) == 0 && hashes > 0);
        ON_CORE(1, verifies ? crypto_sign_final_verify(&state, out, public_key)
                            : crypto_sign_final_create(&state, out, NULL, secret_key));
    }
    show("parts", out, 64);
}

static void failures(const char *ailment)
{
    CHECK(crypto_sign_seed_keypair(public_key, secret_key, seed) == 0);
    CHECK(crypto_sign(back, NULL, message, 100, secret_key) == 0);
    afflict(ailment);
    CHECK(crypto_box_easy(out, message, 100, nonce, public_key, seed) == -1);
    CHECK(crypto_kx_keypair(peer, out) == -1 && crypto_sign_keypair(peer, out) == -1);
    CHECK(crypto_sign_open(back + 64, NULL, back, 164, public_key) == -1);
    SAME(back + 64, message, 100);
    CHECK(crypto_sign(out, NULL, message, 100, secret_key) == -1 && sodium_is_zero(out, 164));
}

void run_case(const char *name)
{
    CHECK(sodium_init() == 0);
    if (strcmp(name, "answers") == 0) {
        show("pattern", pattern, 200);
        show("pattern", pattern + 200, 133);
        exchanges();
        signatures();
    } else {
        failures(name);
    }
}
