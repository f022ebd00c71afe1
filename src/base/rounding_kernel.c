#include "base/rounding.h"
#include "base/vector.h"

// Each expression is compared with itself, taken a step at a time through volatile memory.
bool CAS_KERNEL(cas_rounds_as_written)(void) {
    const float large = 0x1p24f;
    volatile float near_one = 1 + 0x1p-12f; // Its square has one bit too many for a float.
    volatile float five = 5;
    volatile float three = 3;
    volatile float square = near_one * near_one;
    volatile float sum = five + large;
    volatile float quotient = five / three;

    volatile float remainder = near_one * near_one - square;
    volatile float difference = (five + large) - large;
    volatile float stepwise_difference = sum - large;
    volatile float third = five / 3;
    return remainder == 0 && difference == stepwise_difference && third == quotient;
}
