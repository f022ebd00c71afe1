// All of libcas for C#. Copy this file into a Unity or Godot project, with the shared library, and write
// `using static Cas;`. The names are the C names, so the C headers are the reference.
//
// - A world, track, crowd, brain or trainer is an IntPtr, which the game destroys.
// - A cas_error or an array may be null wherever C allows it. In place of a null def or host, pass one from its _init
//   function, and in place of a null filter, one with the mask CAS_ALL_BITS.
// - A pointer in a struct is an IntPtr. Pin an array with GCHandle for the length of the call. For a callback, use
//   Marshal.GetFunctionPointerForDelegate, and keep the delegate alive for as long as libcas may call it.
//
// It is tested under Mono, and has not been run inside either editor.
using System;
using System.Runtime.InteropServices;

public static class Cas
{
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
    const string Library = "__Internal";
#else
    const string Library = "cas";
#endif
    const CallingConvention Cdecl = CallingConvention.Cdecl;

    /// <summary>What C writes as sizeof.</summary>
    public static UIntPtr SizeOf<T>() where T : struct => (UIntPtr)Marshal.SizeOf<T>();

    /// <summary>Throws unless a call has succeeded.</summary>
    public static void Check(cas_status status)
    {
        if (status != cas_status.CAS_OK)
        {
            throw new InvalidOperationException("libcas: " + Marshal.PtrToStringAnsi(cas_status_text(status)));
        }
    }

    // cas/base.h

    public const int CAS_VERSION_MAJOR = 1;
    public const int CAS_VERSION_MINOR = 0;
    public const int CAS_VERSION_PATCH = 0;
    public const float CAS_MAX_LENGTH = 1e9f;
    public const uint CAS_ALL_BITS = 0xffffffff;

    public enum cas_status
    {
        CAS_OK = 0,
        CAS_ERROR_NULL = 1,
        CAS_ERROR_NOT_FINITE = 2,
        CAS_ERROR_RANGE = 3,
        CAS_ERROR_DIRECTION = 4,
        CAS_ERROR_SHAPE = 5,
        CAS_ERROR_ID = 6,
        CAS_ERROR_STRUCT_SIZE = 7,
        CAS_ERROR_MEMORY = 8,
        CAS_ERROR_LIMIT = 9,
        CAS_ERROR_BUFFER = 10,
        CAS_ERROR_UNSUPPORTED = 11,
        CAS_ERROR_FORMAT = 12,
        CAS_ERROR_VERSION = 13,
        CAS_ERROR_TRUNCATED = 14,
        CAS_ERROR_CHECKSUM = 15,
        CAS_ERROR_CORRUPT = 16,
        CAS_ERROR_MISMATCH = 17,
        CAS_ERROR_UNKNOWN_BRAIN = 18,
        CAS_ERROR_DIVERGED = 19,
    }

    [StructLayout(LayoutKind.Sequential)]
    public sealed class cas_error
    {
        public int status;
        public int index;
        [MarshalAs(UnmanagedType.ByValTStr, SizeConst = 40)] public string field;
        [MarshalAs(UnmanagedType.ByValTStr, SizeConst = 208)] public string message;
    }

    public struct cas_vec3
    {
        public float x;
        public float y;
        public float z;
    }

    public const int CAS_AXES_Y_UP_RIGHT_HANDED = 0;
    public const int CAS_AXES_Y_UP_LEFT_HANDED = 1;
    public const int CAS_AXES_Z_UP_RIGHT_HANDED = 2;
    public const int CAS_AXES_Z_UP_LEFT_HANDED = 3;

    public const int CAS_SIMD_BEST = 0;
    public const int CAS_SIMD_SCALAR = 1;
    public const int CAS_SIMD_SSE2 = 2;
    public const int CAS_SIMD_AVX2 = 3;
    public const int CAS_SIMD_AVX512 = 4;
    public const int CAS_SIMD_NEON = 5;

