// Box2D owns every body and moves it. libcas has a mirror of the colliders, hears where the agents are, and says how
// they should move. Eight agents cross a yard, and on the way two cannonballs knock some of them aside.
#include "../check.h"

#include <box2d/box2d.h>

#include <algorithm>
#include <vector>

constexpr float STEP = 1.0f / 60;
constexpr float HEIGHT = 2;
constexpr float RADIUS = 0.4f;
constexpr float GRIP = 8; // The most acceleration that feet give, in m/s². It is more than libcas is told to use.
constexpr int AGENTS = 8;

static cas_vec3 to_cas(b2Vec2 point, float z = 0) {
    return {point.x, point.y, z};
}

// A positive radius makes a free ball, and zero a wall.
static b2Body *add_body(b2World &physics, b2Vec2 at, float radius, b2Vec2 half_size = {}, float angle = 0) {
    b2BodyDef def;
    def.type = radius > 0 ? b2_dynamicBody : b2_staticBody;
    def.position = at;
    def.angle = angle;
    b2CircleShape circle;
    circle.m_radius = radius;
    b2PolygonShape box;
    box.SetAsBox(half_size.x, half_size.y);
    b2Body *body = physics.CreateBody(&def);
    body->CreateFixture(radius > 0 ? static_cast<b2Shape *>(&circle) : &box, 1);
    return body;
}

// A body's outline, standing up from the plane.
static cas_shape mirror(const b2Body *body) {
    const b2Shape *shape = body->GetFixtureList()->GetShape();
    const b2Vec2 at = body->GetPosition();
    if (shape->GetType() == b2Shape::e_circle) {
        return cas_shape_capsule(to_cas(at), to_cas(at, HEIGHT), shape->m_radius);
    }
    const b2Vec2 corner = b2Abs(static_cast<const b2PolygonShape *>(shape)->m_vertices[0]);
    const b2Rot half_turn(body->GetAngle() / 2);
    return cas_shape_box(to_cas(at), to_cas(corner, HEIGHT), {0, 0, half_turn.s, half_turn.c});
}

struct Agent {
    b2Body *body;
    b2Vec2 goal;
    cas_agent_id id;
};

static Agent add_agent(b2World &physics, cas_crowd *crowd, b2Vec2 start, b2Vec2 goal) {
    cas_agent_def def;
    check(cas_agent_def_init(&def, sizeof def));
    def.flags = CAS_AGENT_HOST_MOVES;
    def.radius = RADIUS;
    def.margin = 0.1f;
    Agent agent{add_body(physics, start, RADIUS), goal, {}};
    check(cas_agent_add(crowd, &def, {to_cas(start), to_cas(goal - start)}, &agent.id, nullptr));
    check(cas_agent_set_goal(crowd, agent.id, cas_goal_arrive(to_cas(goal))));
    return agent;
}

// Each frame: report the poses, step the crowd, and push each body towards the velocity that it should have.
static void steer(cas_crowd *crowd, const std::vector<Agent> &agents) {
    for (const Agent &agent : agents) {
        const cas_pose pose{to_cas(agent.body->GetPosition()), {}};
        check(cas_crowd_set_poses(crowd, &agent.id, &pose, 1));
    }
    check(cas_crowd_step(crowd, STEP));
    for (const Agent &agent : agents) {
        cas_agent_state state;
        check(cas_agent_get_state(crowd, agent.id, &state, sizeof state));
        b2Vec2 change = b2Vec2(state.velocity.x, state.velocity.y) - agent.body->GetLinearVelocity();
        const float size = std::min(change.Normalize(), GRIP * STEP);
        agent.body->ApplyLinearImpulseToCenter(agent.body->GetMass() * size * change, true);
    }
}

struct Referee : b2ContactListener {
    int level_hits = 0;
    int shoves = 0;

    void BeginContact(b2Contact *contact) override {
        const b2Body *a = contact->GetFixtureA()->GetBody();
        const b2Body *b = contact->GetFixtureB()->GetBody();
        const bool level = a->GetType() == b2_staticBody || b->GetType() == b2_staticBody;
        const bool cannonball = a->IsBullet() || b->IsBullet();
        level_hits += level && !cannonball ? 1 : 0;
        shoves += cannonball && !level && a->IsBullet() != b->IsBullet() ? 1 : 0;
    }
};

int main() {
    b2World physics({0, 0});
    Referee referee;
    physics.SetContactListener(&referee);

    cas_world_def def;
    check(cas_world_def_init(&def, sizeof def));
    def.axes = CAS_AXES_Z_UP_RIGHT_HANDED;
    cas_world *world = nullptr;
    cas_crowd *crowd = nullptr;
    check(cas_world_create(&def, &world, nullptr));
    check(cas_crowd_create(world, nullptr, &crowd, nullptr));

    for (const b2Body *wall : {add_body(physics, {0, 0}, 0, {0.3f, 4}), add_body(physics, {5, 5}, 0, {1, 1}, 0.6f),
                               add_body(physics, {5, -5}, 0, {2, 0.5f}, -0.4f)}) {
        check(cas_collider_add(world, nullptr, mirror(wall), nullptr));
    }
    std::vector<Agent> agents;
    for (int i = 0; i < AGENTS; i++) {
        const float y = 2 * static_cast<float>(i) - 7;
        agents.push_back(add_agent(physics, crowd, {-12, y}, {12, -y}));
    }

    // Too fast to dodge: one from each side of the row.
    std::vector<std::pair<b2Body *, cas_collider_id>> cannonballs;
    for (const float side : {-1.0f, 1.0f}) {
        b2Body *ball = add_body(physics, {-11.9f, 9 * side}, 0.3f);
        ball->SetBullet(true);
        ball->SetLinearVelocity({0, -12 * side});
        check(
            cas_collider_add(world, nullptr, mirror(ball), &cannonballs.emplace_back(ball, cas_collider_id{}).second));
    }

    for (int frame = 0; frame < 60 * 45; frame++) {
        for (const auto &[ball, collider] : cannonballs) {
            check(cas_collider_move(world, collider, mirror(ball), to_cas(ball->GetLinearVelocity())));
        }
        steer(crowd, agents);
        physics.Step(STEP, 8, 3);
    }
    const auto arrived = std::count_if(agents.begin(), agents.end(), [](const Agent &agent) {
        return b2Distance(agent.body->GetPosition(), agent.goal) < 0.5f;
    });
    std::printf("Box2D: %td of %d agents arrived, after %d shoves and %d contacts with the level\n", arrived, AGENTS,
                referee.shoves, referee.level_hits);
    cas_crowd_destroy(crowd);
    cas_world_destroy(world);
    return arrived == AGENTS && referee.shoves > 0 && referee.level_hits == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
