// What the mouse does in the sandbox. A press is undecided until it moves, which makes a drag, or ends, as a click.
#include "yard.h"

#include "check.h"

#include <math.h>

#define CLICK_PIXELS 5.0f // A press that moves less is a click, and one this near to a thing is on it.
#define WALL_RADIUS 0.25f // Metres.
#define ZOOM_STEP 1.2f
#define LEAST_SPAN 2.0f // Metres, like the next.
#define MOST_SPAN 20000.0f

static cas_vec3 moved(cas_vec3 point, cas_vec3 from, cas_vec3 to) {
    return (cas_vec3){point.x + to.x - from.x, point.y + to.y - from.y, point.z};
}

static int agent_at(const sandbox *yard, cas_vec3 point) {
    int nearest = NOBODY;
    float least = CLICK_PIXELS / yard_scale(yard);
    for (int i = yard->player.exists ? PLAYER_AGENT + 1 : 0; i < yard->agent_count; i++) {
        cas_vec3 position = yard->states[i].position;
        float gap = hypotf(position.x - point.x, position.y - point.y) - yard->trips[i].radius;
        if (gap < least) {
            nearest = i;
            least = gap;
        }
    }
    return nearest;
}

// A scene's moving obstacles follow their paths, and cannot be taken.
static bool find_obstacle(const sandbox *yard, cas_vec3 point, cas_collider_id *id) {
    cas_neighbor nearest;
    int32_t count;
    point.z = SCENE_HEIGHT / 2;
    CHECK(
        cas_world_find_nearest(yard->runner.world, point, CLICK_PIXELS / yard_scale(yard), NULL, &nearest, 1, &count));
    if (count == 0) {
        return false;
    }
    *id = nearest.collider;
    for (int32_t i = 0; i < yard->scene.moving_count; i++) {
        if (yard->runner.moving_obstacles[i].index == id->index) {
            return false;
        }
    }
    return true;
}

cas_shape yard_dragged_shape(const sandbox *yard) {
    cas_vec3 a = yard->drag.start;
    cas_vec3 b = yard_ground_at(yard, yard->pointer);
    if (SDL_GetModState() & KMOD_SHIFT) {
        return cas_shape_aabb((cas_vec3){fminf(a.x, b.x), fminf(a.y, b.y), 0},
                              (cas_vec3){fmaxf(a.x, b.x), fmaxf(a.y, b.y), SCENE_HEIGHT});
    }
    a.z = b.z = SCENE_HEIGHT / 2;
    return cas_shape_capsule(a, b, WALL_RADIUS);
}

static void decide_drag(sandbox *yard) {
    yard_drag *drag = &yard->drag;
    if (drag->button != SDL_BUTTON_LEFT) {
        drag->kind = DRAG_VIEW;
    } else if (find_obstacle(yard, drag->start, &drag->collider)) {
        drag->kind = DRAG_OBSTACLE;
        CHECK(cas_collider_get_shape(yard->runner.world, drag->collider, &drag->shape));
    } else {
        drag->kind = DRAG_NEW_OBSTACLE;
    }
}

static void follow_pointer(sandbox *yard) {
    yard_drag *drag = &yard->drag;
    if (drag->kind == DRAG_UNDECIDED &&
        hypotf(yard->pointer.x - drag->press.x, yard->pointer.y - drag->press.y) > CLICK_PIXELS) {
        decide_drag(yard);
    }
    cas_vec3 now = yard_ground_at(yard, yard->pointer);
    if (drag->kind == DRAG_VIEW) {
        yard->center = moved(yard->center, now, drag->start);
    } else if (drag->kind == DRAG_OBSTACLE) {
        cas_shape shape = drag->shape;
        shape.a = moved(shape.a, drag->start, now);
        if (shape.kind == CAS_SHAPE_AABB || shape.kind == CAS_SHAPE_CAPSULE) {
            shape.b = moved(shape.b, drag->start, now);
        }
        CHECK(cas_collider_move(yard->runner.world, drag->collider, shape, (cas_vec3){0, 0, 0}));
    }
}

static void click(sandbox *yard, Uint8 button, cas_vec3 point) {
    cas_collider_id obstacle;
    int agent = agent_at(yard, point);
    if (button == SDL_BUTTON_LEFT && agent != NOBODY) {
        yard->selected = agent;
        yard_say(yard, "Selected agent %d", agent);
    } else if (button == SDL_BUTTON_LEFT && yard->player.exists) {
        yard_say(yard, "The horde takes no orders");
    } else if (button == SDL_BUTTON_LEFT) {
        yard_send(yard, point);
    } else if (button == SDL_BUTTON_RIGHT && find_obstacle(yard, point, &obstacle)) {
        CHECK(cas_collider_remove(yard->runner.world, obstacle));
        yard_say(yard, "Removed an obstacle");
    }
}

static void release(sandbox *yard) {
    if (yard->drag.kind == DRAG_UNDECIDED) {
        click(yard, yard->drag.button, yard->drag.start);
    } else if (yard->drag.kind == DRAG_NEW_OBSTACLE) {
        CHECK(cas_collider_add(yard->runner.world, NULL, yard_dragged_shape(yard), NULL));
        yard_say(yard, "Added an obstacle");
    } else if (yard->drag.kind == DRAG_OBSTACLE) {
        yard_say(yard, "Moved an obstacle");
    }
    yard->drag = (yard_drag){0};
}

// The point under the pointer stays there.
static void zoom(sandbox *yard, int notches) {
    cas_vec3 before = yard_ground_at(yard, yard->pointer);
    yard->span = fminf(fmaxf(yard->span / powf(ZOOM_STEP, (float)notches), LEAST_SPAN), MOST_SPAN);
    yard->center = moved(yard->center, yard_ground_at(yard, yard->pointer), before);
}

void yard_handle_mouse(sandbox *yard, const SDL_Event *event) {
    if (event->type == SDL_MOUSEMOTION) {
        yard->pointer = (pixel){(float)event->motion.x, (float)event->motion.y};
        follow_pointer(yard);
    } else if (event->type == SDL_MOUSEBUTTONDOWN && yard->drag.kind == DRAG_NONE &&
               (float)event->button.x < yard->window.x - PANEL_WIDTH) {
        pixel press = {(float)event->button.x, (float)event->button.y};
        yard->drag = (yard_drag){.kind = DRAG_UNDECIDED,
                                 .button = event->button.button,
                                 .press = press,
                                 .start = yard_ground_at(yard, press)};
    } else if (event->type == SDL_MOUSEBUTTONUP && event->button.button == yard->drag.button) {
        release(yard);
    } else if (event->type == SDL_MOUSEWHEEL) {
        zoom(yard, event->wheel.y);
    }
}
