/* Hashes in pieces of 256 bytes. Sends the cycles for each 128 bytes, and the digest: with a buffer
 * that is used again, and then along an array that no cache holds. */
#include "octacurve.h"
#include "platform.h"

#define PIECE 256U
#define SIZE 32768U

int main(void)
{
    static uint32_t message[SIZE / sizeof(uint32_t)];
    static octa_sha512_state state;
    const octa_config config = {.base = platform_core_address()};
    octa_device device;
    octa_status status = octa_init_accelerator(&device, &config);
    for (size_t step = 0; step <= PIECE && status == OCTA_OK; step += PIECE) {
        uint8_t digest[OCTA_SHA512_SIZE];
        const uint8_t *piece = (const uint8_t *)message;
        (void)octa_sha512_init(&device, &state);
        (void)octa_sha512_update(&device, &state, piece, PIECE);
        const uint32_t began = platform_ticks();
        for (size_t left = SIZE; left > 0; left -= PIECE, piece += step) {
            (void)octa_sha512_update(&device, &state, piece, PIECE);
        }
        const uint32_t cycles = (platform_ticks() - began) / (SIZE / 128);
        status = octa_sha512_final(&device, digest, &state);
        platform_write(&cycles, sizeof cycles);
        platform_write(digest, sizeof digest);
    }
    return status;
}
