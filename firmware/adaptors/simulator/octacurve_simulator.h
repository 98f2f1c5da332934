/* The simulated core, for a program on Linux that runs under `octacurve simulate`. */
#ifndef OCTACURVE_SIMULATOR_H
#define OCTACURVE_SIMULATOR_H

#include "octacurve.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Gives a config its way to the core, and zeroes the rest. Without a simulation, none answers. */
void octa_simulator_config(octa_config *config);

#ifdef __cplusplus
}
#endif

#endif
