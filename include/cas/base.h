/**
 * @file
 * What every module shares: the version, statuses, vectors and the services that a host can supply.
 */
#ifndef CAS_BASE_H
#define CAS_BASE_H

#include <stddef.h>
#include <stdint.h>

/** Marks a function that the library exports. A build may define it otherwise. */
#ifndef CAS_API
#if defined(_WIN32) && defined(CAS_BUILDING_SHARED)
#define CAS_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define CAS_API __attribute__((visibility("default")))
#else
#define CAS_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define CAS_VERSION_MAJOR 1 /**< Stays 1: later releases only add to the API. */
#define CAS_VERSION_MINOR 1 /**< Rises when something is added, or when trajectories change. */
#define CAS_VERSION_PATCH 0 /**< Rises with any other release. */

/** The largest magnitude of a coordinate, length, speed or acceleration. */
#define CAS_MAX_LENGTH 1e9f

/** A mask with every bit set. */
#define CAS_ALL_BITS 0xffffffffu

/** The outcome of a call. */
typedef enum cas_status {
    CAS_OK = 0,                   /**< The call did its work. */
    CAS_ERROR_NULL = 1,           /**< A pointer that is needed is null. */
    CAS_ERROR_NOT_FINITE = 2,     /**< A number is NaN or infinite. */
    CAS_ERROR_RANGE = 3,          /**< A number, flag or choice is outside what its comment allows. */
    CAS_ERROR_DIRECTION = 4,      /**< A direction or rotation has no length. */
    CAS_ERROR_SHAPE = 5,          /**< A shape is of no known kind, or has a negative size. */
    CAS_ERROR_ID = 6,             /**< An id is null, made up, or names something that was removed. */
    CAS_ERROR_STRUCT_SIZE = 7,    /**< A struct's size is not one that this release knows. */
    CAS_ERROR_MEMORY = 8,         /**< The allocator returned null. */
    CAS_ERROR_LIMIT = 9,          /**< A count is above its `CAS_MAX_` limit. */
    CAS_ERROR_BUFFER = 10,        /**< The caller's buffer is too small. */
    CAS_ERROR_UNSUPPORTED = 11,   /**< This processor or build lacks the instruction set. */
    CAS_ERROR_FORMAT = 12,        /**< The data is not of the kind that the call reads. */
    CAS_ERROR_VERSION = 13,       /**< The data comes from a release that this one cannot read. */
    CAS_ERROR_TRUNCATED = 14,     /**< The data ends too early. */
    CAS_ERROR_CHECKSUM = 15,      /**< The data was damaged after it was written. */
    CAS_ERROR_CORRUPT = 16,       /**< The data holds values that contradict each other. */
    CAS_ERROR_MISMATCH = 17,      /**< The arguments do not fit each other or the object. */
    CAS_ERROR_UNKNOWN_BRAIN = 18, /**< No brain has that name or checksum. */
    CAS_ERROR_DIVERGED = 19       /**< Training drove the weights out of range. */
} cas_status;

/** The details of a failure. Wherever a call takes one, it may be null. */
typedef struct cas_error {
    int32_t status;    /**< The ::cas_status that the call returned. */
    int32_t index;     /**< The row, element or byte at fault, from 0, or -1. */
    char field[40];    /**< The name of the field or argument at fault, or empty. */
    char message[208]; /**< A sentence in English. */
} cas_error;

/** A point or direction in the game's axes. */
typedef struct cas_vec3 {
    float x; /**< First component. */
    float y; /**< Second component. */
    float z; /**< Third component. */
} cas_vec3;

/** Which way is up, and which way is left. */
typedef enum cas_axes {
    CAS_AXES_Y_UP_RIGHT_HANDED = 0, /**< Godot, OpenGL, Bullet. */
    CAS_AXES_Y_UP_LEFT_HANDED = 1,  /**< Unity. */
    CAS_AXES_Z_UP_RIGHT_HANDED = 2, /**< Blender, Source, and 2D games with y up the screen. */
    CAS_AXES_Z_UP_LEFT_HANDED = 3   /**< Unreal, and 2D games with y down the screen. */
} cas_axes;

/** An instruction set. All of them give identical results. */
typedef enum cas_simd {
    CAS_SIMD_BEST = 0,   /**< The fastest that the processor has. */
    CAS_SIMD_SCALAR = 1, /**< Plain C, which runs everywhere. */
    CAS_SIMD_SSE2 = 2,   /**< x86-64, four lanes. */
    CAS_SIMD_AVX2 = 3,   /**< x86-64, eight lanes. */
    CAS_SIMD_AVX512 = 4, /**< x86-64, sixteen lanes. */
    CAS_SIMD_NEON = 5    /**< arm64, four lanes. */
} cas_simd;

/** Returns `size` bytes, aligned as `malloc` aligns them, or null. */
typedef void *cas_allocate_fn(void *context, size_t size);

/** Takes back a block. `memory` is never null, and `size` is what was asked for. */
typedef void cas_release_fn(void *context, void *memory, size_t size);

/** One piece of libcas's work. Pieces are independent, and each is large enough to be worth a job. */
typedef void cas_task_fn(void *task_context, int32_t index);

/** Calls `task` once for each index below `count`, in any order on any threads, and returns when all are done. */
typedef void cas_parallel_fn(void *context, cas_task_fn *task, void *task_context, int32_t count);

/** The game's services. Wherever a call takes one, it is copied, and null means the defaults. */
typedef struct cas_host {
    uint32_t size;             /**< Set by cas_host_init(). */
    int32_t simd;              /**< A ::cas_simd. Default: ::CAS_SIMD_BEST. */
    cas_allocate_fn *allocate; /**< Default: null, for `malloc`. Only called on the thread that calls libcas. */
    cas_release_fn *release;   /**< Set together with `allocate`. */
    void *allocator_context;   /**< Passed to `allocate` and `release`. */
    cas_parallel_fn *parallel; /**< Default: null, for the calling thread alone. */
    void *parallel_context;    /**< Passed to `parallel`. */
} cas_host;

/** Fills in the defaults. Pass `sizeof *host`; the same goes for every `_init` function. */
CAS_API cas_status cas_host_init(cas_host *host, size_t size);

/** The release that is running, as 10000 * major + 100 * minor + patch. */
CAS_API int32_t cas_version(void);

/** A static sentence for any ::cas_status. Never null. */
CAS_API const char *cas_status_text(cas_status status);

/** 1 if this build and processor can run a ::cas_simd, otherwise 0. */
CAS_API int32_t cas_simd_supported(int32_t simd);

#ifdef __cplusplus
}
#endif

#endif
