/* Signs a message with the seed that the SoC's fuses have put in slot 2. */

#include "octacurve.h"
#include "platform.h"

#define SLOT 2U

int main(void)
{
    const octa_config config = {.base = platform_core_address()};
    octa_device device;
    octa_ed25519_key key;
    uint8_t message[OCTA_ED25519_SEED_SIZE];
    uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE];

    platform_read(message, sizeof message);
    if (octa_init_accelerator(&device, &config) != OCTA_OK ||
        octa_ed25519_open_key(&device, &key, SLOT) != OCTA_OK ||
        octa_ed25519_sign(&device, signature, &key, message, sizeof message, NULL) != OCTA_OK ||
        octa_erase_slot(&device, SLOT) != OCTA_OK) {
        return 1;
    }
    const int8_t replaced = (int8_t)octa_ed25519_store_key(&device, &key, SLOT, message);
    platform_write(signature, sizeof signature);
    platform_write(&replaced, 1);
    return 0;
}
