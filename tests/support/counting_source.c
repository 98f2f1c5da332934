/* A source of random bytes that needs no Python, and so leaves the stack to the library. */
#include "octacurve.h"

/* Gives the bytes at `state`, and changes the first. */
static bool count(void *state, uint8_t *bytes, size_t size)
{
    uint8_t *next = state;
    next[0]++;
    for (size_t i = 0; i < size; i++) {
        bytes[i] = next[i];
    }
    return true;
}

octa_status protect_by_counting(octa_device *device, uint8_t *state)
{
    return octa_protect(device, count, state);
}

#ifdef OCTA_LIBRARY_VERSION /* the release has no hedges */
octa_status hedge_by_counting(octa_hedge *hedge, uint8_t *state)
{
    return octa_hedge_init(hedge, count, state);
}
#endif
