/* A device on the simulated core, which counts its commands and can be made to fail. */
#ifndef RIG_H
#define RIG_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "octacurve_adaptor.h"

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))
#define SAME(a, b, size) CHECK(memcmp(a, b, size) == 0)

/* Checks what a call returns, and that the core did that many scalar multiplications for it. */
#define ON_CORE(count, call)                                                                       \
    (multiplications = 0, CHECK((call) == 0), CHECK(multiplications == count))

extern unsigned multiplications, hashes;
extern uint8_t pattern[4000];

/* `ailment` is dead, busy, hung or faulty. Returns its place in that list. */
int afflict(const char *ailment);

/* Each program has this. */
void run_case(const char *name);

#endif
