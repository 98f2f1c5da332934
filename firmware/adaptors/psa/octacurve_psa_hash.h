/* The driver's part of a psa_hash_operation_t. Apart, since <psa/crypto.h> must include it. */
#ifndef OCTACURVE_PSA_HASH_H
#define OCTACURVE_PSA_HASH_H

#include "octacurve.h"

typedef struct octacurve_transparent_hash_operation_t {
    size_t digest_size; /* zero unless it is set up */
    union {
        octa_sha512_state sha512;
        octa_sha384_state sha384;
    } state;
} octacurve_transparent_hash_operation_t;

#endif
