/* The orders are those of the simulation's harness, on a socket that the environment names. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _POSIX_C_SOURCE 200809L

#include "octacurve_simulator.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "octacurve_registers.h"

/* Returns the line that answers the order, as a number, if it `is_answered`. */
static uint32_t order(const char *verb, uint32_t offset, const uint32_t *word, bool is_answered)
{
    const char *name = getenv("OCTACURVE_SIMULATOR"); /* NOLINT(concurrency-mt-unsafe) */
    const int link = name != NULL ? (int)strtol(name, NULL, 10) : -1;
    char line[48];
    const unsigned long address = offset / sizeof(uint32_t);
    const int size = word != NULL
                         ? snprintf(line, sizeof line, "%s %lu %lu\n", verb, address, *word + 0UL)
                         : snprintf(line, sizeof line, "%s %lu\n", verb, address);
    const bool is_sent = link >= 0 && send(link, line, (size_t)size, MSG_NOSIGNAL) == size;
    const ssize_t got = is_sent && is_answered ? recv(link, line, sizeof line - 1, 0) : 0;
    line[got > 0 ? got : 0] = '\0';
    return (uint32_t)strtoul(line, NULL, 10);
}

static uint32_t read_word(void *context, uint32_t offset)
{
    (void)context;
    return order("read", offset, NULL, true);
}

static void write_word(void *context, uint32_t offset, uint32_t value)
{
    (void)context;
    order("write", offset, &value, false);
}

static void run_while_busy(void *context)
{
    const uint32_t busy = OCTA_STATUS_BUSY_MASK;
    (void)context;
    order("poll", OCTA_REG_STATUS, &busy, true);
}

void octa_simulator_config(octa_config *config)
{
    const octa_config simulated = {
        .read_word = read_word, .write_word = write_word, .wait = run_while_busy};
    *config = simulated;
}
