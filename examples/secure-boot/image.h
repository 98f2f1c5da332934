/* An image is a signature, then the bytes that it signs: a header and the program. */

#ifndef IMAGE_H
#define IMAGE_H

#include <stddef.h>
#include <stdint.h>

#include "octacurve.h"

/* It keeps anything else that the key has signed from passing for an image. */
#define MAGIC "BOOT"

/* The serial port is not read while a piece is hashed, so pieces are small. */
#define PIECE_SIZE 256

struct header {
    char magic[sizeof MAGIC - 1];
    char size[8]; /* of the program, in decimal, which a shell can write */
};

extern const uint8_t boot_public_key[OCTA_ED25519_PUBLIC_KEY_SIZE]; /* from embed_key.sh */

/* Zero unless it is all digits. */
static inline size_t stated_size(const struct header *header)
{
    size_t size = 0;
    for (size_t i = 0; i < sizeof header->size; i++) {
        if (header->size[i] < '0' || header->size[i] > '9') {
            return 0;
        }
        size = (size * 10) + (size_t)(header->size[i] - '0');
    }
    return size;
}

#endif
