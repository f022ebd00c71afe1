// Upright cylinders, which are the bodies of agents. They are solid and closed, as shapes are.
#ifndef CAS_GEOMETRY_CYLINDER_H
#define CAS_GEOMETRY_CYLINDER_H

#include "geometry/shape.h"

typedef struct cylinder {
    cas_vec3 foot; // The centre of its bottom.
    float radius;
    float height;
    int32_t axes; // A cas_axes, which says what is up.
} cylinder;

// As cas_cast_at_shape().
bool cas_cast_at_cylinder(const cylinder *body, const cas_ray *ray, uint32_t flags, cas_hit *hit);

bool cas_cylinder_touches(const cylinder *body, const cas_shape *shape);

#endif
