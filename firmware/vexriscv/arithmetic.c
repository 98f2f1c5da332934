/* What the compiler calls on a CPU without the M extension. Only applications need these, and only
 * for public numbers: their time depends on their operands. */

#include <stdint.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the compiler's names */
uint32_t __mulsi3(uint32_t a, uint32_t b);
uint32_t __udivsi3(uint32_t dividend, uint32_t divisor);
uint32_t __umodsi3(uint32_t dividend, uint32_t divisor);

uint32_t __mulsi3(uint32_t a, uint32_t b)
{
    uint32_t product = 0;
    for (; b != 0; a <<= 1U, b >>= 1U) {
        product += b & 1U ? a : 0;
    }
    return product;
}

uint32_t __udivsi3(uint32_t dividend, uint32_t divisor)
{
    uint32_t quotient = 0;
    for (unsigned place = 32; place-- > 0;) {
        if (dividend >> place >= divisor) {
            dividend -= divisor << place;
            quotient |= UINT32_C(1) << place;
        }
    }
    return quotient;
}

uint32_t __umodsi3(uint32_t dividend, uint32_t divisor)
{
    return dividend - __mulsi3(__udivsi3(dividend, divisor), divisor);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
