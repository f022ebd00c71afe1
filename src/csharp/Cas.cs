// Written by generate.py from the C headers. Do not edit it.
//
// All of libcas for C#, under the C names. This file and the shared library are enough: write `using static Cas;`.
//
// - An object, such as a world or a crowd, is an IntPtr, which the game destroys.
// - A cas_error or an array may be null wherever C allows it. In place of a null def or host, pass one from its _init
//   function, and in place of a null filter, one with the mask CAS_ALL_BITS.
// - A pointer in a struct is an IntPtr. Pin an array with GCHandle for the length of the call. For a callback, use
//   Marshal.GetFunctionPointerForDelegate, and keep the delegate alive for as long as libcas may call it.
using System;
using System.Runtime.InteropServices;

public static partial class Cas
{
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
    internal const string Library = "__Internal";
#else
    internal const string Library = "cas";
#endif
    internal const CallingConvention Cdecl = CallingConvention.Cdecl;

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

    /// <summary>The most areas in one world.</summary>
    public const int CAS_MAX_AREAS = 65536;

    /// <summary>Names an area. All zeros is null.</summary>
    public partial struct cas_area_id
    {
        /// <summary>Small, and used again after a removal.</summary>
        public uint index;
        /// <summary>Tells apart the areas that have had this index.</summary>
        public uint generation;
    }

    /// <summary>An area. All of it can change in play.</summary>
    public partial struct cas_area_def
    {
        /// <summary>Set by cas_area_def_init().</summary>
        public uint size;
        /// <summary>The area counts for an agent whose <c>area_mask</c> shares a bit with this. Default: 1.</summary>
        public uint layers;
        /// <summary>For the game. Default: 0.</summary>
        public ulong user_data;
        /// <summary>The volume. It has no default.</summary>
        public cas_shape shape;
        /// <summary>Paths count a length in it this many times; from 0.25 to 100. Default: 1.</summary>
        public float cost;
        /// <summary>The share of its <c>max_speed</c> that an agent keeps in it; from 0.01 to 1. Default: 1.</summary>
        public float speed_scale;
    }

    /// <summary>Fills in the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_area_def_init(out cas_area_def def, UIntPtr size);

