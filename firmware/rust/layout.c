/* Fails to compile unless the crate's storage holds the library's structs. */
#include "octacurve.h"

#define FITS(name, room)                                                                           \
    typedef char name##_fits[sizeof(octa_##name) <= WORDS_##room * sizeof(uint64_t) ? 1 : -1]

FITS(device, device);
FITS(job, job);
FITS(x25519_key, key);
FITS(ed25519_key, key);

/* ffi.rs repeats this struct. */
typedef char config_is_the_same
    [offsetof(octa_config, try_lock) + sizeof(void *) == sizeof(octa_config) ? 1 : -1];
