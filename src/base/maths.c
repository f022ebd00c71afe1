#include "base/maths.h"

vec2 cas_direction_of(float angle) {
    // Take off whole quarter turns. The quarter turn comes in two parts so that the first product is exact.
    int32_t quarters = (int32_t)(angle * (2.0f / CAS_PI) + (angle < 0.0f ? -0.5f : 0.5f));
    float x = flush_tiny((angle - (float)quarters * 1.5703125f) - (float)quarters * 4.83826795e-4f);

    // Taylor series, which are good to the last bit within an eighth of a turn.
    float xx = x * x;
    float sine = x * (1.0f + xx * (-1.0f / 6 + xx * (1.0f / 120 + xx * (-1.0f / 5040 + xx * (1.0f / 362880)))));
    float cosine = 1.0f + xx * (-0.5f + xx * (1.0f / 24 + xx * (-1.0f / 720 + xx * (1.0f / 40320))));

    switch ((uint32_t)quarters & 3u) {
    case 0:
        return (vec2){cosine, sine};
    case 1:
        return (vec2){-sine, cosine};
    case 2:
        return (vec2){-cosine, -sine};
    default:
        return (vec2){sine, -cosine};
    }
}
