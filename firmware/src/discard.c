/* What a failure leaves in an output. */
#include "octa_device.h"

octa_status octa_discard(octa_status status, const octa_buffers *buffers)
{
    const bool is_final = status == OCTA_BAD_POINT || status == OCTA_ZERO_RESULT;
    const size_t inputs = is_final ? 0 : sizeof buffers->inputs / sizeof *buffers->inputs;
    volatile uint8_t *output = buffers->output;
    for (size_t at = 0; output != NULL && at < buffers->output_size; at++) {
        bool is_input = false;
        for (const struct octa_span *in = buffers->inputs; in < buffers->inputs + inputs; in++) {
            if ((uintptr_t)(output + at) - (uintptr_t)in->bytes < in->size && in->bytes != NULL) {
                is_input = true;
            }
        }
        if (!is_input) {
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
