/* A crypto callback for wolfSSL, built with WOLF_CRYPTO_CB. Include wolfSSL's options first.
 *
 * What the core was built without is left to wolfSSL. A core that is busy gives WC_HW_WAIT_E, one
 * that hangs WC_TIMEOUT_E, and one that is dead or faulty WC_HW_E.
 *
 * Older versions never offer TLS 1.3's X25519 to a callback. For those, define OCTA_WOLFSSL_ID as
 * the device's id, and link libwolfssl.a with -Wl,--wrap=wc_curve25519_init_ex. */
#ifndef OCTACURVE_WOLFSSL_H
#define OCTACURVE_WOLFSSL_H

#include <wolfssl/wolfcrypt/cryptocb.h>

#include "../octacurve_adaptor.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Zero the whole struct, then set what you need. It must outlive the callback's use. */
typedef struct octa_wolfssl {
    octa_device *device;

    /* Keys in slots. One serves any key of wolfSSL's that has its public key and no private one. */
    const octa_ed25519_key *signing_keys;
    size_t signing_key_count;
} octa_wolfssl;

/* For wc_CryptoCb_RegisterDevice, with an octa_wolfssl as its context. */
int octa_wolfssl_callback(int id, wc_CryptoInfo *info, void *context);

#ifdef HAVE_ED25519
/* Call this in place of wc_ed25519_check_key, which stays in wolfSSL. It gives PUBLIC_KEY_E unless
 * the public key has order L, and is that of the private key, if there is one. */
int octa_wolfssl_check_ed25519_key(const octa_wolfssl *adaptor, const ed25519_key *key);
#endif

#ifdef __cplusplus
}
#endif

#endif
