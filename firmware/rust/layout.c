/* Fails to compile unless the crate's storage holds the library's structs. */
#include "octacurve.h"

#define FITS(name, room)                                                                           \
    typedef char name##_fits[sizeof(octa_##name) <= WORDS_##room * sizeof(uint64_t) ? 1 : -1]

FITS(device, device);
FITS(job, job);
FITS(x25519_key, key);
FITS(ed25519_key, key);
FITS(hedge, hedge);

/* ffi.rs repeats these structs. */
#define ENDS_WITH(name, last)                                                                      \
    typedef char name##_ends[offsetof(name, last) + sizeof(void *) == sizeof(name) ? 1 : -1]

ENDS_WITH(octa_config, try_lock);
ENDS_WITH(octa_signature_options, hedge);
