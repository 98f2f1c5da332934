#ifndef WOLFSSL_USER_SETTINGS
#include <wolfssl/options.h>
#endif

#include "octacurve_wolfssl.h"

#include <wolfssl/version.h>
#include <wolfssl/wolfcrypt/error-crypt.h>
#include <wolfssl/wolfcrypt/random.h>

#define KEY_SIZE 32

static int error_of(const octa_device *device, octa_status status)
{
    if (octa_adaptor_lacks(device, status)) {
        return CRYPTOCB_UNAVAILABLE;
    }
    switch (status) {
    case OCTA_OK:
        return 0;
    case OCTA_BAD_SIGNATURE:
        return SIG_VERIFY_E;
    case OCTA_BAD_POINT:
        return PUBLIC_KEY_E;
    case OCTA_ZERO_RESULT:
        return ECC_OUT_OF_RANGE_E;
    case OCTA_BAD_ARGUMENT:
        return BAD_FUNC_ARG;
    case OCTA_BAD_SLOT:
    case OCTA_MESSAGE_CHANGED:
    case OCTA_NEEDS_PROTECTION:
        return BAD_STATE_E;
    case OCTA_BUSY:
        return WC_HW_WAIT_E;
    case OCTA_TIMEOUT:
        return WC_TIMEOUT_E;
    case OCTA_NO_RANDOMNESS:
        return RNG_FAILURE_E;
    default:
        return WC_HW_E;
    }
}

#ifdef HAVE_CURVE25519

