/* Text on the serial port. */

#ifndef PRINT_H
#define PRINT_H

#include "platform.h"

static inline void print(const char *text)
{
    for (; *text != '\0'; text++) {
        platform_write(text, 1);
    }
}

#endif
