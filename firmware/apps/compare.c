/* The self-test as a program of its own, for Linux. */

#include "platform.h"
#include "self_test.h"

int main(void)
{
    const octa_config config = {.base = platform_core_address()};
    octa_device accelerator;
    (void)octa_init_accelerator(&accelerator, &config); /* the first step gives its error */
    return self_test_passes(&accelerator) ? 0 : 1;
}
