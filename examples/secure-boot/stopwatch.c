/* Verifies an image from the serial port, and prints how long that took.
 *
 * The image may be larger than the RAM, so it is not kept or started. Only the library's calls are
 * timed. They are the same on any core: the library finds the hash engine itself.
 */

#include <stddef.h>
#include <stdint.h>

#include "image.h"
#include "octacurve.h"
#include "platform.h"
#include "print.h"

#define CYCLES_PER_MILLISECOND 50000 /* as on the boards */

static void print_number(uint32_t number)
{
    char digits[10];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + (number % 10));
        number /= 10;
    } while (number > 0);
    platform_write(&digits[first], sizeof digits - first);
}

static void receive(void *bytes, size_t size, uint32_t *waited)
{
    const uint32_t began = platform_ticks();
    platform_read(bytes, size);
    *waited += platform_ticks() - began;
}

static octa_status verify_image(octa_device *device, size_t *program_size, uint32_t *waited)
{
    static uint32_t piece[PIECE_SIZE / sizeof(uint32_t)];
    uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE];
    struct header header;
    octa_ed25519_verifier verifier;

    receive(signature, sizeof signature, waited);
    receive(&header, sizeof header, waited);
    *program_size = stated_size(&header);
    octa_status status =
        octa_ed25519_verify_init(device, &verifier, signature, boot_public_key, NULL);
    if (status == OCTA_OK) {
        status = octa_ed25519_verify_update(device, &verifier, &header, sizeof header);
    }
    for (size_t left = *program_size; status == OCTA_OK && left > 0;) {
        const size_t size = left < sizeof piece ? left : sizeof piece;
        receive(piece, size, waited);
        status = octa_ed25519_verify_update(device, &verifier, piece, size);
        left -= size;
    }
    return status == OCTA_OK ? octa_ed25519_verify_final(device, &verifier) : status;
}

int main(void)
{
    const octa_config config = {.base = platform_core_address()};
    octa_device device;
    octa_status status = octa_init_accelerator(&device, &config);

    size_t size = 0;
    uint32_t waited = 0;
    const uint32_t began = platform_ticks();
    if (status == OCTA_OK) {
        status = verify_image(&device, &size, &waited);
    }
    const uint32_t cycles = platform_ticks() - began - waited;
    if (status != OCTA_OK) {
        print("refused: ");
        print(octa_status_text(status));
        print("\n");
        return 1;
    }

    print(octa_key_slots(&device) > 0 ? "with the hash engine:    " : "without the hash engine: ");
    print_number(size);
    print(" bytes verified in ");
    print_number(cycles);
    print(" cycles, ");
    print_number((cycles + (CYCLES_PER_MILLISECOND / 2)) / CYCLES_PER_MILLISECOND);
    print(" ms at 50 MHz\n");
    return 0;
}
