/* Every access to the core's registers, mapped or through a transport. */
#include "octa_core.h"

#define WORD 4U
#define BURST 8U /* words in an unrolled loop */

OCTA_NOINLINE uint32_t octa_core_read(const octa_config *core, uint32_t offset)
{
    return read_now(core, offset);
}

OCTA_NOINLINE void octa_core_write(const octa_config *core, uint32_t offset, uint32_t value)
{
    write_now(core, offset, value);
}

/* Whether words can go straight between memory and the registers, on a CPU where that pays. */
static inline bool moves_whole_words(const octa_config *core, const void *bytes, size_t size)
{
    return OCTA_PREFERS_WORDS && core->read_word == NULL && ((uintptr_t)bytes | size) % WORD == 0;
}

OCTA_NOINLINE void octa_core_write_bytes(const octa_config *core, uint32_t offset,
                                         const uint8_t *bytes, size_t size)
{
    if (moves_whole_words(core, bytes, size)) {
        volatile uint32_t *to = mapped(core, offset);
        const octa_any_word *from = (const void *)bytes, *end = from + size / WORD;
        while (from != end) {
            *to++ = *from++;
        }
        return;
    }
    uint32_t at = (uint32_t)size;
    if (at % WORD != 0) {
        at--;
        octa_core_write(core, offset + at, bytes[at]);
    }
    do {
        at -= WORD;
        octa_core_write(core, offset + at, octa_load_word(bytes + at));
    } while (at > 0);
}

/* Inlined, this would leave words of a secret in registers that later calls push on the stack. */
OCTA_NOINLINE bool octa_core_read_bytes(const octa_config *core, uint32_t offset, uint8_t *bytes,
                                        size_t size, uint32_t ignored)
{
    uint32_t at = (uint32_t)size, lowest = 0, higher = 0;
    if (moves_whole_words(core, bytes, size)) {
        const volatile uint32_t *from = mapped(core, offset + at);
        for (octa_any_word *first = (void *)bytes, *to = first + size / WORD; to != first;) {
            higher |= lowest;
            *--to = lowest = *--from;
        }
        at = 0;
    } else if (at % WORD != 0) {
        at--;
        lowest = octa_core_read(core, offset + at);
        bytes[at] = (uint8_t)lowest;
    }
    while (at > 0) {
        at -= WORD;
        higher = octa_opaque(higher | lowest);
        lowest = octa_core_read(core, offset + at);
        octa_store_word(bytes + at, lowest);
    }
    return ((lowest & ~ignored) | higher) != 0;
}

void octa_core_queue_words(const octa_config *core, const uint8_t *bytes, size_t count)
{
    const uint8_t *end = bytes + count * WORD;
    if (moves_whole_words(core, bytes, 0)) {
        volatile uint32_t *queue = mapped(core, OCTA_REG_MESSAGE_WORD);
        const octa_any_word *word = (const void *)bytes, *last = word + (count - count % BURST);
        for (; word != last; word += BURST) {
            OCTA_UNROLLED for (size_t i = 0; i < BURST; i++) {
                *queue = word[i];
            }
        }
        bytes = (const uint8_t *)word;
    }
    for (; bytes != end; bytes += WORD) {
        octa_core_write(core, OCTA_REG_MESSAGE_WORD, octa_load_word(bytes));
    }
}