    /// <summary>Adds an area. <c>id</c> may be null.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_area_add(IntPtr world, ref cas_area_def def, out cas_area_id id,
        [In, Out] cas_error error);

    /// <summary>Removes an area. Its id is refused from then on.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_area_remove(IntPtr world, cas_area_id id);

    /// <summary>Reads an area. Pass <c>sizeof *def</c>.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_area_get_def(IntPtr world, cas_area_id id, out cas_area_def def,
        UIntPtr size);

    /// <summary>Changes an area.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_area_set_def(IntPtr world, cas_area_id id, ref cas_area_def def,
        [In, Out] cas_error error);

    /// <summary>Lists every area, in order of index.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_list_areas(IntPtr world, [Out] cas_area_id[] ids, int capacity,
        out int count);

    /// <summary>Stays 1: later releases only add to the API.</summary>
    public const int CAS_VERSION_MAJOR = 1;

    /// <summary>Rises when something is added, or when trajectories change.</summary>
    public const int CAS_VERSION_MINOR = 1;

    /// <summary>Rises with any other release.</summary>
    public const int CAS_VERSION_PATCH = 0;

    /// <summary>The largest magnitude of a coordinate, length, speed or acceleration.</summary>
    public const float CAS_MAX_LENGTH = 1e9f;

    /// <summary>A mask with every bit set.</summary>
    public const uint CAS_ALL_BITS = 0xffffffffu;

    /// <summary>The outcome of a call.</summary>
    public enum cas_status
    {
        /// <summary>The call did its work.</summary>
        CAS_OK = 0,
        /// <summary>A pointer that is needed is null.</summary>
        CAS_ERROR_NULL = 1,
        /// <summary>A number is NaN or infinite.</summary>
        CAS_ERROR_NOT_FINITE = 2,
        /// <summary>A number, flag or choice is outside what its comment allows.</summary>
        CAS_ERROR_RANGE = 3,
        /// <summary>A direction or rotation has no length.</summary>
        CAS_ERROR_DIRECTION = 4,
        /// <summary>A shape is of no known kind, or has a negative size.</summary>
        CAS_ERROR_SHAPE = 5,
        /// <summary>An id is null, made up, or names something that was removed.</summary>
        CAS_ERROR_ID = 6,
        /// <summary>A struct's size is not one that this release knows.</summary>
        CAS_ERROR_STRUCT_SIZE = 7,
        /// <summary>The allocator returned null.</summary>
        CAS_ERROR_MEMORY = 8,
        /// <summary>A count is above its <c>CAS_MAX_</c> limit.</summary>
        CAS_ERROR_LIMIT = 9,
        /// <summary>The caller's buffer is too small.</summary>
        CAS_ERROR_BUFFER = 10,
        /// <summary>This processor or build lacks the instruction set.</summary>
        CAS_ERROR_UNSUPPORTED = 11,
        /// <summary>The data is not of the kind that the call reads.</summary>
        CAS_ERROR_FORMAT = 12,
        /// <summary>The data comes from a release that this one cannot read.</summary>
        CAS_ERROR_VERSION = 13,
        /// <summary>The data ends too early.</summary>
        CAS_ERROR_TRUNCATED = 14,
        /// <summary>The data was damaged after it was written.</summary>
        CAS_ERROR_CHECKSUM = 15,
        /// <summary>The data holds values that contradict each other.</summary>
        CAS_ERROR_CORRUPT = 16,
        /// <summary>The arguments do not fit each other or the object.</summary>
        CAS_ERROR_MISMATCH = 17,
        /// <summary>No brain has that name or checksum.</summary>
        CAS_ERROR_UNKNOWN_BRAIN = 18,
        /// <summary>Training drove the weights out of range.</summary>
        CAS_ERROR_DIVERGED = 19,
    }

    /// <summary>The details of a failure. Wherever a call takes one, it may be null.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public sealed class cas_error
    {
        /// <summary>The cas_status that the call returned.</summary>
        public int status;
        /// <summary>The row, element or byte at fault, from 0, or -1.</summary>
        public int index;
        /// <summary>The name of the field or argument at fault, or empty.</summary>
        [MarshalAs(UnmanagedType.ByValTStr, SizeConst = 40)] public string field;
        /// <summary>A sentence in English.</summary>
        [MarshalAs(UnmanagedType.ByValTStr, SizeConst = 208)] public string message;
    }

    /// <summary>A point or direction in the game's axes.</summary>
    public partial struct cas_vec3
    {
        /// <summary>First component.</summary>
        public float x;
        /// <summary>Second component.</summary>
        public float y;
        /// <summary>Third component.</summary>
        public float z;
    }

    // cas_axes
    /// <summary>Godot, OpenGL, Bullet.</summary>
    public const int CAS_AXES_Y_UP_RIGHT_HANDED = 0;
    /// <summary>Unity.</summary>
    public const int CAS_AXES_Y_UP_LEFT_HANDED = 1;
    /// <summary>Blender, Source, and 2D games with y up the screen.</summary>
    public const int CAS_AXES_Z_UP_RIGHT_HANDED = 2;
    /// <summary>Unreal, and 2D games with y down the screen.</summary>
    public const int CAS_AXES_Z_UP_LEFT_HANDED = 3;

    // cas_simd
    /// <summary>The fastest that the processor has.</summary>
    public const int CAS_SIMD_BEST = 0;
    /// <summary>Plain C, which runs everywhere.</summary>
    public const int CAS_SIMD_SCALAR = 1;
    /// <summary>x86-64, four lanes.</summary>
    public const int CAS_SIMD_SSE2 = 2;
    /// <summary>x86-64, eight lanes.</summary>
    public const int CAS_SIMD_AVX2 = 3;
    /// <summary>x86-64, sixteen lanes.</summary>
    public const int CAS_SIMD_AVX512 = 4;
    /// <summary>arm64, four lanes.</summary>
    public const int CAS_SIMD_NEON = 5;

    /// <summary>Returns <c>size</c> bytes, aligned as <c>malloc</c> aligns them, or null.</summary>
    [UnmanagedFunctionPointer(Cdecl)]
    public delegate IntPtr cas_allocate_fn(IntPtr context, UIntPtr size);

    /// <summary>Takes back a block. <c>memory</c> is never null, and <c>size</c> is what was asked for.</summary>
    [UnmanagedFunctionPointer(Cdecl)]
    public delegate void cas_release_fn(IntPtr context, IntPtr memory, UIntPtr size);

    /// <summary>One piece of libcas's work. Pieces are independent, and each is large enough to be worth a
    /// job.</summary>
    [UnmanagedFunctionPointer(Cdecl)]
    public delegate void cas_task_fn(IntPtr task_context, int index);

    /// <summary>Calls <c>task</c> once for each index below <c>count</c>, in any order on any threads, and returns
    /// when all are done.</summary>
    [UnmanagedFunctionPointer(Cdecl)]
    public delegate void cas_parallel_fn(IntPtr context, IntPtr task, IntPtr task_context, int count);

    /// <summary>The game's services. Wherever a call takes one, it is copied, and null means the
    /// defaults.</summary>
    public partial struct cas_host
    {
        /// <summary>Set by cas_host_init().</summary>
        public uint size;
        /// <summary>A cas_simd. Default: CAS_SIMD_BEST.</summary>
        public int simd;
        /// <summary>Default: null, for <c>malloc</c>. Only called on the thread that calls libcas.</summary>
        public IntPtr allocate;
        /// <summary>Set together with <c>allocate</c>.</summary>
        public IntPtr release;
        /// <summary>Passed to <c>allocate</c> and <c>release</c>.</summary>
        public IntPtr allocator_context;
        /// <summary>Default: null, for the calling thread alone.</summary>
        public IntPtr parallel;
        /// <summary>Passed to <c>parallel</c>.</summary>
        public IntPtr parallel_context;
    }

    /// <summary>Fills in the defaults. Pass <c>sizeof *host</c>; the same goes for every <c>_init</c>
    /// function.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_host_init(out cas_host host, UIntPtr size);

    /// <summary>The release that is running, as 10000 * major + 100 * minor + patch.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int cas_version();

    /// <summary>A static sentence for any cas_status. Never null.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern IntPtr cas_status_text(cas_status status);

    /// <summary>1 if this build and processor can run a cas_simd, otherwise 0.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int cas_simd_supported(int simd);

    /// <summary>The longest slide or push, in radii of the agent.</summary>
    public const int CAS_MAX_SLIDE_RADII = 1000;

    /// <summary>Which agents a query sees. A null filter sees all of them.</summary>
    public partial struct cas_agent_filter
    {
        /// <summary>Only agents in one of these groups.</summary>
        public uint groups;
        /// <summary>cas_cast_flags, for casts.</summary>
        public uint flags;
        /// <summary>Not this one. It may be null or stale.</summary>
        public cas_agent_id ignore;
    }

    /// <summary>The result of a cast in a crowd.</summary>
    public partial struct cas_agent_hit
    {
        /// <summary>Whether and where it hit.</summary>
        public cas_hit hit;
        /// <summary>Whom it hit, or null.</summary>
        public cas_agent_id agent;
        /// <summary>Of that agent.</summary>
        public ulong user_data;
    }

    /// <summary>Lists the agents that overlap or touch a shape, in order of index. For those within a radius, pass
    /// a sphere.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_find_overlaps(IntPtr crowd, ref cas_shape shape,
        ref cas_agent_filter filter, [Out] cas_agent_id[] ids, int capacity, out int count);

    /// <summary>Finds the agent that a ray or swept sphere hits first.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_cast(IntPtr crowd, ref cas_ray ray, ref cas_agent_filter filter,
        out cas_agent_hit hit);

    /// <summary>Moves an agent at once by a level offset, as far as it can go. It slides along walls and along the
    /// agents that it avoids, and follows the ground if that is its option. It never comes to touch anything, nor
    /// takes the room that another needs to stop. Unless it is null, <c>position</c> receives where its feet are
    /// then. One that is on a link does not move. It may call the world's <c>cast</c>. For a player who shares the
    /// crowd, add an agent with CAS_AGENT_PAUSED and slide it at every frame.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_slide(IntPtr crowd, cas_agent_id id, cas_vec3 offset,
        out cas_vec3 position);

    /// <summary>Knocks an agent back by a level offset over the next <c>seconds</c>, from 0 to 60: fast at first,
    /// and slowing to rest. It slides as in cas_agent_slide(), and does not steer meanwhile. A push adds to what is
    /// left of the last one. Afterwards it goes on to its goal, or back to its place unless it has
    /// CAS_AGENT_NO_RETURN. One that is on a link is not pushed, and one with CAS_AGENT_HOST_MOVES gives
    /// CAS_ERROR_MISMATCH.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_push(IntPtr crowd, cas_agent_id id, cas_vec3 offset, float seconds);

    /// <summary>The most layers of weights.</summary>
    public const int CAS_MAX_LAYERS = 64;

    /// <summary>The most inputs or outputs of one layer.</summary>
    public const int CAS_MAX_LAYER_WIDTH = 1024;

    /// <summary>The most weights and biases in all.</summary>
    public const int CAS_MAX_WEIGHTS = 4000000;

    /// <summary>The largest magnitude of a weight or bias.</summary>
    public const float CAS_MAX_WEIGHT = 1e6f;

    /// <summary>The most sensor directions.</summary>
    public const int CAS_MAX_SENSORS = 32;

    // cas_activation
    /// <summary>Nothing.</summary>
    public const int CAS_ACTIVATION_LINEAR = 0;
    /// <summary>max(x, 0).</summary>
    public const int CAS_ACTIVATION_RELU = 1;
    /// <summary>x / (1 + |x|).</summary>
    public const int CAS_ACTIVATION_SOFTSIGN = 2;
    /// <summary>The hyperbolic tangent.</summary>
    public const int CAS_ACTIVATION_TANH = 3;
    /// <summary>1 / (1 + exp(-x)).</summary>
    public const int CAS_ACTIVATION_SIGMOID = 4;

    // cas_inputs
    /// <summary>Whatever the game gives it. It has no sensors, and cannot pilot an agent.</summary>
    public const int CAS_INPUTS_CUSTOM = 0;
    /// <summary>A ray a sensor, from 0 (touching) to 1 (clear). It adds to a route follower.</summary>
    public const int CAS_INPUTS_RAYS = 1;
    /// <summary>Two readings a sensor, then CAS_PILOT_EXTRA_INPUTS more. It does all the steering.</summary>
    public const int CAS_INPUTS_PILOT = 2;

    /// <summary>The inputs of CAS_INPUTS_PILOT that tell of the aim and the vehicle. The manual lists
    /// them.</summary>
    public const int CAS_PILOT_EXTRA_INPUTS = 14;

    /// <summary>One layer, in the layout of PyTorch's <c>Linear</c>.</summary>
    public partial struct cas_layer
    {
        /// <summary><c>output_count</c> rows of <c>input_count</c>.</summary>
        public IntPtr weights;
        /// <summary>One for each output. Null means zeros.</summary>
        public IntPtr biases;
        /// <summary>Equal to the <c>output_count</c> of the layer before.</summary>
        public int input_count;
        /// <summary>From 1 to CAS_MAX_LAYER_WIDTH.</summary>
        public int output_count;
        /// <summary>A cas_activation.</summary>
        public int activation;
    }

    /// <summary>How to make a brain. One that can pilot has three outputs: turn left, turn right and
    /// brake.</summary>
    public partial struct cas_brain_def
    {
        /// <summary>Set by cas_brain_def_init().</summary>
        public uint size;
        /// <summary>A cas_inputs. Default: CAS_INPUTS_CUSTOM.</summary>
        public int inputs;
        /// <summary>From the inputs to the outputs.</summary>
        public IntPtr layers;
        /// <summary>From straight ahead, positive to the left, each from -pi to pi.</summary>
        public IntPtr sensor_angles;
        /// <summary>From 1 to CAS_MAX_LAYERS.</summary>
        public int layer_count;
        /// <summary>From 1 to CAS_MAX_SENSORS, or 0 for custom inputs.</summary>
        public int sensor_count;
        /// <summary>Times the range that suits the agent's vehicle, from 0.1 to 10. Default: 1.</summary>
        public float sensor_range;
        /// <summary>Scales the two turn outputs, from 0 to 100. Default: 1.</summary>
        public float turn_gain;
        /// <summary>Scales the brake output, from 0 to 100. Default: 1.</summary>
        public float brake_gain;
        /// <summary>None yet: must be 0.</summary>
        public uint flags;
    }

    /// <summary>A brain's decision. Each part runs from 0 to 1.</summary>
    public partial struct cas_steering
    {
        /// <summary>Turn left.</summary>
        public float left;
        /// <summary>Turn right.</summary>
        public float right;
        /// <summary>Slow down.</summary>
        public float brake;
    }

    /// <summary>Fills in the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_brain_def_init(out cas_brain_def def, UIntPtr size);

    /// <summary>Makes a brain from plain arrays, which are copied.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_brain_create(ref cas_host host, ref cas_brain_def def, out IntPtr brain,
        [In, Out] cas_error error);

    /// <summary>Makes a brain from the bytes of a brain file.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_brain_load(ref cas_host host, byte[] data, UIntPtr size, out IntPtr brain,
        [In, Out] cas_error error);

    /// <summary>Makes one of the brains that come with libcas: "default", "classic", "tank" or "scout".</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_brain_load_builtin(ref cas_host host, string name, out IntPtr brain,
        [In, Out] cas_error error);

    /// <summary>Frees a brain that no agent uses any more. Null is allowed.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void cas_brain_destroy(IntPtr brain);

    /// <summary>Writes a brain file, which every later release can load. <c>size</c> receives its length: pass a
    /// null <c>buffer</c> to ask for only that. A buffer that is too small gives CAS_ERROR_BUFFER.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_brain_save(IntPtr brain, [Out] byte[] buffer, UIntPtr capacity,
        out UIntPtr size);

    /// <summary>Describes a brain. The pointers in <c>def</c> last as long as the brain. To adjust the gains or the
    /// range, change them here and pass the def to cas_brain_create(). Pass <c>sizeof *def</c>.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_brain_get_def(IntPtr brain, out cas_brain_def def, UIntPtr size);

    /// <summary>The checksum of the brain's file, by which snapshots name it.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_brain_get_checksum(IntPtr brain, out uint checksum);

    /// <summary>Runs the network on <c>sample_count</c> rows of <c>input_count</c> inputs, and writes as many rows
    /// of <c>output_count</c> outputs. The two counts must be the brain's. Finite inputs give finite outputs, which
    /// are identical alone and in a batch.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_brain_run(IntPtr brain, float[] inputs, int input_count,
        [Out] float[] outputs, int output_count, int sample_count);

    /// <summary>Turns a game's own sensor readings into a decision: the three outputs, times the gains, kept from 0
    /// to 1. On any failure the decision is to brake fully.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_brain_steer(IntPtr brain, float[] readings, int count,
        out cas_steering steering);

    /// <summary>The most characters in one track or crowd.</summary>
    public const int CAS_MAX_CHARACTERS = 1000000;

    // cas_activity
    /// <summary>It has nowhere to go, or is paused.</summary>
    public const int CAS_ACTIVITY_IDLE = 0;
    /// <summary>Its way is clear.</summary>
    public const int CAS_ACTIVITY_CRUISING = 1;
    /// <summary>It steers round something, or changes lane.</summary>
    public const int CAS_ACTIVITY_DODGING = 2;
    /// <summary>It slows down, waits or backs off for someone.</summary>
    public const int CAS_ACTIVITY_YIELDING = 3;
    /// <summary>It follows a way round that it has found.</summary>
    public const int CAS_ACTIVITY_DETOUR = 4;
    /// <summary>It knows of no way on, and goes on by itself when one opens.</summary>
    public const int CAS_ACTIVITY_BLOCKED = 5;
    /// <summary>It has reached its goal or crossed the finish line.</summary>
    public const int CAS_ACTIVITY_ARRIVED = 6;
    /// <summary>It is inside something, and is getting out.</summary>
    public const int CAS_ACTIVITY_OVERLAPPING = 7;

    // cas_cause
    /// <summary>Nothing is in its way.</summary>
    public const int CAS_CAUSE_NONE = 0;
    /// <summary>A collider at rest, or a ledge.</summary>
    public const int CAS_CAUSE_OBSTACLE = 1;
    /// <summary>A body that moves and does not yield.</summary>
    public const int CAS_CAUSE_MOVER = 2;
    /// <summary>Another character.</summary>
    public const int CAS_CAUSE_CHARACTER = 3;
    /// <summary>The game told it to.</summary>
    public const int CAS_CAUSE_ORDER = 4;

    /// <summary>Where a character is.</summary>
    public partial struct cas_pose
    {
        /// <summary>The centre of its feet.</summary>
        public cas_vec3 position;
        /// <summary>The way it faces, of any length. Zero leaves that as it is.</summary>
        public cas_vec3 forward;
    }

    // cas_stroke_kind
    /// <summary>A sensor that sees nothing.</summary>
    public const int CAS_STROKE_SENSOR = 0;
    /// <summary>A sensor, as far as what it sees.</summary>
    public const int CAS_STROKE_SENSOR_HIT = 1;
    /// <summary>What the character would sweep if it braked now.</summary>
    public const int CAS_STROKE_STOPPING_SPACE = 2;
    /// <summary>Room that a runner has reserved for a lane change.</summary>
    public const int CAS_STROKE_CLAIM = 3;
    /// <summary>From the character to the point that it steers for.</summary>
    public const int CAS_STROKE_AIM = 4;
    /// <summary>A leg of a path or of a lane plan.</summary>
    public const int CAS_STROKE_PATH = 5;
    /// <summary>A side of a navigator's tile.</summary>
    public const int CAS_STROKE_TILE = 6;
    /// <summary>A short walk that a tile knows to be free. Together they show the walkable ground.</summary>
    public const int CAS_STROKE_LATTICE = 7;
    /// <summary>A place where paths cross from tile to tile, with the body's radius.</summary>
    public const int CAS_STROKE_PORTAL = 8;
    /// <summary>Joins two portals between which their tile has a way, which need not be straight.</summary>
    public const int CAS_STROKE_GRAPH = 9;
    /// <summary>An off-mesh link, in a path or in the graph.</summary>
    public const int CAS_STROKE_LINK = 10;

    /// <summary>A piece of a debug drawing: a line on the ground, thickened by a radius.</summary>
    public partial struct cas_stroke
    {
        /// <summary>A cas_stroke_kind. Skip kinds that you do not know.</summary>
        public int kind;
        /// <summary>One end.</summary>
        public cas_vec3 start;
        /// <summary>The other end.</summary>
        public cas_vec3 end;
        /// <summary>Zero for a thin line.</summary>
        public float radius;
    }

    /// <summary>A rotation, as a quaternion of any length but zero.</summary>
    public partial struct cas_quat
    {
        /// <summary>The axis's x times the sine of half the angle.</summary>
        public float x;
        /// <summary>The same for y.</summary>
        public float y;
        /// <summary>The same for z.</summary>
        public float z;
        /// <summary>The cosine of half the angle.</summary>
        public float w;
    }

    // cas_shape_kind
    /// <summary>A box along the axes.</summary>
    public const int CAS_SHAPE_AABB = 1;
    /// <summary>A ball.</summary>
    public const int CAS_SHAPE_SPHERE = 2;
    /// <summary>A rotated box.</summary>
    public const int CAS_SHAPE_BOX = 3;
    /// <summary>Everything within a radius of a segment.</summary>
    public const int CAS_SHAPE_CAPSULE = 4;

    /// <summary>A shape, as the four functions below make it. It is checked where it is used.</summary>
    public partial struct cas_shape
    {
        /// <summary>A cas_shape_kind.</summary>
        public int kind;
        /// <summary>AABB: the low corner. Sphere and box: the centre. Capsule: one end.</summary>
        public cas_vec3 a;
        /// <summary>AABB: the high corner. Box: the half extents. Capsule: the other end.</summary>
        public cas_vec3 b;
        /// <summary>Box only.</summary>
        public cas_quat rotation;
        /// <summary>Sphere and capsule only.</summary>
        public float radius;
    }

    /// <summary>A ray, or a sphere that is swept along one.</summary>
    public partial struct cas_ray
    {
        /// <summary>Where it starts.</summary>
        public cas_vec3 origin;
        /// <summary>Of any length but zero.</summary>
        public cas_vec3 direction;
        /// <summary>How far it goes: zero or more, and infinity is allowed.</summary>
        public float max_distance;
        /// <summary>Zero for a ray.</summary>
        public float radius;
    }

    // cas_cast_flags
    /// <summary>Ignore a shape that the cast starts inside.</summary>
    public const uint CAS_CAST_SKIP_INSIDE = 1;

    // cas_hit_kind
    /// <summary>Nothing.</summary>
    public const int CAS_HIT_NONE = 0;
    /// <summary>It met a surface from outside. A cast that starts in touch meets one only by going in.</summary>
    public const int CAS_HIT_SURFACE = 1;
    /// <summary>It started inside. The distance is zero, and the normal is the shortest way out.</summary>
    public const int CAS_HIT_INSIDE = 2;

    /// <summary>The result of a cast. After a miss, the distance is the ray's <c>max_distance</c> and the rest is
    /// zero.</summary>
    public partial struct cas_hit
    {
        /// <summary>A cas_hit_kind.</summary>
        public int kind;
        /// <summary>How far the ray, or the sphere's centre, went.</summary>
        public float distance;
        /// <summary>Where it touched the shape.</summary>
        public cas_vec3 point;
        /// <summary>Of unit length, pointing out of the shape.</summary>
        public cas_vec3 normal;
    }

    /// <summary>A box along the axes, between two corners.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_shape cas_shape_aabb(cas_vec3 low, cas_vec3 high);

    /// <summary>A ball.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_shape cas_shape_sphere(cas_vec3 center, float radius);

    /// <summary>A box that is rotated about its centre.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_shape cas_shape_box(cas_vec3 center, cas_vec3 half_extents, cas_quat rotation);

    /// <summary>Everything within <c>radius</c> of the segment between two points.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_shape cas_shape_capsule(cas_vec3 start, cas_vec3 end, float radius);

    /// <summary>Casts a ray or sphere at one shape. <c>flags</c> holds cas_cast_flags.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_shape_cast(ref cas_shape shape, ref cas_ray ray, uint flags,
        out cas_hit hit);

    /// <summary>Sets <c>overlap</c> to 1 if two shapes overlap or touch, otherwise to 0.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_shape_overlap(ref cas_shape first, ref cas_shape second, out int overlap);

    /// <summary>The most agents that one call sends.</summary>
    public const int CAS_MAX_GROUP_SIZE = 10000;

    // cas_formation
    /// <summary>Packed round the place. It flows along a street, and fills a room.</summary>
    public const int CAS_FORMATION_BLOB = 0;
    /// <summary>Abreast, with the middle of the first rank on the place.</summary>
    public const int CAS_FORMATION_LINE = 1;
    /// <summary>A filled triangle, with its tip on the place.</summary>
    public const int CAS_FORMATION_WEDGE = 2;
    /// <summary>The game's own slots.</summary>
    public const int CAS_FORMATION_CUSTOM = 3;

    // cas_group_flags
    /// <summary>Nobody goes faster than the slowest can, until it is given another goal.</summary>
    public const uint CAS_GROUP_COMMON_PACE = 1;

    /// <summary>How to send a group.</summary>
    public partial struct cas_group_def
    {
        /// <summary>Set by cas_group_def_init().</summary>
        public uint size;
        /// <summary>cas_group_flags. Default: none.</summary>
        public uint flags;
        /// <summary>For CAS_FORMATION_CUSTOM: an offset from the place for each agent, in any order.</summary>
        public IntPtr slots;
        /// <summary>A cas_formation. Default: a blob.</summary>
        public int formation;
        /// <summary>The most that stand abreast in a line. Default: 0, for one rank.</summary>
        public int columns;
        /// <summary>Between neighbours, in radii of the widest agent; from 0.25 to 100. Default: 1.</summary>
        public float gap;
        /// <summary>The way a line or wedge faces. Default: zero, for the way from the group to the place.</summary>
        public cas_vec3 forward;
    }

    /// <summary>Fills in the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_group_def_init(out cas_group_def def, UIntPtr size);

    /// <summary>Gives each of <c>count</c> different agents a goal of kind CAS_GOAL_ARRIVE, at a slot of a
    /// formation round <c>destination</c>. Slots are shared out so that the ways to them do not cross. One that is
    /// inside or behind a wall, or off the ground, moves to the nearest room. A null <c>def</c> means the defaults.
    /// Unless it is null, <c>slots</c> receives where each agent is bound. It may allocate, and may call the
    /// world's <c>cast</c>.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_send_group(IntPtr crowd, cas_agent_id[] ids, int count,
        cas_vec3 destination, ref cas_group_def def, [Out] cas_vec3[] slots, [In, Out] cas_error error);

    /// <summary>The most lanes on a track.</summary>
    public const int CAS_MAX_LANES = 16;

    /// <summary>The most points in a centre line.</summary>
    public const int CAS_MAX_TRACK_POINTS = 1000000;

    /// <summary>The most zones on a track.</summary>
    public const int CAS_MAX_ZONES = 1000000;

    /// <summary>No preferred lane.</summary>
    public const int CAS_ANY_LANE = -1;

    /// <summary>Names a runner. All zeros is null.</summary>
    public partial struct cas_runner_id
    {
        /// <summary>Small, and used again after a removal.</summary>
        public uint index;
        /// <summary>Tells apart the runners that have had this index.</summary>
        public uint generation;
    }

    /// <summary>Names a zone. All zeros is null.</summary>
    public partial struct cas_zone_id
    {
        /// <summary>Small, and used again after a removal.</summary>
        public uint index;
        /// <summary>Tells apart the zones that have had this index.</summary>
        public uint generation;
    }

    // cas_track_flags
    /// <summary>The last point joins the first, and runners do laps.</summary>
    public const uint CAS_TRACK_CLOSED = 1;

    /// <summary>How to make a track.</summary>
    public partial struct cas_track_def
    {
        /// <summary>Set by cas_track_def_init().</summary>
        public uint size;
        /// <summary>cas_track_flags. Default: none.</summary>
        public uint flags;
        /// <summary>For the choices of runners with less than full skill. Default: 0.</summary>
        public ulong seed;
        /// <summary>The distance of the finish line. Default: infinity, for an endless race.</summary>
        public double finish;
        /// <summary>A centre line, which may curve and climb and goes straight on past its ends.</summary>
        public IntPtr points;
        /// <summary>At least 2, or 3 if closed. Default: 0, for a straight track.</summary>
        public int point_count;
        /// <summary>Where a straight track starts. Default: zero.</summary>
        public cas_vec3 origin;
        /// <summary>The way a straight track runs. Default: +z, which suits Y up only.</summary>
        public cas_vec3 direction;
        /// <summary>From 1 to CAS_MAX_LANES. Default: 3.</summary>
        public int lane_count;
        /// <summary>Between lane centres. Default: 3.</summary>
        public float lane_width;
        /// <summary>No plan starts after this many requests to <c>cast</c> in a step. Default: 4096.</summary>
        public int cast_budget;
        /// <summary>Corners of the centre line are eased over this length each side. Default: 0, for none.</summary>
        public float smoothing;
        /// <summary>Must be 0.</summary>
        public uint reserved;
    }

    // cas_runner_flags
    /// <summary>It brakes and stays where it is. Others go round it.</summary>
    public const uint CAS_RUNNER_PAUSED = 1;
    /// <summary>The game moves it, and reports back with cas_track_set_poses().</summary>
    public const uint CAS_RUNNER_HOST_MOVES = 2;
    /// <summary>The lower its skill, the more often it overlooks an obstacle and hits it.</summary>
    public const uint CAS_RUNNER_MISTAKES = 4;
    /// <summary>It follows cas_lane_classic_rule(), with instant jumps and no braking.</summary>
    public const uint CAS_RUNNER_CLASSIC = 8;
    /// <summary>It changes lane, jumps and slides only on order, as a player's character does.</summary>
    public const uint CAS_RUNNER_KEEP_LANE = 16;
    /// <summary>Its <c>forward</c> follows its velocity through a lane change.</summary>
    public const uint CAS_RUNNER_FACE_VELOCITY = 32;
    /// <summary>It moves sideways only while it rolls forwards, as a car does.</summary>
    public const uint CAS_RUNNER_WHEELED = 64;

    // cas_move_kind
    /// <summary>It runs.</summary>
    public const int CAS_MOVE_NONE = 0;
    /// <summary>It jumps over something.</summary>
    public const int CAS_MOVE_JUMP = 1;
    /// <summary>It slides under something.</summary>
    public const int CAS_MOVE_SLIDE = 2;

    /// <summary>A jump or a slide.</summary>
    public partial struct cas_move_def
    {
        /// <summary>How high a jump lifts its feet, or how far a slide lowers its head. Default: 0, for none.</summary>
        public float reach;
        /// <summary>In seconds; above 0. Default: 0.7.</summary>
        public float duration;
        /// <summary>Seconds that it would give up to be spared the move; 0 or more. Default: 0.1.</summary>
        public float cost;
    }

    /// <summary>A runner's options. All can change in play.</summary>
    public partial struct cas_runner_def
    {
        /// <summary>Set by cas_runner_def_init().</summary>
        public uint size;
        /// <summary>cas_runner_flags. Default: none.</summary>
        public uint flags;
        /// <summary>Comes back with states and events. Default: 0.</summary>
        public ulong user_data;
        /// <summary>Above 0, and at most half a lane's width. Default: 0.5.</summary>
        public float radius;
        /// <summary>Above <c>step_height</c>. Default: 2.</summary>
        public float height;
        /// <summary>It runs over anything lower. Default: 0.3.</summary>
        public float step_height;
        /// <summary>The speed that it wants to run at; 0 or more. Default: 10.</summary>
        public float max_speed;
        /// <summary>Above 0. Default: 6.</summary>
        public float max_accel;
        /// <summary>Above 0. Default: 14.</summary>
        public float max_brake;
        /// <summary>While it changes lane; above 0. Default: 9.</summary>
        public float max_side_speed;
        /// <summary>Room to keep besides the radius, for a game that moves it inexactly. Default: 0.</summary>
        public float margin;
        /// <summary>From 0 (late, short-sighted, poor choices) to 1. Default: 1.</summary>
        public float skill;
        /// <summary>The length of the classic rule's rays; above 0. Default: 5.</summary>
        public float classic_range;
        /// <summary>Where it runs when that costs nothing. Default: CAS_ANY_LANE.</summary>
        public int preferred_lane;
        /// <summary>The layers that it avoids. Default: all.</summary>
        public uint collider_mask;
        /// <summary>Default: it cannot jump.</summary>
        public cas_move_def jump;
        /// <summary>Default: it cannot slide.</summary>
        public cas_move_def slide;
        /// <summary>From nose to tail, with its position in the middle. Default: 0, for a round body.</summary>
        public float length;
        /// <summary>In a lane change. Default: 0, for no limit.</summary>
        public float max_side_accel;
        /// <summary>The sideways acceleration that it can take in a bend. Default: 0, for no limit.</summary>
        public float grip;
        /// <summary>Seconds that it keeps behind what it follows, besides what is safe. Default: 0.</summary>
        public float time_gap;
        /// <summary>How hard it brakes when it has the room. Default: 0, for <c>max_brake</c>.</summary>
        public float comfort_brake;
        /// <summary>The hardest that moving colliders ever brake. Default: 0, if they may stop dead.</summary>
        public float mover_brake;
        /// <summary>From 0 to 1: how much speed it gives up to reach <c>preferred_lane</c>. Default: 0.</summary>
        public float lane_preference;
        /// <summary>The layers of the zones that count for it. Default: all.</summary>
        public uint zone_mask;
    }

    /// <summary>A runner after a step. For one that the game moves, <c>velocity</c>, <c>forward</c> and
    /// <c>brake</c> are the command.</summary>
    public partial struct cas_runner_state
    {
        /// <summary>Which runner.</summary>
        public cas_runner_id id;
        /// <summary>From its options.</summary>
        public ulong user_data;
        /// <summary>Along the centre line.</summary>
        public double distance;
        /// <summary>The centre of its feet.</summary>
        public cas_vec3 position;
        /// <summary>Along the track, or with CAS_RUNNER_FACE_VELOCITY its heading. Of unit length.</summary>
        public cas_vec3 forward;
        /// <summary>Sideways motion included.</summary>
        public cas_vec3 velocity;
        /// <summary>Along its lane.</summary>
        public float speed;
        /// <summary>The share of <c>max_brake</c> in use, from 0 to 1.</summary>
        public float brake;
        /// <summary>Its lane, with a fraction while it is between two.</summary>
        public float lane_position;
        /// <summary>The lane that it is in or is changing to.</summary>
        public int lane;
        /// <summary>Laps completed.</summary>
        public int lap;
        /// <summary>A cas_activity.</summary>
        public int activity;
        /// <summary>A cas_cause.</summary>
        public int cause;
        /// <summary>The cas_move_kind that it is making.</summary>
        public int move;
        /// <summary>Through that move, from 0 to 1.</summary>
        public float move_progress;
        /// <summary>Of its feet above the track. <c>position</c> includes it.</summary>
        public float jump_height;
        /// <summary>From its feet to its head, which is less in a slide.</summary>
        public float body_height;
    }

    // cas_runner_event_kind
    /// <summary>Its activity changed, for instance to blocked.</summary>
    public const int CAS_RUNNER_EVENT_ACTIVITY = 0;
    /// <summary>It set off for another lane.</summary>
    public const int CAS_RUNNER_EVENT_CHANGE_BEGUN = 1;
    /// <summary>It reached that lane.</summary>
    public const int CAS_RUNNER_EVENT_CHANGE_ENDED = 2;
    /// <summary>It came into contact with something.</summary>
    public const int CAS_RUNNER_EVENT_HIT = 3;
    /// <summary>It completed a lap.</summary>
    public const int CAS_RUNNER_EVENT_LAP = 4;
    /// <summary>It crossed the finish line. It runs on until the game stops it.</summary>
    public const int CAS_RUNNER_EVENT_FINISH = 5;
    /// <summary>It begins a jump or slide. Start the animation now.</summary>
    public const int CAS_RUNNER_EVENT_MOVE_BEGUN = 6;
    /// <summary>It has landed or stood up.</summary>
    public const int CAS_RUNNER_EVENT_MOVE_ENDED = 7;
    /// <summary>It took a pickup, which is now switched off.</summary>
    public const int CAS_RUNNER_EVENT_PICKUP = 8;

    /// <summary>Something that happened in the last step.</summary>
    public partial struct cas_runner_event
    {
        /// <summary>To whom.</summary>
        public cas_runner_id runner;
        /// <summary>From its options.</summary>
        public ulong user_data;
        /// <summary>A cas_runner_event_kind. Skip kinds that you do not know.</summary>
        public int kind;
        /// <summary>Its cas_activity now.</summary>
        public int activity;
        /// <summary>The cas_cause of the activity, or of the hit.</summary>
        public int cause;
        /// <summary>The lane that it is in or is changing to.</summary>
        public int lane;
        /// <summary>What it hit, if that was a collider.</summary>
        public cas_collider_id collider;
        /// <summary>The pickup that it took, or null.</summary>
        public cas_zone_id zone;
        /// <summary>The cas_move_kind that began or ended.</summary>
        public int move;
        /// <summary>Always 0.</summary>
        public uint reserved;
    }

    // cas_order
    /// <summary>Go one lane left of the one that it is in or is changing to.</summary>
    public const int CAS_ORDER_LEFT = 0;
    /// <summary>The same to the right.</summary>
    public const int CAS_ORDER_RIGHT = 1;
    /// <summary>Jump.</summary>
    public const int CAS_ORDER_JUMP = 2;
    /// <summary>Slide.</summary>
    public const int CAS_ORDER_SLIDE = 3;

    // cas_refusal
    /// <summary>It was not: the runner has begun.</summary>
    public const int CAS_REFUSAL_NONE = 0;
    /// <summary>There is no lane on that side.</summary>
    public const int CAS_REFUSAL_NO_LANE = 1;
    /// <summary>It has no such move, is paused, or is wheeled and cannot roll.</summary>
    public const int CAS_REFUSAL_UNABLE = 2;
    /// <summary>It must first finish a change or a move.</summary>
    public const int CAS_REFUSAL_BUSY = 3;
    /// <summary>It would hit a collider.</summary>
    public const int CAS_REFUSAL_OBSTACLE = 4;
    /// <summary>It would hit another runner, or leave one no room to stop.</summary>
    public const int CAS_REFUSAL_CHARACTER = 5;

    // cas_zone_kind
    /// <summary>The first to reach it takes it. It is worth <c>value</c> seconds; below 0, shunned.</summary>
    public const int CAS_ZONE_PICKUP = 0;
    /// <summary>A boost or mud: <c>max_speed</c> is multiplied by <c>value</c>, from 0.01 to 10.</summary>
    public const int CAS_ZONE_SPEED_SCALE = 1;
    /// <summary>Runners slow to <c>value</c>, which is above 0, before they enter.</summary>
    public const int CAS_ZONE_SPEED_LIMIT = 2;
    /// <summary>Runners who can still stop wait before its start. It has no <c>value</c>.</summary>
    public const int CAS_ZONE_STOP_LINE = 3;

    // cas_zone_flags
    /// <summary>It does nothing, as a green light or a coin that has been taken.</summary>
    public const uint CAS_ZONE_OFF = 1;

    /// <summary>A stretch of some lanes that runners want, shun or obey. On a closed track it is there in every
    /// lap.</summary>
    public partial struct cas_zone_def
    {
        /// <summary>Set by cas_zone_def_init().</summary>
        public uint size;
        /// <summary>cas_zone_flags. Default: none.</summary>
        public uint flags;
        /// <summary>For the game. Default: 0.</summary>
        public ulong user_data;
        /// <summary>The distance at which it begins. Default: 0.</summary>
        public double start;
        /// <summary>0 or more. Default: 0.</summary>
        public float length;
        /// <summary>A cas_zone_kind. Default: CAS_ZONE_PICKUP.</summary>
        public int kind;
        /// <summary>As its kind says. Default: 1.</summary>
        public float value;
        /// <summary>Bit i stands for lane i. Default: all.</summary>
        public uint lanes;
        /// <summary>It counts for a runner whose <c>zone_mask</c> shares a bit with this. Default: 1.</summary>
        public uint layers;
        /// <summary>Must be 0.</summary>
        public uint reserved;
    }

    /// <summary>A runner's place in the race.</summary>
    public partial struct cas_standing
    {
        /// <summary>The distance to the runner one place ahead, or 0 for the leader.</summary>
        public double gap;
        /// <summary>That runner, or null.</summary>
        public cas_runner_id ahead;
        /// <summary>From 1. Those who have finished keep the order in which they did.</summary>
        public int rank;
        /// <summary>Always 0.</summary>
        public uint reserved;
    }

    /// <summary>A stretch of track, and how it is to be run.</summary>
    public partial struct cas_stretch
    {
        /// <summary>The distance at which the body enters.</summary>
        public double start;
        /// <summary>The distance that it must reach.</summary>
        public double end;
        /// <summary>Which it keeps all the way; above 0.</summary>
        public float speed;
        /// <summary>In which it enters, or CAS_ANY_LANE.</summary>
        public int lane;
    }

    /// <summary>One action of a way through a stretch.</summary>
    public partial struct cas_passage_step
    {
        /// <summary>Where it begins.</summary>
        public double distance;
        /// <summary>A cas_order.</summary>
        public int order;
        /// <summary>The lane that the body is in afterwards.</summary>
        public int lane;
    }

    /// <summary>Whether a stretch can be passed.</summary>
    public partial struct cas_passage
    {
        /// <summary>The stretch's end if it can be passed, and otherwise the farthest that any way gets.</summary>
        public double reached;
        /// <summary>1 or 0.</summary>
        public int passable;
        /// <summary>In which that way enters.</summary>
        public int lane;
        /// <summary>Of that way, however many were written.</summary>
        public int step_count;
        /// <summary>Always 0.</summary>
        public uint reserved;
    }

    /// <summary>Fills in the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_def_init(out cas_track_def def, UIntPtr size);

    /// <summary>Makes a track in a world, which must outlive it. A null <c>def</c> means the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_create(IntPtr world, ref cas_track_def def, out IntPtr track,
        [In, Out] cas_error error);

    /// <summary>Frees a track. Null is allowed.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void cas_track_destroy(IntPtr track);

    /// <summary>Advances every runner by <c>seconds</c>, which is 0 or more. The world must not change meanwhile.
    /// Never allocates.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_step(IntPtr track, float seconds);

    /// <summary>The length of the centre line, which is one lap of a closed track, or infinity for a straight
    /// track.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_get_length(IntPtr track, out double length);

    /// <summary>The place in the world of a lane, which may have a fraction, at a distance. Use it to lay out
    /// obstacles.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_get_pose(IntPtr track, float lane, double distance,
        out cas_pose pose);

    /// <summary>The reverse of cas_track_get_pose(): the lane, with a fraction, and the distance within a lap, of a
    /// point.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_locate(IntPtr track, cas_vec3 point, out float lane,
        out double distance);

    /// <summary>For a level generator: finds whether a body can pass a stretch without touching a collider or
    /// slowing down, and writes up to <c>capacity</c> steps of a way. It judges the level as it is now, and not the
    /// planner or other runners. A null <c>def</c> means the defaults. It may allocate.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_find_passage(IntPtr track, ref cas_runner_def def,
        ref cas_stretch stretch, out cas_passage passage, [Out] cas_passage_step[] steps, int capacity);

    /// <summary>Lists every runner, in order of index.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_list_runners(IntPtr track, [Out] cas_runner_id[] ids, int capacity,
        out int count);

    /// <summary>Reads the states of <c>count</c> runners. Pass <c>sizeof *states</c>.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_get_states(IntPtr track, cas_runner_id[] ids, int count,
        [Out] cas_runner_state[] states, UIntPtr state_size);

    /// <summary>Reports where the game has really moved <c>count</c> runners. Their <c>forward</c> is not used, nor
    /// is their height.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_set_poses(IntPtr track, cas_runner_id[] ids, cas_pose[] poses,
        int count);

    /// <summary>Lists the events of the last step, in order of runner. Pass <c>sizeof *events</c>.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_get_events(IntPtr track, [Out] cas_runner_event[] events,
        UIntPtr event_size, int capacity, out int count);

    /// <summary>Adds <c>offset</c> to every position, as cas_world_shift() does. Distances stay as they
    /// are.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_shift(IntPtr track, cas_vec3 offset);

    /// <summary>Writes a snapshot, as cas_world_save() does. It holds neither the world nor the centre
    /// line.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_save(IntPtr track, [Out] byte[] buffer, UIntPtr capacity,
        out UIntPtr size);

    /// <summary>Returns to a snapshot of a track that was made with the same options. Restore its world
    /// too.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_restore(IntPtr track, byte[] data, UIntPtr size,
        [In, Out] cas_error error);

    /// <summary>Fills in the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_def_init(out cas_runner_def def, UIntPtr size);

    /// <summary>Adds a runner at rest. The distance may be negative. A null <c>def</c> means the
    /// defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_add(IntPtr track, ref cas_runner_def def, int lane, double distance,
        out cas_runner_id id, [In, Out] cas_error error);

    /// <summary>Removes a runner. Its id is refused from then on.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_remove(IntPtr track, cas_runner_id id);

    /// <summary>Reads a runner's options. Pass <c>sizeof *def</c>.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_get_def(IntPtr track, cas_runner_id id, out cas_runner_def def,
        UIntPtr size);

    /// <summary>Changes a runner's options. <c>def</c> must not be null.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_set_def(IntPtr track, cas_runner_id id, ref cas_runner_def def,
        [In, Out] cas_error error);

    /// <summary>Reads a runner's state. Pass <c>sizeof *state</c>.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_get_state(IntPtr track, cas_runner_id id, out cas_runner_state state,
        UIntPtr size);

    /// <summary>Puts a runner somewhere else at once, moving along its lane at <c>speed</c>.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_teleport(IntPtr track, cas_runner_id id, int lane, double distance,
        float speed);

    /// <summary>Orders a change to a lane next to the runner's own; any other gives CAS_ERROR_MISMATCH.
    /// <c>accepted</c> receives 1 if it has begun, or 0 if not. cas_runner_order() also says why.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_change_lane(IntPtr track, cas_runner_id id, int lane,
        out int accepted);

    /// <summary>Gives a cas_order. <c>refusal</c> receives a cas_refusal. A change can be turned back at once, if
    /// that is safe.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_order(IntPtr track, cas_runner_id id, int order, out int refusal);

    /// <summary>Changes a runner's speed at once, as a hit or a boost does. A change or move that is under way goes
    /// on.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_set_speed(IntPtr track, cas_runner_id id, float speed);

    /// <summary>Reads a runner's place in the race.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_get_standing(IntPtr track, cas_runner_id id,
        out cas_standing standing);

    /// <summary>Lists the strokes that show a runner's plan, claim and stopping space, or its rays.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_runner_draw(IntPtr track, cas_runner_id id, [Out] cas_stroke[] strokes,
        int capacity, out int count);

    /// <summary>Fills in the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_zone_def_init(out cas_zone_def def, UIntPtr size);

    /// <summary>Adds a zone. <c>id</c> may be null.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_zone_add(IntPtr track, ref cas_zone_def def, out cas_zone_id id,
        [In, Out] cas_error error);

    /// <summary>Removes a zone. Its id is refused from then on.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_zone_remove(IntPtr track, cas_zone_id id);

    /// <summary>Reads a zone. Pass <c>sizeof *def</c>.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_zone_get_def(IntPtr track, cas_zone_id id, out cas_zone_def def,
        UIntPtr size);

    /// <summary>Changes a zone, for instance to switch a stop line or to put a pickup back.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_zone_set_def(IntPtr track, cas_zone_id id, ref cas_zone_def def,
        [In, Out] cas_error error);

    /// <summary>Lists every zone, in order of index.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_track_list_zones(IntPtr track, [Out] cas_zone_id[] ids, int capacity,
        out int count);

    // cas_classic_rays
    /// <summary>Forwards in the lane to the left.</summary>
    public const uint CAS_RAY_LEFT = 1;
    /// <summary>Forwards in the runner's own lane.</summary>
    public const uint CAS_RAY_CENTER = 2;
    /// <summary>Forwards in the lane to the right.</summary>
    public const uint CAS_RAY_RIGHT = 4;

    /// <summary>The classic rule, for a game that casts its own rays. <c>hits</c> holds the cas_classic_rays that
    /// hit something. When the centre ray hits, <c>next_lane</c> is the next lane inwards from an outer lane,
    /// whether or not that is free, and from any other a free neighbour, the right one for choice. Otherwise it is
    /// <c>lane</c>.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_lane_classic_rule(int lane, int lane_count, uint hits, out int next_lane);

    /// <summary>The most links in one world.</summary>
    public const int CAS_MAX_LINKS = 65536;

    /// <summary>Names a link. All zeros is null.</summary>
    public partial struct cas_link_id
    {
        /// <summary>Small, and used again after a removal.</summary>
        public uint index;
        /// <summary>Tells apart the links that have had this index.</summary>
        public uint generation;
    }

    // cas_link_kind
    /// <summary>A straight line.</summary>
    public const int CAS_LINK_DOOR = 0;
    /// <summary>An arc.</summary>
    public const int CAS_LINK_JUMP = 1;
    /// <summary>Out from the upper end, falling ever more steeply.</summary>
    public const int CAS_LINK_DROP = 2;
    /// <summary>Upright above the lower end, and level at the height of the upper one.</summary>
    public const int CAS_LINK_LADDER = 3;
    /// <summary>Level to half way, upright there, and level again.</summary>
    public const int CAS_LINK_LIFT = 4;

    // cas_link_flags
    /// <summary>It leads only from <c>start</c> to <c>end</c>.</summary>
    public const uint CAS_LINK_ONE_WAY = 1;
    /// <summary>No path uses it. An agent who is on it still gets across.</summary>
    public const uint CAS_LINK_OFF = 2;
    /// <summary>The game takes agents across, and then calls cas_agent_finish_link().</summary>
    public const uint CAS_LINK_HOST_MOVES = 4;

    /// <summary>A link. All of it can change in play.</summary>
    public partial struct cas_link_def
    {
        /// <summary>Set by cas_link_def_init().</summary>
        public uint size;
        /// <summary>cas_link_flags. Default: none.</summary>
        public uint flags;
        /// <summary>For the game. Default: 0.</summary>
        public ulong user_data;
        /// <summary>Where feet stand at one end. A body that cannot stand within its radius of it has no
        /// link.</summary>
        public cas_vec3 start;
        /// <summary>The same at the other end.</summary>
        public cas_vec3 end;
        /// <summary>A cas_link_kind. Default: CAS_LINK_DOOR.</summary>
        public int kind;
        /// <summary>An agent uses the link if its <c>link_mask</c> shares a bit with this. Default: 1.</summary>
        public uint layers;
        /// <summary>A length that paths count besides the link's own; 0 or more. Default: 0.</summary>
        public float cost;
        /// <summary>Seconds to cross. Default: 0, for as long as the way takes at the agent's
        /// <c>max_speed</c>.</summary>
        public float duration;
    }

    /// <summary>Fills in the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_link_def_init(out cas_link_def def, UIntPtr size);

    /// <summary>Adds a link. <c>id</c> may be null.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_link_add(IntPtr world, ref cas_link_def def, out cas_link_id id,
        [In, Out] cas_error error);

    /// <summary>Removes a link. Its id is refused from then on. An agent who is on it still gets across.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_link_remove(IntPtr world, cas_link_id id);

    /// <summary>Reads a link. Pass <c>sizeof *def</c>.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_link_get_def(IntPtr world, cas_link_id id, out cas_link_def def,
        UIntPtr size);

    /// <summary>Changes a link, for instance to switch it off.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_link_set_def(IntPtr world, cas_link_id id, ref cas_link_def def,
        [In, Out] cas_error error);

    /// <summary>Lists every link, in order of index.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_list_links(IntPtr world, [Out] cas_link_id[] ids, int capacity,
        out int count);

    /// <summary>The most triangles in one mesh.</summary>
    public const int CAS_MAX_TRIANGLES = 16000000;

    /// <summary>The most points in an extruded polygon.</summary>
    public const int CAS_MAX_POLYGON_POINTS = 10000;

    /// <summary>The most that a transform enlarges or shrinks a mesh by.</summary>
    public const float CAS_MAX_SCALE = 1e6f;

    /// <summary>In place of a triangle's index: there is none.</summary>
    public const int CAS_NO_TRIANGLE = -1;

    /// <summary>How to make a mesh from the game's own arrays, which are copied. Triangles keep their
    /// indices.</summary>
    public partial struct cas_mesh_def
    {
        /// <summary>Set by cas_mesh_def_init().</summary>
        public uint size;
        /// <summary>1 or more.</summary>
        public int vertex_count;
        /// <summary>Default: null.</summary>
        public IntPtr host;
        /// <summary>Each begins with three floats.</summary>
        public IntPtr vertices;
        /// <summary>Three unsigned integers a triangle. Default: null, for the vertices in threes.</summary>
        public IntPtr indices;
        /// <summary>From 1 to CAS_MAX_TRIANGLES.</summary>
        public int triangle_count;
        /// <summary>Bytes from one vertex to the next. Default: 12.</summary>
        public uint vertex_stride;
        /// <summary>Bytes in an index: 2 or 4. Default: 4.</summary>
        public uint index_size;
        /// <summary>Bytes from one triangle's indices to the next's. Default: 0, for no gap.</summary>
        public uint triangle_stride;
    }

    /// <summary>How to make a terrain from a grid of heights, which is copied. The first sample is at the origin.
    /// Columns advance along x, and rows along the other level axis. The cell after column c and row r has the
    /// triangles 2 * (r * (columns - 1) + c) and the one after it, which share the diagonal from that
    /// sample.</summary>
    public partial struct cas_heightfield_def
    {
        /// <summary>Set by cas_heightfield_def_init().</summary>
        public uint size;
        /// <summary>A cas_axes, which says which way is up. Default: CAS_AXES_Y_UP_RIGHT_HANDED.</summary>
        public int axes;
        /// <summary>Default: null.</summary>
        public IntPtr host;
        /// <summary>Row after row.</summary>
        public IntPtr heights;
        /// <summary>Samples in a row: 2 or more.</summary>
        public int columns;
        /// <summary>2 or more.</summary>
        public int rows;
        /// <summary>Above 0. Default: 1.</summary>
        public float column_spacing;
        /// <summary>Above 0. Default: 1.</summary>
        public float row_spacing;
    }

    /// <summary>How to make an upright solid from an outline, as a 2D game has. It may be concave, but must not
    /// meet itself.</summary>
    public partial struct cas_polygon_def
    {
        /// <summary>Set by cas_polygon_def_init().</summary>
        public uint size;
        /// <summary>A cas_axes, which says which way is up. Default: CAS_AXES_Y_UP_RIGHT_HANDED.</summary>
        public int axes;
        /// <summary>Default: null.</summary>
        public IntPtr host;
        /// <summary>Each begins with two floats: x, and the other level axis. Either way round.</summary>
        public IntPtr points;
        /// <summary>From 3 to CAS_MAX_POLYGON_POINTS. Edge i gets the triangles 2i and 2i + 1.</summary>
        public int point_count;
        /// <summary>Bytes from one point to the next. Default: 8.</summary>
        public uint point_stride;
        /// <summary>The height of its base. Default: 0.</summary>
        public float bottom;
        /// <summary>Above <c>bottom</c>. Default: 2.</summary>
        public float top;
    }

    /// <summary>Where a mesh stands. Its points are scaled, then rotated, then moved.</summary>
    public partial struct cas_transform
    {
        /// <summary>Of the mesh's origin.</summary>
        public cas_vec3 position;
        /// <summary>About that origin.</summary>
        public cas_quat rotation;
        /// <summary>Along the mesh's own axes. Within CAS_MAX_SCALE of 1. A negative one mirrors.</summary>
        public cas_vec3 scale;
    }

    /// <summary>The result of a cast that names the triangle.</summary>
    public partial struct cas_triangle_hit
    {
        /// <summary>Whether and where it hit. On a triangle, the normal is on the side that was hit.</summary>
        public cas_hit hit;
        /// <summary>What it hit, or null.</summary>
        public cas_collider_id collider;
        /// <summary>Of that collider.</summary>
        public ulong user_data;
        /// <summary>Of that collider's mesh, or CAS_NO_TRIANGLE. Equal distances go to the lowest.</summary>
        public int triangle;
        /// <summary>Always 0.</summary>
        public uint reserved;
    }

    /// <summary>Fills in the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_mesh_def_init(out cas_mesh_def def, UIntPtr size);

    /// <summary>Fills in the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_heightfield_def_init(out cas_heightfield_def def, UIntPtr size);

    /// <summary>Fills in the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_polygon_def_init(out cas_polygon_def def, UIntPtr size);

    /// <summary>Makes a mesh of triangles. The error names a vertex that is not finite, or a triangle with an index
    /// out of range.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_mesh_create(ref cas_mesh_def def, out IntPtr mesh,
        [In, Out] cas_error error);

    /// <summary>Makes a mesh from a heightfield. The error names a height that is not finite.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_mesh_create_heightfield(ref cas_heightfield_def def, out IntPtr mesh,
        [In, Out] cas_error error);

    /// <summary>Makes a mesh from a polygon. The error names a point that is not finite, or an edge that meets
    /// another.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_mesh_create_polygon(ref cas_polygon_def def, out IntPtr mesh,
        [In, Out] cas_error error);

    /// <summary>Frees a mesh, after every collider that uses it is gone. Null is allowed.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void cas_mesh_destroy(IntPtr mesh);

    /// <summary>A transform that only moves.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_transform cas_transform_at(cas_vec3 position);

    /// <summary>Places a mesh, which must outlive the collider. A null <c>def</c> means the defaults, and <c>id</c>
    /// may be null. The collider's shape reads as the box round it, and giving it a shape makes it that shape in
    /// place of the mesh.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_add_mesh(IntPtr world, ref cas_collider_def def, IntPtr mesh,
        cas_transform transform, out cas_collider_id id);

    /// <summary>Gives a mesh collider another place, and says how fast it now moves. Any other gives
    /// CAS_ERROR_MISMATCH.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_move_mesh(IntPtr world, cas_collider_id id,
        cas_transform transform, cas_vec3 velocity);

    /// <summary>Reads a collider's mesh and where it stands. <c>mesh</c> receives null if it has none.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_get_mesh(IntPtr world, cas_collider_id id, out IntPtr mesh,
        out cas_transform transform);

    /// <summary>Reads the three corners of a triangle of a mesh collider, as they are placed in the
    /// world.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_get_triangle(IntPtr world, cas_collider_id id, int triangle,
        [Out] cas_vec3[] corners);

    /// <summary>Lists the triangles of a collider that overlap or touch a shape, or all of them for a null
    /// shape.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_find_triangles(IntPtr world, cas_collider_id id,
        ref cas_shape shape, [Out] int[] triangles, int capacity, out int count);

    /// <summary>Finds the triangle of a collider that is nearest to a point, or CAS_NO_TRIANGLE if it has no
    /// mesh.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_find_nearest_triangle(IntPtr world, cas_collider_id id,
        cas_vec3 point, out int triangle);

    /// <summary>Does cas_world_cast(), and names the triangle.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_cast_triangle(IntPtr world, ref cas_ray ray, ref cas_filter filter,
        out cas_triangle_hit hit);

    /// <summary>Does cas_world_restore() for a snapshot with meshes that are not placed in the world now. A
    /// snapshot names meshes by their checksums, and one that is neither in the world nor among <c>meshes</c> gives
    /// CAS_ERROR_MISMATCH.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_restore_with_meshes(IntPtr world, byte[] data, UIntPtr size,
        IntPtr[] meshes, int mesh_count, [In, Out] cas_error error);

    /// <summary>How to make a navigator.</summary>
    public partial struct cas_nav_def
    {
        /// <summary>Set by cas_nav_def_init().</summary>
        public uint size;
        /// <summary>As in cas_crowd_def. Default: 32768.</summary>
        public int search_nodes;
        /// <summary>As in cas_crowd_def. Default: 0.</summary>
        public ulong nav_memory;
    }

    /// <summary>What a navigator holds and has done.</summary>
    public partial struct cas_nav_state
    {
        /// <summary>The size of its pool, in bytes.</summary>
        public ulong memory;
        /// <summary>By tiles and the corners of paths.</summary>
        public ulong memory_used;
        /// <summary>In the pool now.</summary>
        public ulong tiles;
        /// <summary>So far.</summary>
        public ulong tiles_built;
        /// <summary>To make room. If this keeps rising, raise <c>nav_memory</c>.</summary>
        public ulong tiles_evicted;
        /// <summary>So far.</summary>
        public ulong paths_planned;
        /// <summary>Paths that came out partial for want of <c>search_nodes</c> or <c>nav_memory</c>.</summary>
        public ulong paths_cut;
    }

    /// <summary>Fills in the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_nav_def_init(out cas_nav_def def, UIntPtr size);

    /// <summary>Makes a navigator for a world, which must outlive it. A null <c>def</c> means the
    /// defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_nav_create(IntPtr world, ref cas_nav_def def, out IntPtr nav,
        [In, Out] cas_error error);

    /// <summary>Frees a navigator that cas_nav_create() made. Null is allowed.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void cas_nav_destroy(IntPtr nav);

    /// <summary>Finds whether a body can get from one place to another, how far it is and by which corners. It
    /// writes up to <c>capacity</c> corners, the start and the end among them. With a capacity of 0, <c>corners</c>
    /// may be null.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_nav_find_path(IntPtr nav, ref cas_agent_def body, cas_vec3 from,
        cas_vec3 to, out cas_path path, [Out] cas_vec3[] corners, int capacity);

    /// <summary>Finds the place nearest to a point where a body can stand, whether or not it could get there. It
    /// sets <c>found</c> to 1 if there is one within <c>max_distance</c>, and otherwise to 0. It looks no farther
    /// than 512 radii.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_nav_find_nearest(IntPtr nav, ref cas_agent_def body, cas_vec3 point,
        float max_distance, out cas_vec3 nearest, out int found);

    /// <summary>Picks a random place within <c>radius</c> of a point, as seen from above, that a body can get to
    /// from that point. The same seed gives the same place. It sets <c>found</c> to 0 if the body can stand nowhere
    /// there, and otherwise to 1.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_nav_find_random(IntPtr nav, ref cas_agent_def body, cas_vec3 center,
        float radius, ulong seed, out cas_vec3 picked, out int found);

    /// <summary>Builds a body's tiles between two corners now, for instance behind a loading screen. <c>low</c>
    /// gives the height of its feet. An area that cannot fit in the pool gives CAS_ERROR_LIMIT. One that nearly
    /// fits may evict its own tiles.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_nav_prepare(IntPtr nav, ref cas_agent_def body, cas_vec3 low,
        cas_vec3 high);

    /// <summary>Lists the strokes that show the tiles that are built between two corners, as seen from above, and
    /// their graph.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_nav_draw(IntPtr nav, cas_vec3 low, cas_vec3 high,
        [Out] cas_stroke[] strokes, int capacity, out int count);

    /// <summary>Reads what a navigator holds and has done. Pass <c>sizeof *state</c>.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_nav_get_state(IntPtr nav, out cas_nav_state state, UIntPtr size);

    /// <summary>The navigator of a crowd's agents, to draw or read between steps. It lasts as long as the crowd.
    /// Null for null.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern IntPtr cas_crowd_get_nav(IntPtr crowd);

    /// <summary>Does cas_nav_prepare() for a crowd's agents. They then get their paths sooner, so in lockstep all
    /// peers call it.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_prepare(IntPtr crowd, ref cas_agent_def body, cas_vec3 low,
        cas_vec3 high);

    /// <summary>The most waypoints in a route.</summary>
    public const int CAS_MAX_ROUTE_POINTS = 100000;

    /// <summary>The most <c>search_nodes</c>.</summary>
    public const int CAS_MAX_SEARCH_NODES = 4000000;

    /// <summary>The smallest <c>nav_memory</c>, which holds the largest tile.</summary>
    public const int CAS_MIN_NAV_MEMORY = 524288;

    /// <summary>The largest <c>nav_memory</c>.</summary>
    public const int CAS_MAX_NAV_MEMORY = 1073741824;

    /// <summary>Names an agent. All zeros is null.</summary>
    public partial struct cas_agent_id
    {
        /// <summary>Small, and used again after a removal.</summary>
        public uint index;
        /// <summary>Tells apart the agents that have had this index.</summary>
        public uint generation;
    }

    /// <summary>How to make a crowd. Budgets count work and not time, so results are the same on every
    /// machine.</summary>
    public partial struct cas_crowd_def
    {
        /// <summary>Set by cas_crowd_def_init().</summary>
        public uint size;
        /// <summary>Agents to make room for at once. The crowd grows past it. Default: 0.</summary>
        public int capacity;
        /// <summary>For wandering and exploring. Default: 0.</summary>
        public ulong seed;
        /// <summary>A search holds up to twice this many portals; 64 up. Default: 32768.</summary>
        public int search_nodes;
        /// <summary>Pathfinding in a step, in units of about an eighth of a tile; 1 up. Default: 200.</summary>
        public int search_budget;
        /// <summary>Added to that budget for each agent, from 0 to 1000. Default: 0.1.</summary>
        public float search_budget_per_agent;
        /// <summary>About how many casts a step to ask, besides the guard's. Default: 4096.</summary>
        public int cast_budget;
        /// <summary>Bytes for tiles and paths. Default: 0, for 512 times <c>search_nodes</c>.</summary>
        public ulong nav_memory;
    }

    // cas_agent_flags
    /// <summary>It brakes and stays where it is, and keeps its goal. Others steer round it.</summary>
    public const uint CAS_AGENT_PAUSED = 1;
    /// <summary>The game moves it, and reports back with cas_crowd_set_poses().</summary>
    public const uint CAS_AGENT_HOST_MOVES = 2;
    /// <summary>It is on foot, and can face one way while it moves another.</summary>
    public const uint CAS_AGENT_SIDESTEP = 4;
    /// <summary>It takes its height from the ground, climbs ramps and keeps off ledges.</summary>
    public const uint CAS_AGENT_FOLLOW_GROUND = 8;
    /// <summary>When it makes no progress it tries random changes, and keeps what works.</summary>
    public const uint CAS_AGENT_EXPLORE = 16;
    /// <summary>It never asks for a path, and heads straight for its goal.</summary>
    public const uint CAS_AGENT_NO_DETOUR = 32;
    /// <summary>It steers straight for its aim.</summary>
    public const uint CAS_AGENT_NO_BRAIN = 64;
    /// <summary>Nothing checks its moves, so it can crash.</summary>
    public const uint CAS_AGENT_NO_GUARD = 128;
    /// <summary>If it is idle and is pushed or makes way, it stays where it lands.</summary>
    public const uint CAS_AGENT_NO_RETURN = 256;

    /// <summary>An agent's options. All can change in play. The defaults describe a person on foot, in
    /// metres.</summary>
    public partial struct cas_agent_def
    {
        /// <summary>Set by cas_agent_def_init().</summary>
        public uint size;
        /// <summary>cas_agent_flags. Default: none.</summary>
        public uint flags;
        /// <summary>Comes back with states and events. Default: 0.</summary>
        public ulong user_data;
        /// <summary>It must outlive its use here. Default: null, for the default brain.</summary>
        public IntPtr brain;
        /// <summary>Above 0. Default: 0.4.</summary>
        public float radius;
        /// <summary>Above <c>step_height</c>. Default: 1.8.</summary>
        public float height;
        /// <summary>It walks over anything lower. Default: 0.3.</summary>
        public float step_height;
        /// <summary>0 or more. Default: 1.5.</summary>
        public float max_speed;
        /// <summary>Its top speed backwards, or 0 if it cannot reverse. Default: 0.5.</summary>
        public float max_reverse;
        /// <summary>Above 0. Default: 3.</summary>
        public float max_accel;
        /// <summary>Above 0. Default: 5.</summary>
        public float max_brake;
        /// <summary>In radians a second; above 0. Default: 4.7.</summary>
        public float max_turn_rate;
        /// <summary>0 if it turns on the spot. Default: 0.</summary>
        public float min_turn_radius;
        /// <summary>It has arrived this near to its goal; above 0. Default: 0.4.</summary>
        public float arrive_radius;
        /// <summary>Room to keep besides the radius, for a game that moves it inexactly. Default: 0.</summary>
        public float margin;
        /// <summary>The steepest ground that it follows, in radians up to 1.2. Default: 0.6.</summary>
        public float max_slope;
        /// <summary>The deepest step down that it takes when it follows the ground. Default: 0.4.</summary>
        public float max_drop;
        /// <summary>Lower priorities make way for higher ones. From -1000 to 1000. Default: 0.</summary>
        public int priority;
        /// <summary>The layers that it avoids. Default: all.</summary>
        public uint collider_mask;
        /// <summary>The groups that it belongs to, as bits. Default: 1.</summary>
        public uint groups;
        /// <summary>The groups that it avoids. Default: all.</summary>
        public uint avoid_mask;
        /// <summary>Must be 0.</summary>
        public uint reserved;
        /// <summary>The layers of the links that it uses. Default: all.</summary>
        public uint link_mask;
        /// <summary>The layers of the areas that count for it. Default: all.</summary>
        public uint area_mask;
    }

    // cas_vehicle
    /// <summary>A person on foot.</summary>
    public const int CAS_VEHICLE_WALKER = 0;
    /// <summary>A craft that is quick, turns widely and cannot reverse.</summary>
    public const int CAS_VEHICLE_HOVER = 1;
    /// <summary>Large and slow, and turns on the spot.</summary>
    public const int CAS_VEHICLE_TANK = 2;
    /// <summary>Small and very fast.</summary>
    public const int CAS_VEHICLE_SCOUT = 3;
    /// <summary>Has a turning circle, and makes three-point turns.</summary>
    public const int CAS_VEHICLE_CAR = 4;

    // cas_goal_kind
    /// <summary>Stop and stay there. Make way for others, and come back.</summary>
    public const int CAS_GOAL_HOLD = 0;
    /// <summary>Go to a point and stop at it, or as near as those already there allow.</summary>
    public const int CAS_GOAL_ARRIVE = 1;
    /// <summary>Go to a point without slowing down for it, and then stop.</summary>
    public const int CAS_GOAL_SEEK = 2;
    /// <summary>Head off a moving target.</summary>
    public const int CAS_GOAL_PURSUE = 3;
    /// <summary>Keep to a velocity, such as one from the game's own path finder.</summary>
    public const int CAS_GOAL_VELOCITY = 4;
    /// <summary>Get a distance away from a point.</summary>
    public const int CAS_GOAL_FLEE = 5;
    /// <summary>Stroll between random points in a circle.</summary>
    public const int CAS_GOAL_WANDER = 6;

    /// <summary>What an agent wants, as the <c>cas_goal_</c> functions make it. Setting one every frame is
    /// fine.</summary>
    public partial struct cas_goal
    {
        /// <summary>A cas_goal_kind.</summary>
        public int kind;
        /// <summary>The place, target, threat or centre.</summary>
        public cas_vec3 point;
        /// <summary>The target's velocity, or the wanted one.</summary>
        public cas_vec3 velocity;
        /// <summary>How far to flee or wander.</summary>
        public float distance;
    }

    // cas_route_end
    /// <summary>As CAS_GOAL_ARRIVE.</summary>
    public const int CAS_ROUTE_ARRIVE = 0;
    /// <summary>As CAS_GOAL_SEEK.</summary>
    public const int CAS_ROUTE_SEEK = 1;
    /// <summary>It goes on to the first point.</summary>
    public const int CAS_ROUTE_LOOP = 2;

    // cas_path_status
    /// <summary>The agent needs no path: it rests, has only a direction, or has CAS_AGENT_NO_DETOUR.</summary>
    public const int CAS_PATH_NONE = 0;
    /// <summary>The agent stands until its path has been planned.</summary>
    public const int CAS_PATH_WAITING = 1;
    /// <summary>To the goal, or if the body cannot stand there, to within <c>arrive_radius</c> of it.</summary>
    public const int CAS_PATH_COMPLETE = 2;
    /// <summary>Part of the way. The goal is too far off to tell whether it can be reached.</summary>
    public const int CAS_PATH_PARTIAL = 3;
    /// <summary>There is no way, so it leads to the nearest place that can be reached.</summary>
    public const int CAS_PATH_UNREACHABLE = 4;

    /// <summary>A path: straight legs from corner to corner.</summary>
    public partial struct cas_path
    {
        /// <summary>A cas_path_status.</summary>
        public int status;
        /// <summary>Of the whole path, with its start and its end, however many were written.</summary>
        public int corner_count;
        /// <summary>As seen from above.</summary>
        public float length;
        /// <summary>Its last corner.</summary>
        public cas_vec3 end;
    }

    // cas_link_phase
    /// <summary>No link lies on its path.</summary>
    public const int CAS_LINK_PHASE_NONE = 0;
    /// <summary>It is on its way to the link.</summary>
    public const int CAS_LINK_PHASE_AHEAD = 1;
    /// <summary>It waits for its turn, or for room at the far end.</summary>
    public const int CAS_LINK_PHASE_QUEUING = 2;
    /// <summary>It is on the link. A new goal takes effect at the far end.</summary>
    public const int CAS_LINK_PHASE_CROSSING = 3;

    /// <summary>An agent after a step. For one that the game moves, <c>forward</c>, <c>velocity</c>,
    /// <c>turn_rate</c> and <c>brake</c> are the command.</summary>
    public partial struct cas_agent_state
    {
        /// <summary>Which agent.</summary>
        public cas_agent_id id;
        /// <summary>From its options.</summary>
        public ulong user_data;
        /// <summary>The centre of its feet.</summary>
        public cas_vec3 position;
        /// <summary>The way it faces: level, and of unit length.</summary>
        public cas_vec3 forward;
        /// <summary>Level.</summary>
        public cas_vec3 velocity;
        /// <summary>In radians a second, positive to the left.</summary>
        public float turn_rate;
        /// <summary>The share of <c>max_brake</c> in use, from 0 to 1.</summary>
        public float brake;
        /// <summary>What its brain last asked for.</summary>
        public cas_steering steering;
        /// <summary>The point that it steers for.</summary>
        public cas_vec3 aim;
        /// <summary>A cas_activity.</summary>
        public int activity;
        /// <summary>A cas_cause.</summary>
        public int cause;
        /// <summary>The point of its route that it is bound for, or 0.</summary>
        public int waypoint;
        /// <summary>The cas_path_status of its way to that point, or to its goal.</summary>
        public int path_status;
        /// <summary>Along that way. Without a path it is the straight distance, or 0 with no place to go.</summary>
        public float distance_left;
        /// <summary>The link that it is on, or else the next one on its path, or null.</summary>
        public cas_link_id link;
        /// <summary>A cas_link_phase.</summary>
        public int link_phase;
        /// <summary>Where it will leave that link, or zero.</summary>
        public cas_vec3 link_exit;
        /// <summary>Of the ground that it follows, of unit length. Otherwise it points straight up.</summary>
        public cas_vec3 ground_normal;
        /// <summary>Of the platform that it stands on, along the ground. The game carries it along.</summary>
        public cas_vec3 ground_velocity;
    }

    // cas_agent_event_kind
    /// <summary>Its activity changed, for instance to blocked or overlapping.</summary>
    public const int CAS_AGENT_EVENT_ACTIVITY = 0;
    /// <summary>It passed a point of its route.</summary>
    public const int CAS_AGENT_EVENT_WAYPOINT = 1;
    /// <summary>It reached its goal.</summary>
    public const int CAS_AGENT_EVENT_ARRIVED = 2;
    /// <summary>A spawn, shove or new collider left it without room to stop.</summary>
    public const int CAS_AGENT_EVENT_UNSAFE = 3;
    /// <summary>Its turn came, and it is on a link. Start the animation now.</summary>
    public const int CAS_AGENT_EVENT_LINK_BEGUN = 4;
    /// <summary>It left a link.</summary>
    public const int CAS_AGENT_EVENT_LINK_ENDED = 5;

    /// <summary>Something that happened in the last step.</summary>
    public partial struct cas_agent_event
    {
        /// <summary>To whom.</summary>
        public cas_agent_id agent;
        /// <summary>From its options.</summary>
        public ulong user_data;
        /// <summary>A cas_agent_event_kind. Skip kinds that you do not know.</summary>
        public int kind;
        /// <summary>Its cas_activity now.</summary>
        public int activity;
        /// <summary>The cas_cause of that.</summary>
        public int cause;
        /// <summary>The point of its route that it is bound for now.</summary>
        public int waypoint;
        /// <summary>The link that it began or ended, or null.</summary>
        public cas_link_id link;
    }

    /// <summary>Fills in the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_def_init(out cas_crowd_def def, UIntPtr size);

    /// <summary>Makes an empty crowd in a world, which must outlive it. A null <c>def</c> means the
    /// defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_create(IntPtr world, ref cas_crowd_def def, out IntPtr crowd,
        [In, Out] cas_error error);

    /// <summary>Frees a crowd. Null is allowed.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void cas_crowd_destroy(IntPtr crowd);

    /// <summary>Advances every agent by <c>seconds</c>, from 0 to 3600. The world must not change meanwhile. Never
    /// allocates.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_step(IntPtr crowd, float seconds);

    /// <summary>Lists every agent, in order of index.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_list_agents(IntPtr crowd, [Out] cas_agent_id[] ids, int capacity,
        out int count);

    /// <summary>Reads the states of <c>count</c> agents. Pass <c>sizeof *states</c>.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_get_states(IntPtr crowd, cas_agent_id[] ids, int count,
        [Out] cas_agent_state[] states, UIntPtr state_size);

    /// <summary>Reports where <c>count</c> agents really are: moved by the game, shoved, or just at a new
    /// height.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_set_poses(IntPtr crowd, cas_agent_id[] ids, cas_pose[] poses,
        int count);

    /// <summary>Gives each of <c>count</c> agents a goal.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_set_goals(IntPtr crowd, cas_agent_id[] ids, cas_goal[] goals,
        int count);

    /// <summary>Lists the events of the last step, in order of agent. Pass <c>sizeof *events</c>.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_get_events(IntPtr crowd, [Out] cas_agent_event[] events,
        UIntPtr event_size, int capacity, out int count);

    /// <summary>Adds <c>offset</c> to every position, goal and route, as cas_world_shift() does.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_shift(IntPtr crowd, cas_vec3 offset);

    /// <summary>Writes a snapshot, as cas_world_save() does. It does not hold the world, and names brains by their
    /// checksums.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_save(IntPtr crowd, [Out] byte[] buffer, UIntPtr capacity,
        out UIntPtr size);

    /// <summary>Returns to a snapshot of a crowd that was made with the same options. Restore its world too.
    /// <c>brains</c> lists those that its agents used, other than the default. For a snapshot of another release,
    /// only the seed must be the same.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_crowd_restore(IntPtr crowd, byte[] data, UIntPtr size, IntPtr[] brains,
        int brain_count, [In, Out] cas_error error);

    /// <summary>Fills in the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_def_init(out cas_agent_def def, UIntPtr size);

    /// <summary>Sets every length and limit in <c>def</c> to those of a cas_vehicle. Pass 1 for metres, or 100 for
    /// centimetres.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_def_set_vehicle(ref cas_agent_def def, int vehicle,
        float units_per_meter);

    /// <summary>Adds an agent at rest, which holds its place. It must face some level way. A null <c>def</c> means
    /// the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_add(IntPtr crowd, ref cas_agent_def def, cas_pose pose,
        out cas_agent_id id, [In, Out] cas_error error);

    /// <summary>Removes an agent. Its id is refused from then on.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_remove(IntPtr crowd, cas_agent_id id);

    /// <summary>Reads an agent's options. Pass <c>sizeof *def</c>.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_get_def(IntPtr crowd, cas_agent_id id, out cas_agent_def def,
        UIntPtr size);

    /// <summary>Changes an agent's options.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_set_def(IntPtr crowd, cas_agent_id id, ref cas_agent_def def,
        [In, Out] cas_error error);

    /// <summary>Reads an agent's state. Pass <c>sizeof *state</c>.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_get_state(IntPtr crowd, cas_agent_id id, out cas_agent_state state,
        UIntPtr size);

    /// <summary>Reads what is left of an agent's path to its goal or next waypoint. It writes up to <c>capacity</c>
    /// corners, from the agent to the path's end. An agent without a path has no corners.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_get_path(IntPtr crowd, cas_agent_id id, out cas_path path,
        [Out] cas_vec3[] corners, int capacity);

    /// <summary>Gives an agent a goal, in place of its last goal or route.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_set_goal(IntPtr crowd, cas_agent_id id, cas_goal goal);

    /// <summary>Gives an agent one or more waypoints, in place of its last goal or route. <c>end</c> is a
    /// cas_route_end. Repeating the route that it is still on changes nothing.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_set_route(IntPtr crowd, cas_agent_id id, cas_vec3[] points, int count,
        int end);

    /// <summary>Tells an agent with CAS_AGENT_SIDESTEP which way to face. With zero it faces where it is
    /// bound.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_set_facing(IntPtr crowd, cas_agent_id id, cas_vec3 direction);

    /// <summary>Puts an agent somewhere else at once, at rest. It goes on to its goal, or holds the new place if it
    /// had arrived.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_teleport(IntPtr crowd, cas_agent_id id, cas_pose pose);

    /// <summary>Says that the game has taken an agent across a link, and puts it at the far end. An agent waits for
    /// this on a link with CAS_LINK_HOST_MOVES, and on any link if it has CAS_AGENT_HOST_MOVES. One who is on no
    /// link gives CAS_ERROR_MISMATCH.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_finish_link(IntPtr crowd, cas_agent_id id);

    /// <summary>Lists the strokes that show an agent's sensors, stopping space, aim and path. It may call the
    /// world's <c>cast</c>.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_agent_draw(IntPtr crowd, cas_agent_id id, [Out] cas_stroke[] strokes,
        int capacity, out int count);

    /// <summary>A goal of kind CAS_GOAL_HOLD.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_goal cas_goal_hold();

    /// <summary>A goal of kind CAS_GOAL_ARRIVE.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_goal cas_goal_arrive(cas_vec3 point);

    /// <summary>A goal of kind CAS_GOAL_SEEK.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_goal cas_goal_seek(cas_vec3 point);

    /// <summary>A goal of kind CAS_GOAL_PURSUE. The target is taken to keep its velocity until the goal is set
    /// again.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_goal cas_goal_pursue(cas_vec3 point, cas_vec3 velocity);

    /// <summary>A goal of kind CAS_GOAL_VELOCITY.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_goal cas_goal_velocity(cas_vec3 velocity);

    /// <summary>A goal of kind CAS_GOAL_FLEE.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_goal cas_goal_flee(cas_vec3 threat, float distance);

    /// <summary>A goal of kind CAS_GOAL_WANDER.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_goal cas_goal_wander(cas_vec3 center, float distance);

    /// <summary>The most rows in a table.</summary>
    public const int CAS_MAX_TABLE_ROWS = 1000000;

    /// <summary>The most scenes that a trainer takes.</summary>
    public const int CAS_MAX_TRAINING_SCENES = 1000;

    /// <summary>Examples: inputs, and the outputs that they should give. Every value runs from -1e5 to
    /// 1e5.</summary>
    public partial struct cas_table
    {
        /// <summary><c>row_count</c> rows of <c>input_count</c>.</summary>
        public IntPtr inputs;
        /// <summary><c>row_count</c> rows of <c>output_count</c>.</summary>
        public IntPtr outputs;
        /// <summary>From 1 to CAS_MAX_TABLE_ROWS.</summary>
        public int row_count;
        /// <summary>From 1 to CAS_MAX_LAYER_WIDTH.</summary>
        public int input_count;
        /// <summary>From 1 to CAS_MAX_LAYER_WIDTH.</summary>
        public int output_count;
    }

    /// <summary>Two rows with the same inputs and different outputs, which no network can both satisfy.</summary>
    public partial struct cas_table_conflict
    {
        /// <summary>The first row with these inputs, from 0.</summary>
        public int first_row;
        /// <summary>A later one.</summary>
        public int second_row;
        /// <summary>The largest difference between their outputs.</summary>
        public float difference;
    }

    /// <summary>How far training on a table has come.</summary>
    public partial struct cas_fit_report
    {
        /// <summary>Passes over the table.</summary>
        public int epochs;
        /// <summary>The row with the largest error, from 0.</summary>
        public int worst_row;
        /// <summary>The largest difference between an output and the table's.</summary>
        public float worst_error;
        /// <summary>The mean of those differences.</summary>
        public float mean_error;
    }

    /// <summary>Hears of progress now and then. Returns 1 to go on, or 0 to end with the best brain so
    /// far.</summary>
    [UnmanagedFunctionPointer(Cdecl)]
    public delegate int cas_fit_progress_fn(IntPtr context, ref cas_fit_report report);

    /// <summary>How to train on a table.</summary>
    public partial struct cas_fit_def
    {
        /// <summary>Set by cas_fit_def_init().</summary>
        public uint size;
        /// <summary>Layers between the inputs and the outputs, from 0 to 63. Default: 2.</summary>
        public int hidden_count;
        /// <summary>The width of each. Default: null, for 16 each.</summary>
        public IntPtr hidden_widths;
        /// <summary>Default: null.</summary>
        public IntPtr host;
        /// <summary>Default: null.</summary>
        public IntPtr progress;
        /// <summary>Passed to <c>progress</c>.</summary>
        public IntPtr progress_context;
        /// <summary>For the first weights and the order of rows. Default: 1.</summary>
        public ulong seed;
        /// <summary>A cas_activation. Default: CAS_ACTIVATION_TANH.</summary>
        public int hidden_activation;
        /// <summary>A cas_activation. Default: CAS_ACTIVATION_LINEAR.</summary>
        public int output_activation;
        /// <summary>It stops after this many passes; 1 up. Default: 5000.</summary>
        public int max_epochs;
        /// <summary>It stops when the worst error is down to this. Default: 0.03.</summary>
        public float target_error;
        /// <summary>Adam's first step, 1e-9 to 1e6; less in deep nets. Default: 0.005.</summary>
        public float learning_rate;
        /// <summary>None yet: must be 0.</summary>
        public uint flags;
    }

    /// <summary>Fills in the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_fit_def_init(out cas_fit_def def, UIntPtr size);

    /// <summary>Trains a brain on a table by backpropagation. A null <c>def</c> means the defaults, and
    /// <c>report</c> may be null. It also stops when the error no longer falls, and missing the target is no
    /// failure. A learning rate that is far too high gives CAS_ERROR_DIVERGED. The brain has custom inputs: give it
    /// sensors through cas_brain_get_def().</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_table_fit(ref cas_table table, ref cas_fit_def def, out IntPtr brain,
        out cas_fit_report report, [In, Out] cas_error error);

    /// <summary>Lists the rows whose outputs differ by more than <c>tolerance</c> from those of the first row with
    /// the same inputs.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_table_find_conflicts(ref cas_host host, ref cas_table table,
        float tolerance, [Out] cas_table_conflict[] conflicts, int capacity, out int count);

    /// <summary>How to train in the simulator. The three weights of the manner each run from 0 to 10, and 1 is the
    /// default's.</summary>
    public partial struct cas_trainer_def
    {
        /// <summary>Set by cas_trainer_def_init().</summary>
        public uint size;
        /// <summary>The length of the run; 1 up. Default: 150.</summary>
        public int generations;
        /// <summary>For the practice scenes and the trials. Default: 1.</summary>
        public ulong seed;
        /// <summary>Default: null.</summary>
        public IntPtr host;
        /// <summary>A pilot brain to go on from, with its layers and sensors. Default: null.</summary>
        public IntPtr start;
        /// <summary>Who drives in generated scenes. Default: null, for vehicles of all kinds.</summary>
        public IntPtr vehicle;
        /// <summary>The width of each hidden layer, from 4 to 128. Default: null, for 16 each.</summary>
        public IntPtr hidden_widths;
        /// <summary>As in cas_brain_def. Default: null, for a fan that is denser in front.</summary>
        public IntPtr sensor_angles;
        /// <summary>From 1 to 8. Default: 2.</summary>
        public int hidden_count;
        /// <summary>From 3 to CAS_MAX_SENSORS. Default: 15.</summary>
        public int sensor_count;
        /// <summary>As in cas_brain_def. Default: 1.</summary>
        public float sensor_range;
        /// <summary>How much it values speed. Default: 1.</summary>
        public float pace;
        /// <summary>How much it values keeping its distance. Default: 1.</summary>
        public float clearance;
        /// <summary>How much it values gentle steering. Default: 1.</summary>
        public float smoothness;
    }

    /// <summary>How a brain did on scenes that the trainer does not practise on.</summary>
    public partial struct cas_trainer_score
    {
        /// <summary>What training raises. It compares brains within one trainer only.</summary>
        public float reward;
        /// <summary>The share of agents that arrived in time without touching a moving body.</summary>
        public float arrived;
        /// <summary>Mean progress towards the goal, as a share of top speed.</summary>
        public float pace;
        /// <summary>Mean room to the nearest thing, in radii, counting up to 3.</summary>
        public float clearance;
        /// <summary>Mean turn rate, as a share of the vehicle's limit.</summary>
        public float turning;
    }

    /// <summary>Fills in the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_trainer_def_init(out cas_trainer_def def, UIntPtr size);

    /// <summary>Begins a run. A null <c>def</c> means the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_trainer_create(ref cas_trainer_def def, out IntPtr trainer,
        [In, Out] cas_error error);

    /// <summary>Frees a trainer. Null is allowed.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void cas_trainer_destroy(IntPtr trainer);

    /// <summary>Copies a crowd's world and those of its agents that have a place to go, to practise on in place of
    /// generated scenes. Moving colliders become discs that keep their velocity. Add scenes before the first
    /// step.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_trainer_add_scene(IntPtr trainer, IntPtr crowd, [In, Out] cas_error error);

    /// <summary>Trains for one generation, which is a fraction of a second. <c>remaining</c> receives how many are
    /// left.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_trainer_step(IntPtr trainer, out int remaining, [In, Out] cas_error error);

    /// <summary>Makes a copy of the best brain so far, which the caller destroys.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_trainer_get_brain(IntPtr trainer, out IntPtr brain,
        [In, Out] cas_error error);

    /// <summary>Tries a brain that can pilot, or the default one if null, on fresh generated scenes. Pass <c>sizeof
    /// *score</c>.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_trainer_evaluate(IntPtr trainer, IntPtr brain, out cas_trainer_score score,
        UIntPtr size);

    /// <summary>The most colliders in one world.</summary>
    public const int CAS_MAX_COLLIDERS = 4000000;

    /// <summary>Names a collider. All zeros is null.</summary>
    public partial struct cas_collider_id
    {
        /// <summary>Small, and used again after a removal.</summary>
        public uint index;
        /// <summary>Tells apart the colliders that have had this index.</summary>
        public uint generation;
    }

    /// <summary>A question to the game's own geometry: an upright cylinder swept along a line, or a ray if its
    /// radius and height are both zero. Sweeps are level, and rays are level or point straight down. Any shape that
    /// contains the cylinder will do.</summary>
    public partial struct cas_cast_request
    {
        /// <summary>Of the character who asks. The game should ignore the bodies of libcas's characters.</summary>
        public ulong user_data;
        /// <summary>The centre of the cylinder's base.</summary>
        public cas_vec3 origin;
        /// <summary>Of unit length.</summary>
        public cas_vec3 direction;
        /// <summary>How far to go.</summary>
        public float max_distance;
        /// <summary>Of the cylinder.</summary>
        public float radius;
        /// <summary>Of the cylinder.</summary>
        public float height;
        /// <summary>The character's <c>collider_mask</c>.</summary>
        public uint mask;
    }

    /// <summary>The answer to a cas_cast_request. It comes filled in as a miss, and one that makes no sense counts
    /// as a wall.</summary>
    public partial struct cas_cast_reply
    {
        /// <summary>A cas_hit_kind.</summary>
        public int kind;
        /// <summary>How far the cylinder or ray went.</summary>
        public float distance;
        /// <summary>Out of the body that was hit. For CAS_HIT_INSIDE, the way out, or zero if unknown.</summary>
        public cas_vec3 normal;
        /// <summary>Of that body.</summary>
        public cas_vec3 velocity;
    }

    /// <summary>Answers <c>count</c> requests. It must not change the world, or the track or crowd that asks.
    /// Agents share what they learn of the level, so let <c>mask</c> and not <c>user_data</c> decide which parts of
    /// it a request sees.</summary>
    [UnmanagedFunctionPointer(Cdecl)]
    public delegate void cas_cast_fn(IntPtr context, IntPtr requests, IntPtr replies, int count);

    // cas_world_flags
    /// <summary><c>cast</c> may run on several threads at once, and not just the stepping one.</summary>
    public const uint CAS_WORLD_CAST_ON_ANY_THREAD = 1;

    /// <summary>How to make a world. Its tracks and crowds take their host and axes from it.</summary>
    public partial struct cas_world_def
    {
        /// <summary>Set by cas_world_def_init().</summary>
        public uint size;
        /// <summary>A cas_axes. Default: CAS_AXES_Y_UP_RIGHT_HANDED.</summary>
        public int axes;
        /// <summary>Default: null.</summary>
        public IntPtr host;
        /// <summary>Geometry that characters sense besides the colliders. Queries do not. Default: null.</summary>
        public IntPtr cast;
        /// <summary>Passed to <c>cast</c>.</summary>
        public IntPtr cast_context;
        /// <summary>cas_world_flags. Default: none.</summary>
        public uint flags;
        /// <summary>Colliders to make room for at once. The world grows past it. Default: 0.</summary>
        public int capacity;
    }

    /// <summary>How to make a collider.</summary>
    public partial struct cas_collider_def
    {
        /// <summary>Set by cas_collider_def_init().</summary>
        public uint size;
        /// <summary>A query sees the collider if its mask shares a bit with this. Default: 1.</summary>
        public uint layers;
        /// <summary>Comes back with hits. Default: 0.</summary>
        public ulong user_data;
        /// <summary>Lets characters predict it. The game moves it, libcas never does. Default: at rest.</summary>
        public cas_vec3 velocity;
        /// <summary>None yet: must be 0.</summary>
        public uint flags;
    }

    /// <summary>Which colliders a query sees. A null filter sees all of them.</summary>
    public partial struct cas_filter
    {
        /// <summary>Only colliders with one of these layers.</summary>
        public uint mask;
        /// <summary>cas_cast_flags, for casts.</summary>
        public uint flags;
        /// <summary>Not this one. It may be null or stale.</summary>
        public cas_collider_id ignore;
    }

    /// <summary>The result of a cast in a world.</summary>
    public partial struct cas_world_hit
    {
        /// <summary>Whether and where it hit.</summary>
        public cas_hit hit;
        /// <summary>What it hit, or null.</summary>
        public cas_collider_id collider;
        /// <summary>Of that collider.</summary>
        public ulong user_data;
    }

    /// <summary>Casts that start at one point, as a character's sensors do.</summary>
    public partial struct cas_fan
    {
        /// <summary>Each of any length but zero.</summary>
        public IntPtr directions;
        /// <summary>Of directions.</summary>
        public int count;
        /// <summary>Where they start.</summary>
        public cas_vec3 origin;
        /// <summary>As in cas_ray.</summary>
        public float max_distance;
        /// <summary>As in cas_ray.</summary>
        public float radius;
    }

    /// <summary>A collider near a point.</summary>
    public partial struct cas_neighbor
    {
        /// <summary>Which one.</summary>
        public cas_collider_id collider;
        /// <summary>To its surface; zero from inside.</summary>
        public float distance;
        /// <summary>Its nearest point.</summary>
        public cas_vec3 point;
    }

    /// <summary>Two colliders that overlap.</summary>
    public partial struct cas_pair
    {
        /// <summary>The one with the lower index.</summary>
        public cas_collider_id first;
        /// <summary>The other.</summary>
        public cas_collider_id second;
    }

    /// <summary>Fills in the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_def_init(out cas_world_def def, UIntPtr size);

    /// <summary>Makes an empty world. A null <c>def</c> means the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_create(ref cas_world_def def, out IntPtr world,
        [In, Out] cas_error error);

    /// <summary>Frees a world, after its tracks and crowds. Null is allowed.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void cas_world_destroy(IntPtr world);

    /// <summary>Fills in the defaults.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_def_init(out cas_collider_def def, UIntPtr size);

    /// <summary>Adds a collider. A null <c>def</c> means the defaults, and <c>id</c> may be null.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_add(IntPtr world, ref cas_collider_def def, cas_shape shape,
        out cas_collider_id id);

    /// <summary>Removes a collider. Its id is refused from then on.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_remove(IntPtr world, cas_collider_id id);

    /// <summary>Gives a collider another place, size or kind of shape, and says how fast it now moves.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_move(IntPtr world, cas_collider_id id, cas_shape shape,
        cas_vec3 velocity);

    /// <summary>Reads a collider's shape.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_get_shape(IntPtr world, cas_collider_id id, out cas_shape shape);

    /// <summary>Reads a collider's options. Pass <c>sizeof *def</c>.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_get_def(IntPtr world, cas_collider_id id, out cas_collider_def def,
        UIntPtr size);

    /// <summary>Changes a collider's options.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_collider_set_def(IntPtr world, cas_collider_id id,
        ref cas_collider_def def);

    /// <summary>Adds many colliders with the same options: the fast way to load a level. <c>def</c> and <c>ids</c>
    /// may be null.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_add_colliders(IntPtr world, ref cas_collider_def def,
        cas_shape[] shapes, int count, [Out] cas_collider_id[] ids);

    /// <summary>Moves many colliders: the fast way to follow a physics engine. Null <c>velocities</c> leaves them
    /// as they were.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_move_colliders(IntPtr world, cas_collider_id[] ids,
        cas_shape[] shapes, cas_vec3[] velocities, int count);

    /// <summary>Lists every collider.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_list_colliders(IntPtr world, [Out] cas_collider_id[] ids,
        int capacity, out int count);

    /// <summary>Tells characters that the geometry behind the world's <c>cast</c> function has changed between two
    /// corners.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_mark_changed(IntPtr world, cas_vec3 low, cas_vec3 high);

    /// <summary>Adds <c>offset</c> to every position. Shift the world's tracks and crowds by the same before their
    /// next step.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_shift(IntPtr world, cas_vec3 offset);

    /// <summary>Finds the nearest hit of a ray or swept sphere.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_cast(IntPtr world, ref cas_ray ray, ref cas_filter filter,
        out cas_world_hit hit);

    /// <summary>Sets <c>blocked</c> to 1 if a ray or swept sphere hits anything, otherwise to 0.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_cast_any(IntPtr world, ref cas_ray ray, ref cas_filter filter,
        out int blocked);

    /// <summary>Does cas_world_cast() for each ray, on the host's threads if there are many.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_cast_batch(IntPtr world, cas_ray[] rays, int count,
        ref cas_filter filter, [Out] cas_world_hit[] hits);

    /// <summary>Gives the same hits as cas_world_cast() in each direction of a fan, but faster.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_cast_fan(IntPtr world, ref cas_fan fan, ref cas_filter filter,
        [Out] cas_world_hit[] hits);

    /// <summary>Lists the colliders that overlap or touch a shape.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_find_overlaps(IntPtr world, ref cas_shape shape,
        ref cas_filter filter, [Out] cas_collider_id[] ids, int capacity, out int count);

    /// <summary>Lists the <c>capacity</c> colliders nearest to a point, nearest first, within <c>max_distance</c>,
    /// which may be infinite. Unlike other lists, <c>count</c> receives how many were written.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_find_nearest(IntPtr world, cas_vec3 point, float max_distance,
        ref cas_filter filter, [Out] cas_neighbor[] neighbors, int capacity, out int count);

    /// <summary>Lists each pair of colliders that overlap or touch and both have a layer in <c>mask</c>, in order
    /// of the first index and then the second. <c>count</c> stops at <c>INT32_MAX</c>. The call may work in the
    /// world's memory, and so needs it alone.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_find_pairs(IntPtr world, uint mask, [Out] cas_pair[] pairs,
        int capacity, out int count);

    /// <summary>Writes a snapshot for rollback or a saved game. <c>size</c> receives its length: pass a null
    /// <c>buffer</c> to ask for only that. A buffer that is too small gives CAS_ERROR_BUFFER. This release and
    /// every later one can restore the snapshot, on any platform.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_save(IntPtr world, [Out] byte[] buffer, UIntPtr capacity,
        out UIntPtr size);

    /// <summary>Returns to a snapshot of a world with the same axes. Ids that are handed out afterwards repeat
    /// too.</summary>
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern cas_status cas_world_restore(IntPtr world, byte[] data, UIntPtr size,
        [In, Out] cas_error error);
}
