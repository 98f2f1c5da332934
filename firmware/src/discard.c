/* What a failure leaves in an output. */
#include "octa_device.h"
#include "octa_secret.h"

OCTA_NOINLINE static bool is_input(const octa_buffers *buffers, uintptr_t address)
{
    for (size_t i = 0; i < sizeof buffers->inputs / sizeof *buffers->inputs; i++) {
        const struct octa_span *input = &buffers->inputs[i];
        if (input->bytes != NULL && address - (uintptr_t)input->bytes < input->size) {
            return true;
        }
    }
    return false;
}

octa_status octa_discard(octa_status status, const octa_buffers *buffers)
{
    const bool is_final = status == OCTA_BAD_POINT || status == OCTA_ZERO_RESULT;
    volatile uint8_t *output = buffers->output;
    for (size_t at = output != NULL ? buffers->output_size : 0; at-- > 0;) {
        if (is_final || !is_input(buffers, (uintptr_t)(output + at))) {
            output[at] = 0;
        }
    }
    return status;
}

octa_status octa_fail_keeping(octa_status status, void *output, size_t size, const void *input,
                              size_t input_size)
{
    const octa_buffers buffers = {output, size, {{input, input_size}, {input, 0}, {input, 0}}};
    return octa_discard(status, &buffers);
}
