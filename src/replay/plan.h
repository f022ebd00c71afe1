// The world as it is seen from above: millimetres, with x to the right and y up the page, whatever the game's axes.
#ifndef CAS_REPLAY_PLAN_H
#define CAS_REPLAY_PLAN_H

#include "replay/frames.h"

#include <cas/cas.h>

typedef struct replay_plan {
    int32_t axes;
    double scale; // Millimetres a unit.
} replay_plan;

typedef struct plan_point {
    double x;
    double y;
} plan_point;

// A point with its height, in whole millimetres.
typedef struct plan_spot {
    double x;
    double y;
    double z;
} plan_spot;

typedef struct plan_span {
    double low;
    double high;
} plan_span;

// A box with rounded corners, which is the outline of any upright shape. All zeros is nothing.
typedef struct plan_outline {
    bool exists;
    plan_point center;
    plan_point half; // Without the radius.
    double angle;    // Radians.
    double radius;
} plan_outline;

cas_vec3 replay_plan_up(replay_plan plan);

plan_point replay_plan_point(replay_plan plan, cas_vec3 point);

plan_spot replay_plan_spot(replay_plan plan, cas_vec3 point);

// The angle of a direction, in radians counter-clockwise from the right.
double replay_plan_angle(replay_plan plan, cas_vec3 direction);

// A tilted box gets a rectangle that contains its outline.
plan_outline replay_plan_outline(replay_plan plan, const cas_shape *shape);

// The heights of a shape's bottom and top.
plan_span replay_plan_heights(replay_plan plan, const cas_shape *shape);

void replay_put_point(replay_tape *tape, plan_point point);

void replay_put_spot(replay_tape *tape, plan_spot spot);

void replay_put_outline(replay_tape *tape, const plan_outline *outline);

// In ten-thousandths of a radian.
void replay_put_angle(replay_tape *tape, double angle);

#endif
