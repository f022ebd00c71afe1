// Clang's -ffp-contract=fast and -funsafe-math-optimizations define no macro for base/arithmetic.h to refuse, so their
// effects are looked for at run time.
#ifndef CAS_BASE_ROUNDING_H
#define CAS_BASE_ROUNDING_H

#include "base/dispatch.h"

#include <stdbool.h>

// Whether the code for an instruction set rounds each operation as it is written.
typedef bool cas_rounds_as_written_fn(void);
CAS_DECLARE_KERNEL(cas_rounds_as_written);

#endif
