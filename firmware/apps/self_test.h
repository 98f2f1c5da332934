#ifndef SELF_TEST_H
#define SELF_TEST_H

#include <stdbool.h>

#include "octacurve.h"

/* Tests `accelerator` and the software path, and prints their times or what went wrong.
 *
 * COMMANDS_EXCHANGE or COMMANDS_VERIFY says that the core has only those, and WITHOUT_SOFTWARE that
 * the program has no software path. */
bool self_test_passes(octa_device *accelerator);

#endif
