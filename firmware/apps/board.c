/* The program in a board's ROM. A board that fails its self-test is given no keys. */

#include "platform.h"
#include "requests.h"
#include "self_test.h"

#define WRITE_TEXT(literal) platform_write(literal, sizeof(literal) - 1)

static octa_device *tested;
static volatile bool was_interrupted;

static void on_interrupt(void)
{
    was_interrupted = true;
    (void)octa_acknowledge_interrupt(tested);
}

/* In a frame of its own, which the server can then use. */
__attribute__((noinline)) static bool passes(void)
{
    const octa_config config = {.base = platform_core_address(), .interrupt = true};
    octa_device accelerator;
    (void)octa_init_accelerator(&accelerator, &config); /* the first step gives its error */
    tested = &accelerator;
    platform_on_core_interrupt(on_interrupt);
    const bool has_passed = self_test_passes(&accelerator);
    tested = NULL;
    return has_passed;
}

int main(void)
{
    if (!passes()) {
        return 1;
    }
    if (!was_interrupted) {
        WRITE_TEXT("\r\nInterrupt: FAILED\r\n");
        return 1;
    }
    WRITE_TEXT("\r\nInterrupt: passed\r\n");
    serve_requests();
}
