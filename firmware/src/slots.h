/* What the calls that manage key slots share with the jobs that use them. */
#ifndef OCTA_SLOTS_H
#define OCTA_SLOTS_H

#include "offload.h"

/* Added to `task->slot` if the job takes whatever key is there, and its result names the slot. */
#define OCTA_OPENING 0x80U

extern const struct octa_slots octa_slot_commands;

#endif
