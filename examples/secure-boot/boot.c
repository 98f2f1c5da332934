/* A boot stage: takes a signed image from the serial port, and starts it only if it is genuine. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "image.h"
#include "octacurve.h"
#include "platform.h"
#include "print.h"

/* The program's place is the top of the RAM, so that nothing of this stage lies beyond it. */
#define SLOT_ADDRESS 0x10010000
#define SLOT_SIZE 0x10000
#define SLOT ((uint8_t *)SLOT_ADDRESS)

/* The compiler must not learn that this never returns, or it would drop the later checks. */
static void (*const volatile halt)(int status) = platform_halt;

static void require(bool condition, const char *otherwise)
{
    if (!condition) {
        octa_wipe(SLOT, SLOT_SIZE);
        print("boot: refused: ");
        print(otherwise);
        print("\n");
        halt(1);
    }
}

static void require_ok(octa_status status)
{
    require(status == OCTA_OK, octa_status_text(status));
}

static size_t program_size(const struct header *header)
{
    for (size_t i = 0; i < sizeof header->magic; i++) {
        require(header->magic[i] == MAGIC[i], "not a boot image");
    }
    const size_t size = stated_size(header);
    require(size > 0 && size <= SLOT_SIZE, "bad size");
    return size;
}

/* Each byte is read from outside once, and hashed where it will be used. */
static void receive_image(octa_device *device, octa_ed25519_verifier *verifier)
{
    uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE];
    struct header header;

    platform_read(signature, sizeof signature);
    platform_read(&header, sizeof header);
    const size_t size = program_size(&header);
    require_ok(octa_ed25519_verify_init(device, verifier, signature, boot_public_key, NULL));
    require_ok(octa_ed25519_verify_update(device, verifier, &header, sizeof header));

    for (size_t at = 0; at < size; at += PIECE_SIZE) {
        const size_t piece = size - at < PIECE_SIZE ? size - at : PIECE_SIZE;
        platform_read(SLOT + at, piece);
        require_ok(octa_ed25519_verify_update(device, verifier, SLOT + at, piece));
    }
    octa_wipe(SLOT + size, SLOT_SIZE - size); /* what is left there was not signed */
}

/* The slot if `verdicts` is OCTA_OK, and else the reset vector. Errors are negative. */
static uintptr_t entry_point(uint32_t verdicts)
{
    return SLOT_ADDRESS & ((verdicts >> 31U) - 1U);
}

int main(void)
{
    const octa_config config = {.base = platform_core_address()};
    octa_device device;
    octa_ed25519_verifier verifier;

    require_ok(octa_init_accelerator(&device, &config));
    print("boot: waiting for an image\n");
    receive_image(&device, &verifier);

    /* Two verdicts, each a refusal until it is stored, so one glitch cannot accept an image. */
    octa_ed25519_verifier again = verifier;
    volatile octa_status first = OCTA_FAULT;
    volatile octa_status second = OCTA_FAULT;
    first = octa_ed25519_verify_final(&device, &verifier);
    require_ok(first);
    second = octa_ed25519_verify_final(&device, &again);
    require_ok(second);

    print("boot: signature verified\n");
    const uintptr_t entry = entry_point((uint32_t)first | (uint32_t)second);
    __asm__ volatile("fence.i\n" /* the instruction cache may hold the slot's old contents */
                     "jr %0"
                     :
                     : "r"(entry)
                     : "memory");
    __builtin_unreachable();
}
