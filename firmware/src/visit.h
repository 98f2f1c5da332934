/* A visit is a hold on the core for the hash option's short commands, outside any job. It spins
 * with the interrupt off, so the hooks see only the long commands, as on any core. */
#ifndef OCTA_VISIT_H
#define OCTA_VISIT_H

#include "driver.h"
#include "sha512.h"

/* The core hashes fewer bytes than this. */
#define OCTA_HASH_LIMIT ((uint64_t)OCTA_SHA512_BLOCK_SIZE << 32)

/* Takes an idle core, whose state goes to `idle`. Unless it `may_wait`, it only tries the lock. */
octa_status octa_visit_begin(octa_device *device, bool may_wait, uint32_t *idle);

/* Wipes the core and gives it up. Returns `status`, or else the wipe's. */
octa_status octa_visit_end(octa_device *device, octa_status status);

/* Gives the core up after a command that succeeded on public data. */
void octa_visit_end_unwiped(octa_device *device);

/* The steps, which a job may take too. Each `bool` is false if the core did not go along. */

bool octa_core_feed(const octa_config *core, const void *piece, size_t size);
bool octa_core_end_message(const octa_config *core, uint32_t pause);

/* Spins until a short command has ended. OCTA_OK if that `began` well, and succeeded. */
octa_status octa_core_conclude(const octa_config *core, bool began);

/* Reads a command's output of whole words, which is never zero. */
octa_status octa_core_fetch(const octa_config *core, uint32_t offset, uint8_t *bytes, size_t size);

#endif
