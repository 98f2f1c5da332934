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

OCTA_NOINLINE void octa_wipe_stack(void){OCTA_WIPE_FRAME(OCTA_STACK_WIPE_SIZE)}

OCTA_NOINLINE void octa_wipe_deep_stack(void){OCTA_WIPE_FRAME(OCTA_STACK_WIPE_SIZE + 1024)}

OCTA_NOINLINE void octa_wipe_shallow_stack(void)
{
    OCTA_WIPE_FRAME(OCTA_STACK_WIPE_SIZE / 4)
}
