/* RFC 7748's map from the Edwards curve: u = (1 + y) / (1 - y).
 *
 * A public key may take any time, so this divides by the binary GCD, and needs no software path. */
#include "octa_eddsa.h"
#include "octacurve_constants.h"

typedef uint32_t number[OCTA_WORDS];

static const number PRIME = OCTA_CURVE_PRIME, ZERO = {0}, ONE = {1};

static void subtract_mod_p(number difference, const number a, const number b)
{
    if (octa_words_subtract(difference, a, b)) {
        number shortfall;
        octa_words_subtract(shortfall, ZERO, difference);
        octa_words_subtract(difference, PRIME, shortfall);
    }
}

static void halve(number even)
{
    for (size_t i = 0; i < OCTA_WORDS; i++) {
        even[i] = even[i] >> 1 | (i + 1 < OCTA_WORDS ? even[i + 1] << 31 : 0);
    }
}

static void halve_mod_p(number a)
{
    const bool is_odd = a[0] & 1U;
    if (is_odd) {
        octa_words_subtract(a, PRIME, a);
    }
    halve(a);
    if (is_odd) {
        octa_words_subtract(a, PRIME, a);
    }
}

/* `rest` is `factor` times the divisor over the dividend, mod p. */
typedef struct row {
    number rest, factor;
} row;

/* y is below p, and not 1. */
static void map_to_u(uint8_t u[OCTA_BYTES], const number y)
{
    row rows[2], *a = &rows[0], *b = &rows[1];
    subtract_mod_p(a->rest, ONE, y);
    subtract_mod_p(a->factor, ZERO, y);
    subtract_mod_p(a->factor, ONE, a->factor);
    memcpy(b->rest, PRIME, sizeof b->rest);
    memcpy(b->factor, ZERO, sizeof b->factor);
    while (!octa_equal((const uint8_t *)a->rest, (const uint8_t *)ZERO, sizeof ZERO)) {
        number difference;
        if ((a->rest[0] & 1U) == 0) {
            halve(a->rest);
            halve_mod_p(a->factor);
        } else if (octa_words_subtract(difference, a->rest, b->rest)) {
            row *smaller = a;
            a = b;
            b = smaller;
        } else {
            memcpy(a->rest, difference, sizeof difference);
            subtract_mod_p(a->factor, a->factor, b->factor);
        }
    }
    octa_words_store(u, b->factor);
}

octa_status
octa_ed25519_to_x25519_public_key(octa_device *device, uint8_t converted[OCTA_X25519_SIZE],
                                  const uint8_t public_key[OCTA_ED25519_PUBLIC_KEY_SIZE])
{
    uint8_t checked[OCTA_BYTES];
    octa_status status = octa_check(device, converted && public_key);
    if (status == OCTA_OK) {
        memcpy(checked, public_key, sizeof checked);
        status = octa_ed25519_check_public_key(device, checked);
    }
    if (status != OCTA_OK) {
        return octa_fail_keeping(status, converted, OCTA_BYTES, public_key, OCTA_BYTES);
    }
    number y;
    octa_words_load(y, checked, OCTA_WORDS);
    y[OCTA_WORDS - 1] &= PRIME[OCTA_WORDS - 1]; /* the sign of x */
    map_to_u(converted, y);
    return OCTA_OK;
}

octa_status octa_ed25519_to_x25519_key(octa_device *device, octa_x25519_key *converted,
                                       const octa_ed25519_key *key)
{
    octa_status status =
        octa_check(device, octa_eddsa_is_key((const uint32_t *)key, &octa_curve_25519));
    if (status == OCTA_OK && key->tag & OCTA_TAG_IN_SLOT) {
        status = OCTA_BAD_SLOT;
    }
    return status == OCTA_OK
               ? octa_x25519_load_key(device, converted, key->scalar)
               : octa_fail_keeping(status, converted, sizeof *converted, key, sizeof *key);
}
