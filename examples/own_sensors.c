// A game that casts its own rays and moves its own vehicle, and uses libcas only for the neural network.
//
// The game is flat: x points right, y points up the screen, and angles grow to the left.
#include "check.h"

#include <math.h>

#define STEP (1.0f / 60)   // Seconds.
#define TOP_SPEED 6.0f     // Metres a second.
#define TURN_RATE 2.0f     // Radians a second, at full steering.
#define SENSOR_RANGE 12.0f // Metres.

typedef struct circle {
    float x;
    float y;
    float radius;
} circle;

static const circle rock = {20, -1, 3};

// Stands for the game's own ray cast. Returns 0 for touching, up to 1 for clear.
static float read_sensor(circle craft, float angle) {
    float ahead = (rock.x - craft.x) * cosf(angle) + (rock.y - craft.y) * sinf(angle);
    float aside = (rock.y - craft.y) * cosf(angle) - (rock.x - craft.x) * sinf(angle);
    if (ahead < 0 || fabsf(aside) > rock.radius) {
        return 1;
    }
    float distance = ahead - sqrtf(rock.radius * rock.radius - aside * aside) - craft.radius;
    return fminf(fmaxf(distance / SENSOR_RANGE, 0), 1);
}

int main(void) {
    // A brain says where its sensors point. The classic one has four rays.
    cas_brain *brain;
    cas_brain_def def;
    CHECK(cas_brain_load_builtin(NULL, "classic", &brain, NULL));
    CHECK(cas_brain_get_def(brain, &def, sizeof def));

    circle craft = {0, 0, 1};
    float heading = 0;
    float least_room = INFINITY;
    for (int32_t frame = 0; frame < 6 * 60; frame++) {
        float readings[CAS_MAX_SENSORS];
        for (int32_t i = 0; i < def.sensor_count; i++) {
            readings[i] = read_sensor(craft, heading + def.sensor_angles[i]);
        }
        cas_steering steering;
        CHECK(cas_brain_steer(brain, readings, def.sensor_count, &steering));

        // The brain's turn is added to the game's own, which here only keeps to the course along x.
        heading += (steering.left - steering.right - 0.3f * heading) * TURN_RATE * STEP;
        float speed = TOP_SPEED * (1 - steering.brake);
        craft.x += speed * cosf(heading) * STEP;
        craft.y += speed * sinf(heading) * STEP;
        least_room = fminf(least_room, hypotf(rock.x - craft.x, rock.y - craft.y) - rock.radius - craft.radius);
    }

    // There is no guard here: only a crowd makes contact impossible.
    if (least_room > 0 && craft.x > rock.x) {
        printf("The craft passed the rock with %.1f m to spare.\n", (double)least_room);
    } else {
        puts("The craft did not get past the rock.");
    }
    cas_brain_destroy(brain);
    return 0;
}
