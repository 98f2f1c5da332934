/* The field kernel on a CPU that has a generator in firmware/assembly. */
#include "../octa_assembly.h"
#include "octa_kernel.h"

#ifdef OCTA_FIELD_ASM

OCTA_ASSEMBLY void octa_fe_add_scaled(octa_fe *out, const octa_fe *a, const octa_fe *b,
                                      uint32_t factor)
{
    OCTA_RUN_4(OCTA_FIELD_ASM(ADD_SCALED), out, a, b, factor);
}

OCTA_ASSEMBLY void octa_fe_copy_if(octa_fe *to, const octa_fe *from, uint32_t bit)
{
    OCTA_RUN_3(OCTA_FIELD_ASM(COPY_IF), to, from, bit);
}

OCTA_ASSEMBLY void octa_fe_add(octa_fe *out, const octa_fe *a, const octa_fe *b)
{
    OCTA_RUN_3(OCTA_FIELD_ASM(ADD), out, a, b);
}

OCTA_ASSEMBLY void octa_fe_subtract(octa_fe *out, const octa_fe *a, const octa_fe *b)
{
    OCTA_RUN_3(OCTA_FIELD_ASM(SUBTRACT), out, a, b);
}

OCTA_ASSEMBLY void octa_fe_multiply(octa_fe *out, const octa_fe *a, const octa_fe *b)
{
    OCTA_RUN_3(OCTA_FIELD_ASM(MULTIPLY), out, a, b);
}

OCTA_ASSEMBLY void octa_fe_square(octa_fe *out, const octa_fe *a)
{
    OCTA_RUN_2(OCTA_FIELD_ASM(SQUARE), out, a);
}

#ifdef OCTA_PAIRS_IN_ASSEMBLY
OCTA_ASSEMBLY void octa_pair_sum_and_difference(octa_pair *out, const octa_pair *in)
{
    OCTA_RUN_2(OCTA_ASM_SUM_AND_DIFFERENCE, out, in);
}

OCTA_ASSEMBLY void octa_pair_copy_if(octa_pair *to, const octa_pair *from, uint32_t bit)
{
    OCTA_RUN_3(OCTA_ASM_COPY_PAIR_IF, to, from, bit);
}
#endif

#endif
