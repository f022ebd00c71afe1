// A race and a crowd in Unity's axes. In a game, the bodies of the two loops go into FixedUpdate.
using System;
using System.Linq;
using static Cas;

static class Example
{
    const float Step = 0.02f;
    const float Radius = 0.5f;
    const float RockRadius = 1.2f;

    static cas_vec3 Vector(float x, float y, float z) => new cas_vec3 { x = x, y = y, z = z };

    static bool HitsRock(cas_vec3 feet, cas_vec3[] rocks) =>
        rocks.Any(rock => Math.Sqrt(Math.Pow(feet.x - rock.x, 2) + Math.Pow(feet.z - rock.z, 2)) < Radius + RockRadius);

    static IntPtr CreateWorld(cas_vec3[] rocks)
    {
        Check(cas_world_def_init(out cas_world_def def, SizeOf<cas_world_def>()));
        def.axes = CAS_AXES_Y_UP_LEFT_HANDED;
        Check(cas_world_create(ref def, out IntPtr world, null));
        Check(cas_collider_def_init(out cas_collider_def collider, SizeOf<cas_collider_def>()));
        cas_shape[] shapes = rocks.Select(rock => cas_shape_sphere(rock, RockRadius)).ToArray();
        Check(cas_world_add_colliders(world, ref collider, shapes, shapes.Length, null));
        return world;
    }

    static bool Race()
    {
        cas_vec3[] rocks = { Vector(-3, 1, 20), Vector(0, 1, 40), Vector(3, 1, 60), Vector(0, 1, 60) };
        IntPtr world = CreateWorld(rocks);
        Check(cas_track_def_init(out cas_track_def trackDef, SizeOf<cas_track_def>()));
        trackDef.finish = 100;
        Check(cas_track_create(world, ref trackDef, out IntPtr track, null));

        Check(cas_runner_def_init(out cas_runner_def def, SizeOf<cas_runner_def>()));
        def.radius = Radius;
        var ids = new cas_runner_id[3];
        for (int lane = 0; lane < ids.Length; lane++)
        {
            Check(cas_runner_add(track, ref def, lane, 0, out ids[lane], null));
        }

        var states = new cas_runner_state[ids.Length];
        int contacts = 0;
        for (int frame = 0; frame < 1000; frame++)
        {
            Check(cas_track_step(track, Step));
            Check(cas_track_get_states(track, ids, ids.Length, states, SizeOf<cas_runner_state>()));
            contacts += states.Count(state => HitsRock(state.position, rocks));
        }
        cas_track_destroy(track);
        cas_world_destroy(world);

        int finished = states.Count(state => state.position.z > trackDef.finish);
        Console.WriteLine($"C#: {finished} of {ids.Length} runners finished, with {contacts} contacts with the level");
        return finished == ids.Length && contacts == 0;
    }

    // Agents on a ring change places with those opposite.
    static bool Crowd()
    {
        cas_vec3[] rocks = { Vector(0, 1, 0), Vector(4, 1, 4), Vector(-5, 1, 2) };
        IntPtr world = CreateWorld(rocks);
        Check(cas_crowd_def_init(out cas_crowd_def crowdDef, SizeOf<cas_crowd_def>()));
        Check(cas_crowd_create(world, ref crowdDef, out IntPtr crowd, null));

        Check(cas_agent_def_init(out cas_agent_def def, SizeOf<cas_agent_def>()));
        def.radius = Radius;
        var ids = new cas_agent_id[12];
        var error = new cas_error();
        for (int i = 0; i < ids.Length; i++)
        {
            double angle = 2 * Math.PI * i / ids.Length;
            cas_vec3 goal = Vector(12 * (float)Math.Sin(angle), 0, 12 * (float)Math.Cos(angle));
            var start = new cas_pose { position = Vector(-goal.x, 0, -goal.z), forward = goal };
            if (cas_agent_add(crowd, ref def, start, out ids[i], error) != cas_status.CAS_OK)
            {
                throw new ArgumentException(error.message, error.field);
            }
            Check(cas_agent_set_goal(crowd, ids[i], cas_goal_arrive(goal)));
        }

        var states = new cas_agent_state[ids.Length];
        int contacts = 0;
        for (int frame = 0; frame < 2500; frame++)
        {
            Check(cas_crowd_step(crowd, Step));
            Check(cas_crowd_get_states(crowd, ids, ids.Length, states, SizeOf<cas_agent_state>()));
            contacts += states.Count(state => HitsRock(state.position, rocks));
        }
        cas_crowd_destroy(crowd);
        cas_world_destroy(world);

        int arrived = states.Count(state => state.activity == CAS_ACTIVITY_ARRIVED);
        Console.WriteLine($"C#: {arrived} of {ids.Length} agents arrived, with {contacts} contacts with the level");
        return arrived == ids.Length && contacts == 0;
    }

    static int Main() => Race() & Crowd() ? 0 : 1;
}
