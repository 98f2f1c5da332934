/* What MCUboot's bootutil asks of us for one image, in its order and with its pieces. The file
 * `image` has the public key, the signature, the two X25519 keys, and then what is hashed. */
#include <tinycrypt/sha512.h>

#include "octacurve_mcuboot.h"
#include "rig.h"

static void show(const uint8_t *bytes, size_t size)
{
    while (size-- > 0) {
        printf("%02x", *bytes++);
    }
    printf(" ");
}

void run_case(const char *name)
{
    struct {
        uint8_t public_key[32], signature[64], secret[32], ephemeral[32];
    } given;
    uint8_t piece[256], digest[64], shared[32];
    struct tc_sha512_state_struct hash;
    FILE *image = fopen("image", "rb");
    CHECK(fread(&given, sizeof given, 1, image) == 1);
    if (strcmp(name, "sound") != 0) {
        afflict(name);
    }
    tc_sha512_init(&hash);
    for (size_t size; (size = fread(piece, 1, sizeof piece, image)) > 0;) {
        tc_sha512_update(&hash, piece, size);
    }
    tc_sha512_final(digest, &hash);
    show(digest, sizeof digest);
    printf("%u %d ", hashes,
           ED25519_verify(digest, sizeof digest, given.signature, given.public_key));
    printf("%d ", X25519(shared, given.secret, given.ephemeral));
    show(shared, sizeof shared);
    fclose(image);
}