    [UnmanagedFunctionPointer(Cdecl)]
    public delegate IntPtr cas_allocate_fn(IntPtr context, UIntPtr size);

    [UnmanagedFunctionPointer(Cdecl)]
    public delegate void cas_release_fn(IntPtr context, IntPtr memory, UIntPtr size);

    [UnmanagedFunctionPointer(Cdecl)]
    public delegate void cas_task_fn(IntPtr task_context, int index);

    [UnmanagedFunctionPointer(Cdecl)]
    public delegate void cas_parallel_fn(IntPtr context, IntPtr task, IntPtr task_context, int count);

    public struct cas_host
    {
        public uint size;
        public int simd;
        public IntPtr allocate;
        public IntPtr release;
        public IntPtr allocator_context;
        public IntPtr parallel;
        public IntPtr parallel_context;
    }

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_host_init(out cas_host host, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int cas_version();
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern IntPtr cas_status_text(cas_status status);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int cas_simd_supported(int simd);

    // cas/geometry.h

    public struct cas_quat
    {
        public float x;
        public float y;
        public float z;
        public float w;
    }

    public const int CAS_SHAPE_AABB = 1;
    public const int CAS_SHAPE_SPHERE = 2;
    public const int CAS_SHAPE_BOX = 3;
    public const int CAS_SHAPE_CAPSULE = 4;

    public struct cas_shape
    {
        public int kind;
        public cas_vec3 a;
        public cas_vec3 b;
        public cas_quat rotation;
        public float radius;
    }

    public struct cas_ray
    {
        public cas_vec3 origin;
        public cas_vec3 direction;
        public float max_distance;
        public float radius;
    }

    public const uint CAS_CAST_SKIP_INSIDE = 1;

    public const int CAS_HIT_NONE = 0;
    public const int CAS_HIT_SURFACE = 1;
    public const int CAS_HIT_INSIDE = 2;

    public struct cas_hit
    {
        public int kind;
        public float distance;
        public cas_vec3 point;
        public cas_vec3 normal;
    }

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_shape cas_shape_aabb(cas_vec3 low, cas_vec3 high);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_shape cas_shape_sphere(cas_vec3 center, float radius);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_shape cas_shape_box(cas_vec3 center, cas_vec3 half_extents, cas_quat rotation);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_shape cas_shape_capsule(cas_vec3 start, cas_vec3 end, float radius);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_shape_cast(ref cas_shape shape, ref cas_ray ray, uint flags, out cas_hit hit);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_shape_overlap(ref cas_shape first, ref cas_shape second, out int overlap);

    // cas/world.h

    public const int CAS_MAX_COLLIDERS = 4000000;

    public struct cas_collider_id
    {
        public uint index;
        public uint generation;
    }

    public struct cas_cast_request
    {
        public ulong user_data;
        public cas_vec3 origin;
        public cas_vec3 direction;
        public float max_distance;
        public float radius;
        public float height;
        public uint mask;
    }

    public struct cas_cast_reply
    {
        public int kind;
        public float distance;
        public cas_vec3 normal;
        public cas_vec3 velocity;
    }

    [UnmanagedFunctionPointer(Cdecl)]
    public delegate void cas_cast_fn(IntPtr context, IntPtr requests, IntPtr replies, int count);

    public const uint CAS_WORLD_CAST_ON_ANY_THREAD = 1;

    public struct cas_world_def
    {
        public uint size;
        public int axes;
        public IntPtr host;
        public IntPtr cast;
        public IntPtr cast_context;
        public uint flags;
        public int capacity;
    }

    public struct cas_collider_def
    {
        public uint size;
        public uint layers;
        public ulong user_data;
        public cas_vec3 velocity;
        public uint flags;
    }

    public struct cas_filter
    {
        public uint mask;
        public uint flags;
        public cas_collider_id ignore;
    }

    public struct cas_world_hit
    {
        public cas_hit hit;
        public cas_collider_id collider;
        public ulong user_data;
    }

    public struct cas_fan
    {
        public IntPtr directions;
        public int count;
        public cas_vec3 origin;
        public float max_distance;
        public float radius;
    }

    public struct cas_neighbor
    {
        public cas_collider_id collider;
        public float distance;
        public cas_vec3 point;
    }

    public struct cas_pair
    {
        public cas_collider_id first;
        public cas_collider_id second;
    }

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_def_init(out cas_world_def def, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_create(ref cas_world_def def, out IntPtr world,
        [In, Out] cas_error error);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void cas_world_destroy(IntPtr world);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_def_init(out cas_collider_def def, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_add(IntPtr world, ref cas_collider_def def, cas_shape shape,
        out cas_collider_id id);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_remove(IntPtr world, cas_collider_id id);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_move(IntPtr world, cas_collider_id id, cas_shape shape,
        cas_vec3 velocity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_get_shape(IntPtr world, cas_collider_id id, out cas_shape shape);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_get_def(IntPtr world, cas_collider_id id, out cas_collider_def def,
        UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_set_def(IntPtr world, cas_collider_id id, ref cas_collider_def def);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_add_colliders(IntPtr world, ref cas_collider_def def, cas_shape[] shapes,
        int count, [Out] cas_collider_id[] ids);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_move_colliders(IntPtr world, cas_collider_id[] ids, cas_shape[] shapes,
        cas_vec3[] velocities, int count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_list_colliders(IntPtr world, [Out] cas_collider_id[] ids, int capacity,
        out int count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_mark_changed(IntPtr world, cas_vec3 low, cas_vec3 high);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_shift(IntPtr world, cas_vec3 offset);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_cast(IntPtr world, ref cas_ray ray, ref cas_filter filter,
        out cas_world_hit hit);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_cast_any(IntPtr world, ref cas_ray ray, ref cas_filter filter,
        out int blocked);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_cast_batch(IntPtr world, cas_ray[] rays, int count, ref cas_filter filter,
        [Out] cas_world_hit[] hits);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_cast_fan(IntPtr world, ref cas_fan fan, ref cas_filter filter,
        [Out] cas_world_hit[] hits);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_find_overlaps(IntPtr world, ref cas_shape shape, ref cas_filter filter,
        [Out] cas_collider_id[] ids, int capacity, out int count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_find_nearest(IntPtr world, cas_vec3 point, float max_distance,
        ref cas_filter filter, [Out] cas_neighbor[] neighbors, int capacity, out int count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_find_pairs(IntPtr world, uint mask, [Out] cas_pair[] pairs, int capacity,
        out int count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_save(IntPtr world, [Out] byte[] buffer, UIntPtr capacity,
        out UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_restore(IntPtr world, byte[] data, UIntPtr size,
        [In, Out] cas_error error);

    // cas/character.h

    public const int CAS_MAX_CHARACTERS = 1000000;

    public const int CAS_ACTIVITY_IDLE = 0;
    public const int CAS_ACTIVITY_CRUISING = 1;
    public const int CAS_ACTIVITY_DODGING = 2;
    public const int CAS_ACTIVITY_YIELDING = 3;
    public const int CAS_ACTIVITY_DETOUR = 4;
    public const int CAS_ACTIVITY_BLOCKED = 5;
    public const int CAS_ACTIVITY_ARRIVED = 6;
    public const int CAS_ACTIVITY_OVERLAPPING = 7;

    public const int CAS_CAUSE_NONE = 0;
    public const int CAS_CAUSE_OBSTACLE = 1;
    public const int CAS_CAUSE_MOVER = 2;
    public const int CAS_CAUSE_CHARACTER = 3;
    public const int CAS_CAUSE_ORDER = 4;

    public struct cas_pose
    {
        public cas_vec3 position;
        public cas_vec3 forward;
    }

    public const int CAS_STROKE_SENSOR = 0;
    public const int CAS_STROKE_SENSOR_HIT = 1;
    public const int CAS_STROKE_STOPPING_SPACE = 2;
    public const int CAS_STROKE_CLAIM = 3;
    public const int CAS_STROKE_AIM = 4;
    public const int CAS_STROKE_PATH = 5;

    public struct cas_stroke
    {
        public int kind;
        public cas_vec3 start;
        public cas_vec3 end;
        public float radius;
    }

    // cas/lane.h

    public const int CAS_MAX_LANES = 16;
    public const int CAS_MAX_TRACK_POINTS = 1000000;
    public const int CAS_ANY_LANE = -1;

    public struct cas_runner_id
    {
        public uint index;
        public uint generation;
    }

    public const uint CAS_TRACK_CLOSED = 1;

    public struct cas_track_def
    {
        public uint size;
        public uint flags;
        public ulong seed;
        public double finish;
        public IntPtr points;
        public int point_count;
        public cas_vec3 origin;
        public cas_vec3 direction;
        public int lane_count;
        public float lane_width;
        public int cast_budget;
    }

    public const uint CAS_RUNNER_PAUSED = 1;
    public const uint CAS_RUNNER_HOST_MOVES = 2;
    public const uint CAS_RUNNER_MISTAKES = 4;
    public const uint CAS_RUNNER_CLASSIC = 8;
    public const uint CAS_RUNNER_KEEP_LANE = 16;

    public struct cas_runner_def
    {
        public uint size;
        public uint flags;
        public ulong user_data;
        public float radius;
        public float height;
        public float step_height;
        public float max_speed;
        public float max_accel;
        public float max_brake;
        public float max_side_speed;
        public float margin;
        public float skill;
        public float classic_range;
        public int preferred_lane;
        public uint collider_mask;
    }

    public struct cas_runner_state
    {
        public cas_runner_id id;
        public ulong user_data;
        public double distance;
        public cas_vec3 position;
        public cas_vec3 forward;
        public cas_vec3 velocity;
        public float speed;
        public float brake;
        public float lane_position;
        public int lane;
        public int lap;
        public int activity;
        public int cause;
    }

    public const int CAS_RUNNER_EVENT_ACTIVITY = 0;
    public const int CAS_RUNNER_EVENT_CHANGE_BEGUN = 1;
    public const int CAS_RUNNER_EVENT_CHANGE_ENDED = 2;
    public const int CAS_RUNNER_EVENT_HIT = 3;
    public const int CAS_RUNNER_EVENT_LAP = 4;
    public const int CAS_RUNNER_EVENT_FINISH = 5;

    public struct cas_runner_event
    {
        public cas_runner_id runner;
        public ulong user_data;
        public int kind;
        public int activity;
        public int cause;
        public int lane;
        public cas_collider_id collider;
    }

    public const uint CAS_RAY_LEFT = 1;
    public const uint CAS_RAY_CENTER = 2;
    public const uint CAS_RAY_RIGHT = 4;

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_def_init(out cas_track_def def, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_create(IntPtr world, ref cas_track_def def, out IntPtr track,
        [In, Out] cas_error error);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void cas_track_destroy(IntPtr track);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_step(IntPtr track, float seconds);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_get_length(IntPtr track, out double length);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_get_pose(IntPtr track, float lane, double distance, out cas_pose pose);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_list_runners(IntPtr track, [Out] cas_runner_id[] ids, int capacity,
        out int count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_get_states(IntPtr track, cas_runner_id[] ids, int count,
        [Out] cas_runner_state[] states, UIntPtr state_size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_set_poses(IntPtr track, cas_runner_id[] ids, cas_pose[] poses, int count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_get_events(IntPtr track, [Out] cas_runner_event[] events,
        UIntPtr event_size, int capacity, out int count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_shift(IntPtr track, cas_vec3 offset);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_save(IntPtr track, [Out] byte[] buffer, UIntPtr capacity,
        out UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_restore(IntPtr track, byte[] data, UIntPtr size,
        [In, Out] cas_error error);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_def_init(out cas_runner_def def, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_add(IntPtr track, ref cas_runner_def def, int lane, double distance,
        out cas_runner_id id, [In, Out] cas_error error);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_remove(IntPtr track, cas_runner_id id);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_get_def(IntPtr track, cas_runner_id id, out cas_runner_def def,
        UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_set_def(IntPtr track, cas_runner_id id, ref cas_runner_def def,
        [In, Out] cas_error error);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_get_state(IntPtr track, cas_runner_id id, out cas_runner_state state,
        UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_teleport(IntPtr track, cas_runner_id id, int lane, double distance,
        float speed);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_change_lane(IntPtr track, cas_runner_id id, int lane, out int accepted);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_draw(IntPtr track, cas_runner_id id, [Out] cas_stroke[] strokes,
        int capacity, out int count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_lane_classic_rule(int lane, int lane_count, uint hits, out int next_lane);

    // cas/brain.h

    public const int CAS_MAX_LAYERS = 64;
    public const int CAS_MAX_LAYER_WIDTH = 1024;
    public const int CAS_MAX_WEIGHTS = 4000000;
    public const float CAS_MAX_WEIGHT = 1e6f;
    public const int CAS_MAX_SENSORS = 32;
    public const int CAS_PILOT_EXTRA_INPUTS = 14;

    public const int CAS_ACTIVATION_LINEAR = 0;
    public const int CAS_ACTIVATION_RELU = 1;
    public const int CAS_ACTIVATION_SOFTSIGN = 2;
    public const int CAS_ACTIVATION_TANH = 3;
    public const int CAS_ACTIVATION_SIGMOID = 4;

    public const int CAS_INPUTS_CUSTOM = 0;
    public const int CAS_INPUTS_RAYS = 1;
    public const int CAS_INPUTS_PILOT = 2;

    public struct cas_layer
    {
        public IntPtr weights;
        public IntPtr biases;
        public int input_count;
        public int output_count;
        public int activation;
    }

    public struct cas_brain_def
    {
        public uint size;
        public int inputs;
        public IntPtr layers;
        public IntPtr sensor_angles;
        public int layer_count;
        public int sensor_count;
        public float sensor_range;
        public float turn_gain;
        public float brake_gain;
        public uint flags;
    }

    public struct cas_steering
    {
        public float left;
        public float right;
        public float brake;
    }

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_brain_def_init(out cas_brain_def def, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_brain_create(ref cas_host host, ref cas_brain_def def, out IntPtr brain,
        [In, Out] cas_error error);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_brain_load(ref cas_host host, byte[] data, UIntPtr size, out IntPtr brain,
        [In, Out] cas_error error);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_brain_load_builtin(ref cas_host host, string name, out IntPtr brain,
        [In, Out] cas_error error);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void cas_brain_destroy(IntPtr brain);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_brain_save(IntPtr brain, [Out] byte[] buffer, UIntPtr capacity,
        out UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_brain_get_def(IntPtr brain, out cas_brain_def def, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_brain_get_checksum(IntPtr brain, out uint checksum);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_brain_run(IntPtr brain, float[] inputs, int input_count, [Out] float[] outputs,
        int output_count, int sample_count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_brain_steer(IntPtr brain, float[] readings, int count,
        out cas_steering steering);

    // cas/roam.h

    public const int CAS_MAX_ROUTE_POINTS = 100000;
    public const int CAS_MAX_SEARCH_NODES = 4000000;

    public struct cas_agent_id
    {
        public uint index;
        public uint generation;
    }

    public struct cas_crowd_def
    {
        public uint size;
        public int capacity;
        public ulong seed;
        public int search_nodes;
        public int search_budget;
        public float search_budget_per_agent;
        public int cast_budget;
    }

    public const uint CAS_AGENT_PAUSED = 1;
    public const uint CAS_AGENT_HOST_MOVES = 2;
    public const uint CAS_AGENT_SIDESTEP = 4;
    public const uint CAS_AGENT_FOLLOW_GROUND = 8;
    public const uint CAS_AGENT_EXPLORE = 16;
    public const uint CAS_AGENT_NO_DETOUR = 32;
    public const uint CAS_AGENT_NO_BRAIN = 64;
    public const uint CAS_AGENT_NO_GUARD = 128;

    public struct cas_agent_def
    {
        public uint size;
        public uint flags;
        public ulong user_data;
        public IntPtr brain;
        public float radius;
        public float height;
        public float step_height;
        public float max_speed;
        public float max_reverse;
        public float max_accel;
        public float max_brake;
        public float max_turn_rate;
        public float min_turn_radius;
        public float arrive_radius;
        public float margin;
        public float max_slope;
        public float max_drop;
        public int priority;
        public uint collider_mask;
        public uint groups;
        public uint avoid_mask;
        public uint reserved;
    }

    public const int CAS_VEHICLE_WALKER = 0;
    public const int CAS_VEHICLE_HOVER = 1;
    public const int CAS_VEHICLE_TANK = 2;
    public const int CAS_VEHICLE_SCOUT = 3;
    public const int CAS_VEHICLE_CAR = 4;

    public const int CAS_GOAL_HOLD = 0;
    public const int CAS_GOAL_ARRIVE = 1;
    public const int CAS_GOAL_SEEK = 2;
    public const int CAS_GOAL_PURSUE = 3;
    public const int CAS_GOAL_VELOCITY = 4;
    public const int CAS_GOAL_FLEE = 5;
    public const int CAS_GOAL_WANDER = 6;

    public struct cas_goal
    {
        public int kind;
        public cas_vec3 point;
        public cas_vec3 velocity;
        public float distance;
    }

    public const int CAS_ROUTE_ARRIVE = 0;
    public const int CAS_ROUTE_SEEK = 1;
    public const int CAS_ROUTE_LOOP = 2;

    public struct cas_agent_state
    {
        public cas_agent_id id;
        public ulong user_data;
        public cas_vec3 position;
        public cas_vec3 forward;
        public cas_vec3 velocity;
        public float turn_rate;
        public float brake;
        public cas_steering steering;
        public cas_vec3 aim;
        public int activity;
        public int cause;
        public int waypoint;
    }

    public const int CAS_AGENT_EVENT_ACTIVITY = 0;
    public const int CAS_AGENT_EVENT_WAYPOINT = 1;
    public const int CAS_AGENT_EVENT_ARRIVED = 2;
    public const int CAS_AGENT_EVENT_UNSAFE = 3;

    public struct cas_agent_event
    {
        public cas_agent_id agent;
        public ulong user_data;
        public int kind;
        public int activity;
        public int cause;
        public int waypoint;
    }

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_def_init(out cas_crowd_def def, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_create(IntPtr world, ref cas_crowd_def def, out IntPtr crowd,
        [In, Out] cas_error error);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void cas_crowd_destroy(IntPtr crowd);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_step(IntPtr crowd, float seconds);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_list_agents(IntPtr crowd, [Out] cas_agent_id[] ids, int capacity,
        out int count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_get_states(IntPtr crowd, cas_agent_id[] ids, int count,
        [Out] cas_agent_state[] states, UIntPtr state_size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_set_poses(IntPtr crowd, cas_agent_id[] ids, cas_pose[] poses, int count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_set_goals(IntPtr crowd, cas_agent_id[] ids, cas_goal[] goals, int count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_get_events(IntPtr crowd, [Out] cas_agent_event[] events,
        UIntPtr event_size, int capacity, out int count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_shift(IntPtr crowd, cas_vec3 offset);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_save(IntPtr crowd, [Out] byte[] buffer, UIntPtr capacity,
        out UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_restore(IntPtr crowd, byte[] data, UIntPtr size, IntPtr[] brains,
        int brain_count, [In, Out] cas_error error);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_def_init(out cas_agent_def def, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_def_set_vehicle(ref cas_agent_def def, int vehicle,
        float units_per_meter);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_add(IntPtr crowd, ref cas_agent_def def, cas_pose pose,
        out cas_agent_id id, [In, Out] cas_error error);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_remove(IntPtr crowd, cas_agent_id id);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_get_def(IntPtr crowd, cas_agent_id id, out cas_agent_def def,
        UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_set_def(IntPtr crowd, cas_agent_id id, ref cas_agent_def def,
        [In, Out] cas_error error);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_get_state(IntPtr crowd, cas_agent_id id, out cas_agent_state state,
        UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_set_goal(IntPtr crowd, cas_agent_id id, cas_goal goal);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_set_route(IntPtr crowd, cas_agent_id id, cas_vec3[] points, int count,
        int end);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_set_facing(IntPtr crowd, cas_agent_id id, cas_vec3 direction);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_teleport(IntPtr crowd, cas_agent_id id, cas_pose pose);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_draw(IntPtr crowd, cas_agent_id id, [Out] cas_stroke[] strokes,
        int capacity, out int count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_goal cas_goal_hold();
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_goal cas_goal_arrive(cas_vec3 point);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_goal cas_goal_seek(cas_vec3 point);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_goal cas_goal_pursue(cas_vec3 point, cas_vec3 velocity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_goal cas_goal_velocity(cas_vec3 velocity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_goal cas_goal_flee(cas_vec3 threat, float distance);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_goal cas_goal_wander(cas_vec3 center, float distance);

    // cas/train.h

    public const int CAS_MAX_TABLE_ROWS = 1000000;
    public const int CAS_MAX_TRAINING_SCENES = 1000;

    public struct cas_table
    {
        public IntPtr inputs;
        public IntPtr outputs;
        public int row_count;
        public int input_count;
        public int output_count;
    }

    public struct cas_table_conflict
    {
        public int first_row;
        public int second_row;
        public float difference;
    }

    public struct cas_fit_report
    {
        public int epochs;
        public int worst_row;
        public float worst_error;
        public float mean_error;
    }

    [UnmanagedFunctionPointer(Cdecl)]
    public delegate int cas_fit_progress_fn(IntPtr context, ref cas_fit_report report);

    public struct cas_fit_def
    {
        public uint size;
        public int hidden_count;
        public IntPtr hidden_widths;
        public IntPtr host;
        public IntPtr progress;
        public IntPtr progress_context;
        public ulong seed;
        public int hidden_activation;
        public int output_activation;
        public int max_epochs;
        public float target_error;
        public float learning_rate;
        public uint flags;
    }

    public struct cas_trainer_def
    {
        public uint size;
        public int generations;
        public ulong seed;
        public IntPtr host;
        public IntPtr start;
        public IntPtr vehicle;
        public IntPtr hidden_widths;
        public IntPtr sensor_angles;
        public int hidden_count;
        public int sensor_count;
        public float sensor_range;
        public float pace;
        public float clearance;
        public float smoothness;
    }

    public struct cas_trainer_score
    {
        public float reward;
        public float arrived;
        public float pace;
        public float clearance;
        public float turning;
    }

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_fit_def_init(out cas_fit_def def, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_table_fit(ref cas_table table, ref cas_fit_def def, out IntPtr brain,
        out cas_fit_report report, [In, Out] cas_error error);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_table_find_conflicts(ref cas_host host, ref cas_table table, float tolerance,
        [Out] cas_table_conflict[] conflicts, int capacity, out int count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_trainer_def_init(out cas_trainer_def def, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_trainer_create(ref cas_trainer_def def, out IntPtr trainer,
        [In, Out] cas_error error);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void cas_trainer_destroy(IntPtr trainer);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_trainer_add_scene(IntPtr trainer, IntPtr crowd, [In, Out] cas_error error);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_trainer_step(IntPtr trainer, out int remaining, [In, Out] cas_error error);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_trainer_get_brain(IntPtr trainer, out IntPtr brain, [In, Out] cas_error error);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_trainer_evaluate(IntPtr trainer, IntPtr brain, out cas_trainer_score score,
        UIntPtr size);
}
