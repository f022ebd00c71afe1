// Brains that try to crash, and random vehicles for them to drive.
#ifndef CAS_TESTS_HOSTILE_H
#define CAS_TESTS_HOSTILE_H

#include "support/support.h"

typedef enum temper { RANDOM, RAMMING, SPINNING, TEMPERS } temper;

cas_brain *hostile_brain(temper kind, uint64_t *random);

cas_agent_def random_vehicle(uint64_t *random);

#endif
