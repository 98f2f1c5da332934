#include "octa_field.h"

#include "../octa_secret.h"
#include "octa_constants.h"

OCTA_PER_CURVE const octa_fe OCTA_FE_ZERO = {{0}}, OCTA_FE_ONE = {{1}};

static const uint32_t PRIME[OCTA_WORDS] = OCTA_FIELD_PRIME;

void octa_fe_reduce(octa_fe *value, const octa_fe *a)
{
    octa_fe_copy(value, a);
    for (size_t pass = 0; pass < OCTA_FIELD_WRAPS; pass++) {
        octa_fe smaller;
        const uint32_t borrow = octa_words_subtract(smaller.word, value->word, PRIME);
        octa_fe_copy_if(value, &smaller, borrow ^ 1U);
    }
}

void octa_fe_decode(octa_fe *out, const uint8_t bytes[OCTA_BYTES])
{
    octa_words_load(out->word, bytes, OCTA_WORDS);
    out->word[OCTA_WORDS - 1] &= OCTA_FIELD_TOP_MASK;
}

void octa_fe_encode(uint8_t bytes[OCTA_BYTES], const octa_fe *a)
{
    octa_fe value;
    octa_fe_reduce(&value, a);
    octa_words_store(bytes, value.word);
}

uint32_t octa_fe_is_canonical(const octa_fe *a)
{
    octa_fe difference;
    return octa_words_subtract(difference.word, a->word, PRIME);
}

uint32_t octa_fe_is_zero(const octa_fe *a)
{
    octa_fe value;
    octa_fe_reduce(&value, a);
    uint32_t bits = 0;
    for (size_t i = 0; i < OCTA_WORDS; i++) {
        bits |= value.word[i];
    }
    return octa_is_zero(bits);
}

uint32_t octa_fe_is_odd(const octa_fe *a)
{
    octa_fe value;
    octa_fe_reduce(&value, a);
    return value.word[0] & 1U;
}
