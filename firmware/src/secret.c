#include "octa_secret.h"

#include "octa_words.h"
#include "octacurve.h"

/* More than the deepest call that handles a secret takes. test_c_stack.py holds it to that. */
#ifndef OCTA_STACK_WIPE_SIZE
#define OCTA_STACK_WIPE_SIZE (OCTA_SMALL_FRAMES ? 1536 : 2048)
#endif

void octa_wipe(void *memory, size_t size)
{
    if (memory == NULL) {
        return;
    }
#if OCTA_SMALL_FRAMES /* where flash matters more */
    memset(memory, 0, size);
    __asm__ volatile("" : : "r"(memory) : "memory");
#else
    volatile uint8_t *bytes = memory;
    const volatile uint8_t *end = bytes + size;
#ifdef __GNUC__
    if ((uintptr_t)memory % sizeof(uint32_t) == 0) {
        for (const volatile uint8_t *last = end - size % 16; bytes != last; bytes += 16) {
            volatile octa_any_word *word = (volatile void *)bytes;
            word[0] = 0, word[1] = 0, word[2] = 0, word[3] = 0;
        }
    }
#endif
    while (bytes != end) {
        *bytes++ = 0;
    }
#endif
}

OCTA_DEFINE_WIPE(octa_wipe_stack, OCTA_STACK_WIPE_SIZE)
OCTA_DEFINE_WIPE(octa_wipe_deep_stack, OCTA_STACK_WIPE_SIZE + 1024)
OCTA_DEFINE_WIPE(octa_wipe_shallow_stack, OCTA_STACK_WIPE_SIZE / 4)

#if OCTA_IS_THUMB_1
OCTA_NOINLINE void octa_wipe_top_of_stack(void)
{
    volatile uint32_t frame[8]; /* with no loop, no register is saved above it */
    frame[0] = 0, frame[1] = 0, frame[2] = 0, frame[3] = 0;
    frame[4] = 0, frame[5] = 0, frame[6] = 0, frame[7] = 0;
    (void)frame;
}
#endif
