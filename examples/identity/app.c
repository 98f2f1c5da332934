/* The application: proves who it is over TLS 1.3, with a key that it cannot read or erase. */
#include <wolfssl/options.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <wolfssl/ssl.h>

#include "octacurve_simulator.h"
#include "octacurve_wolfssl.h"

enum { IDENTITY_SLOT = 0, DEVICE_ID = OCTA_WOLFSSL_ID };

static void require(bool succeeded, const char *step)
{
    if (!succeeded) {
        printf("app: could not %s\n", step);
        exit(EXIT_FAILURE);
    }
}

/* With a device's id set, wolfSSL takes the public key in the place of the private one. */
static WOLFSSL_CTX *as_client(const uint8_t *public_key)
{
    uint8_t der[44] = {0x30, 0x2A, 0x30, 5, 6, 3, 0x2B, 0x65, 0x70, 3, 0x21, 0};
    memcpy(der + 12, public_key, OCTA_ED25519_PUBLIC_KEY_SIZE);
    WOLFSSL_CTX *tls = wolfSSL_CTX_new(wolfTLSv1_3_client_method());
    require(tls != NULL && wolfSSL_CTX_SetDevId(tls, DEVICE_ID) == 1, "set TLS up");
    wolfSSL_CTX_set_verify(tls, WOLFSSL_VERIFY_PEER, NULL);
    require(wolfSSL_CTX_load_verify_locations(tls, "cloud.crt", NULL) == 1 &&
                wolfSSL_CTX_use_certificate_chain_file(tls, "device.crt") == 1,
            "read the certificates");
    require(wolfSSL_CTX_use_PrivateKey_buffer(tls, der, sizeof der, WOLFSSL_FILETYPE_ASN1) == 1,
            "name the key");
    return tls;
}

static void greet(WOLFSSL_CTX *tls)
{
    const struct sockaddr_un cloud = {AF_UNIX, "cloud.sock"};
    const int link = socket(AF_UNIX, SOCK_STREAM, 0);
    require(link >= 0 && connect(link, (const struct sockaddr *)&cloud, sizeof cloud) == 0,
            "reach the cloud");
    char answer[16] = "";
    WOLFSSL *session = wolfSSL_new(tls);
    require(wolfSSL_set_fd(session, link) == 1 &&
                wolfSSL_UseKeyShare(session, WOLFSSL_ECC_X25519) == 1 &&
                wolfSSL_connect(session) == 1,
            "shake hands");
    require(wolfSSL_write(session, "olleh\n", 6) == 6 && wolfSSL_read(session, answer, 15) > 0,
            "talk");
    printf("\napp: over %s, the cloud says %s", wolfSSL_get_version(session), answer);
    wolfSSL_shutdown(session);
    wolfSSL_free(session);
}

/* The adaptor's callback would do. This one also says what the core has done. */
static int narrate(int id, wc_CryptoInfo *info, void *adaptor)
{
    const int error = octa_wolfssl_callback(id, info, adaptor);
    const int type = error == 0 && info->algo_type == WC_ALGO_TYPE_PK ? info->pk.type : 0;
    printf("%s", type == WC_PK_TYPE_CURVE25519_KEYGEN ? " keygen"
                 : type == WC_PK_TYPE_CURVE25519      ? " exchange"
                 : type == WC_PK_TYPE_ED25519_VERIFY  ? " verify"
                 : type == WC_PK_TYPE_ED25519_SIGN    ? " sign"
                                                      : "");
    return error;
}

int main(void)
{
    octa_config config;
    octa_device device;
    octa_ed25519_key identity;
    uint8_t public_key[OCTA_ED25519_PUBLIC_KEY_SIZE];
    octa_simulator_config(&config);
    require(octa_init_accelerator(&device, &config) == OCTA_OK &&
                octa_ed25519_open_key(&device, &identity, IDENTITY_SLOT) == OCTA_OK &&
                octa_ed25519_public_key(&device, public_key, &identity) == OCTA_OK,
            "open the identity");
    require(octa_erase_slot(&device, IDENTITY_SLOT) == OCTA_BAD_SLOT, "rely on the boot stage");

    octa_wolfssl adaptor = {&device, &identity, 1};
    require(wolfSSL_Init() == 1 &&
                wc_CryptoCb_RegisterDevice(DEVICE_ID, narrate, &adaptor) == 0,
            "register the core");
    printf("app: on the core:");
    WOLFSSL_CTX *tls = as_client(public_key);
    greet(tls);
    wolfSSL_CTX_free(tls);
    return EXIT_SUCCESS;
}
