/* Inverses and square roots mod 2^255 - 19. The name links this next to the kernel, so that the
 * two do not evict each other from a small instruction cache. */
#include "octa_powers.h"

#include "octa_constants.h"

static const octa_fe SQRT_MINUS_ONE = {OCTA_FIELD_SQRT_MINUS_ONE};

/* The start of both Fermat chains: ones = a^(2^250 - 1), an exponent of 250 ones, and a^11. */
static void power_of_ones(octa_fe *ones, octa_fe *eleventh, const octa_fe *a)
{
    octa_fe shorter;
    octa_fe_square(eleventh, a);
    append(ones, eleventh, 2, a); /* a^9 */
    octa_fe_multiply(eleventh, eleventh, ones);
    append(ones, eleventh, 1, ones);        /* 5 ones */
    append(&shorter, ones, 5, ones);        /* 10 */
    append(ones, &shorter, 10, &shorter);   /* 20 */
    append(ones, ones, 20, ones);           /* 40 */
    append(&shorter, ones, 10, &shorter);   /* 50 */
    append(ones, &shorter, 50, &shorter);   /* 100 */
    append(ones, ones, 100, ones);          /* 200 */
    append(ones, ones, 50, &shorter);       /* 250 */
}

#if !OCTA_INVERTS_BY_DIVSTEPS
void octa_fe_invert(octa_fe *out, const octa_fe *a)
{
    octa_fe ones, eleventh;
    power_of_ones(&ones, &eleventh, a);
    append(out, &ones, 5, &eleventh); /* a^(p - 2) */
}
#endif

/* With x = u (uv)^((p - 5) / 8), v x^2 is u or -u exactly when u / v is a square. */
uint32_t octa_fe_sqrt_ratio(octa_fe *out, const octa_fe *u, const octa_fe *v)
{
    octa_fe x, product, scratch;
    octa_fe_multiply(&product, u, v);
    power_of_ones(&x, &scratch, &product);
    append(&x, &x, 2, &product);
    octa_fe_multiply(&x, &x, u);

    append(&product, &x, 1, v);
    octa_fe_subtract(&scratch, &product, u);
    const uint32_t is_root = octa_fe_is_zero(&scratch);
    octa_fe_add(&scratch, &product, u);
    const uint32_t is_root_of_negative = octa_fe_is_zero(&scratch);
    octa_fe_multiply(out, &x, &SQRT_MINUS_ONE);
    octa_fe_copy_if(out, &x, is_root);
    return is_root | is_root_of_negative;
}