/* TLS 1.3 in wolfSSL 5.5.4 gives its X25519 key no device. In 5.9.2 it does. */
#ifdef OCTA_WOLFSSL_ID
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
int __real_wc_curve25519_init_ex(curve25519_key *key, void *heap, int id);
int __wrap_wc_curve25519_init_ex(curve25519_key *key, void *heap, int id)
{
    return __real_wc_curve25519_init_ex(key, heap, id == INVALID_DEVID ? OCTA_WOLFSSL_ID : id);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#elif defined(WOLFSSL_TLS13) && LIBWOLFSSL_VERSION_HEX < 0x05009002
#pragma message "TLS 1.3 may keep X25519 in software: see OCTA_WOLFSSL_ID in octacurve_wolfssl.h"
#endif

static int make_exchange_key(octa_device *device, WC_RNG *rng, int size, curve25519_key *key)
{
    key->privSet = key->pubSet = 0;
    int error = wc_curve25519_make_priv(rng, size, key->k);
    if (error == 0) {
        error = error_of(device, octa_adaptor_exchange(device, key->p.point, NULL, key->k, NULL));
    }
    if (error == 0) {
        key->privSet = key->pubSet = 1;
    } else {
        octa_wipe(key->k, sizeof key->k);
    }
    return error;
}

static int exchange(octa_device *device, const wc_CryptoInfo *info)
{
    const curve25519_key *own = info->pk.curve25519.private_key;
    byte *shared = info->pk.curve25519.out;
    const byte *peer = info->pk.curve25519.public_key->p.point;
    const octa_status status = octa_adaptor_exchange(device, shared, NULL, own->k, peer);
    if (status == OCTA_OK) {
        *info->pk.curve25519.outlen = KEY_SIZE;
        for (size_t i = 0; info->pk.curve25519.endian == EC25519_BIG_ENDIAN && i < KEY_SIZE / 2;
             i++) {
            const byte low = shared[i];
            shared[i] = shared[KEY_SIZE - 1 - i];
            shared[KEY_SIZE - 1 - i] = low;
        }
    }
    return error_of(device, status);
}

#endif
#ifdef HAVE_ED25519

static int make_signing_key(octa_device *device, WC_RNG *rng, ed25519_key *key)
{
    int error = wc_RNG_GenerateBlock(rng, key->k, KEY_SIZE);
    if (error == 0) {
        error = error_of(device, octa_adaptor_public_key(device, key->p, key->k));
    }
    if (error == 0) {
        octa_adaptor_copy(key->k + KEY_SIZE, key->p, KEY_SIZE);
        key->privKeySet = key->pubKeySet = 1;
    } else {
        octa_wipe(key->k, sizeof key->k);
    }
    return error;
}

/* For Ed25519ph, wolfSSL passes the digest. Plain Ed25519 takes no notice of a context. */
static octa_signature_options options_of(byte type, const byte *context, byte size)
{
    const unsigned variant = type == (byte)Ed25519ph    ? OCTA_PREHASH_DIGEST
                             : type == (byte)Ed25519ctx ? OCTA_CONTEXT
                                                        : OCTA_PURE;
    const size_t context_size = variant == OCTA_PURE ? 0 : size;
    const octa_signature_options options = {variant, context, context_size, NULL};
    return options;
}

static int sign(const octa_wolfssl *adaptor, const wc_CryptoInfo *info)
{
    const ed25519_key *key = info->pk.ed25519sign.key;
    const octa_signature_options options = options_of(
        info->pk.ed25519sign.type, info->pk.ed25519sign.context, info->pk.ed25519sign.contextLen);
    const byte *message = info->pk.ed25519sign.in;
    const size_t size = info->pk.ed25519sign.inLen;
    byte *signature = info->pk.ed25519sign.out;
    const bool has_room = *info->pk.ed25519sign.outLen >= OCTA_ED25519_SIGNATURE_SIZE;
    *info->pk.ed25519sign.outLen = OCTA_ED25519_SIGNATURE_SIZE;
    if (!has_room) {
        return BUFFER_E;
    }
    if (key->privKeySet) {
        return error_of(adaptor->device,
                        octa_adaptor_sign(adaptor->device, signature, key->k,
                                          key->pubKeySet ? key->p : NULL, message, size, &options));
    }
    for (size_t i = 0; key->pubKeySet && i < adaptor->signing_key_count; i++) {
        const octa_ed25519_key *ours = &adaptor->signing_keys[i];
        if (octa_adaptor_equal(ours->public_key, key->p, KEY_SIZE)) {
            const int error =
                error_of(adaptor->device, octa_ed25519_sign(adaptor->device, signature, ours,
                                                            message, size, &options));
            return error == CRYPTOCB_UNAVAILABLE ? WC_HW_E : error; /* wolfSSL has no such key */
        }
    }
    return BAD_FUNC_ARG;
}

static int verify(octa_device *device, const wc_CryptoInfo *info)
{
    const octa_signature_options options =
        options_of(info->pk.ed25519verify.type, info->pk.ed25519verify.context,
                   info->pk.ed25519verify.contextLen);
    octa_status status = OCTA_BAD_ARGUMENT;
    if (info->pk.ed25519verify.sigLen == OCTA_ED25519_SIGNATURE_SIZE) {
        status = octa_ed25519_verify(device, info->pk.ed25519verify.sig,
                                     info->pk.ed25519verify.key->p, info->pk.ed25519verify.msg,
                                     info->pk.ed25519verify.msgLen, &options);
    }
    *info->pk.ed25519verify.res = status == OCTA_OK;
    return error_of(device, status);
}

int octa_wolfssl_check_ed25519_key(const octa_wolfssl *adaptor, const ed25519_key *key)
{
    if (adaptor == NULL || key == NULL || !key->pubKeySet) {
        return adaptor != NULL && key != NULL ? PUBLIC_KEY_E : BAD_FUNC_ARG;
    }
    byte derived[KEY_SIZE];
    octa_status status = key->privKeySet ? octa_adaptor_public_key(adaptor->device, derived, key->k)
                                         : octa_ed25519_check_public_key(adaptor->device, key->p);
    if (status == OCTA_OK && key->privKeySet && !octa_adaptor_equal(derived, key->p, KEY_SIZE)) {
        status = OCTA_BAD_POINT;
    }
    return error_of(adaptor->device, status);
}

#endif
#if defined(WOLFSSL_SHA512) || defined(WOLFSSL_SHA384)

/* A hash stays in wolfSSL's own struct, which it copies and frees without a callback. Its `devCtx`
 * marks it as ours: SHA-512/224 and /256 come to this callback too, but start from other chains. */
static int hash(octa_device *device, wc_Sha512 *state, const wc_CryptoInfo *info, size_t width)
{
    octa_sha512_progress progress;
    octa_sha512_begin_as(&progress, width);
    const bool is_fresh =
        state != NULL && state->loLen == 0 && state->digest[0] == progress.chain[0];
    if (state == NULL || octa_adaptor_lacks_hash(device) ||
        (!is_fresh && state->devCtx != device)) {
        return CRYPTOCB_UNAVAILABLE;
    }
    octa_adaptor_copy((uint8_t *)progress.chain, (uint8_t *)state->digest, sizeof progress.chain);
    octa_adaptor_copy(progress.block, (uint8_t *)state->buffer, sizeof progress.block);
    progress.size = state->loLen;

    const bool ends = info->hash.digest != NULL;
    octa_status status = state->hiLen == 0 ? OCTA_OK : OCTA_FAULT;
    if (status == OCTA_OK) {
        status = ends ? octa_sha512_conclude(device, info->hash.digest, width, &progress,
                                             info->hash.in, info->hash.inSz)
                      : octa_sha512_advance(device, &progress, info->hash.in, info->hash.inSz);
    }
    if (ends || status != OCTA_OK) {
        octa_wipe(&progress, sizeof progress);
        octa_sha512_begin_as(&progress, width);
    }
    octa_adaptor_copy((uint8_t *)state->digest, (uint8_t *)progress.chain, sizeof progress.chain);
    octa_adaptor_copy((uint8_t *)state->buffer, progress.block, sizeof progress.block);
    state->buffLen = (word32)(progress.size % sizeof progress.block);
    state->loLen = progress.size;
    state->hiLen = status != OCTA_OK && !ends; /* a lost piece fails the rest of the hash */
    state->devCtx = device;
    octa_wipe(&progress, sizeof progress);
    return error_of(device, status);
}

#endif

int octa_wolfssl_callback(int id, wc_CryptoInfo *info, void *context)
{
    const octa_wolfssl *adaptor = context;
    (void)id;
    if (adaptor == NULL || info == NULL) {
        return BAD_FUNC_ARG;
    }
#ifdef WOLFSSL_SHA512
    if (info->algo_type == WC_ALGO_TYPE_HASH && info->hash.type == WC_HASH_TYPE_SHA512) {
        return hash(adaptor->device, info->hash.sha512, info, OCTA_SHA512_SIZE);
    }
#endif
#ifdef WOLFSSL_SHA384
    if (info->algo_type == WC_ALGO_TYPE_HASH && info->hash.type == WC_HASH_TYPE_SHA384) {
        return hash(adaptor->device, info->hash.sha384, info, OCTA_SHA384_SIZE);
    }
#endif
    switch (info->algo_type == WC_ALGO_TYPE_PK ? info->pk.type : WC_PK_TYPE_NONE) {
#ifdef HAVE_CURVE25519
    case WC_PK_TYPE_CURVE25519_KEYGEN:
        return make_exchange_key(adaptor->device, info->pk.curve25519kg.rng,
                                 info->pk.curve25519kg.size, info->pk.curve25519kg.key);
    case WC_PK_TYPE_CURVE25519:
        return exchange(adaptor->device, info);
#endif
#ifdef HAVE_ED25519
    case WC_PK_TYPE_ED25519_KEYGEN:
        return make_signing_key(adaptor->device, info->pk.ed25519kg.rng, info->pk.ed25519kg.key);
    case WC_PK_TYPE_ED25519_SIGN:
        return sign(adaptor, info);
    case WC_PK_TYPE_ED25519_VERIFY:
        return verify(adaptor->device, info);
#endif
    default:
        return CRYPTOCB_UNAVAILABLE;
    }
}
