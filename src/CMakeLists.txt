# libcas itself. Its sources are compiled once, for both the static and the shared library.

if(CMAKE_OSX_ARCHITECTURES MATCHES ";")
    message(FATAL_ERROR "libcas picks its kernels for one architecture: build each by itself, and join them with lipo")
endif()
include(CheckCSourceCompiles)
check_c_source_compiles("#if !defined(__x86_64__) && !defined(_M_X64)\n#error\n#endif\nint main(void){}" CAS_FOR_X86_64)
check_c_source_compiles("#if !defined(__aarch64__) && !defined(_M_ARM64)\n#error\n#endif\nint main(void){}" CAS_FOR_ARM64)
set(instruction_sets scalar)
if(CAS_FOR_X86_64)
    list(APPEND instruction_sets sse2 avx2 avx512)
elseif(CAS_FOR_ARM64)
    list(APPEND instruction_sets neon)
endif()

# Compiles part of libcas with the settings that its promises rest on. They come after the parent project's flags, and
# so override them.
function(cas_add_objects target)
    add_library(${target} OBJECT)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
                                               INTERPROCEDURAL_OPTIMIZATION OFF UNITY_BUILD OFF)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(${target} PRIVATE cas_warnings)
    if(MSVC)
        target_compile_options(${target} PRIVATE /fp:precise)
    else()
        target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno -fno-lto)
        # GCC 12's vectoriser fuses a multiply and an add whenever it has the instruction, -ffp-contract=off or not.
        target_compile_options(${target} PRIVATE $<$<BOOL:${CAS_FOR_X86_64}>:-mno-avx>)
    endif()
endfunction()

cas_add_objects(cas_objects)
set(shared_objects cas_objects)
if(WIN32 AND CAS_SHARED)
    # Objects that are marked for export would make whatever links the static library export libcas too.
    set(shared_objects cas_dll_objects)
    cas_add_objects(cas_dll_objects)
    target_compile_definitions(cas_dll_objects PRIVATE CAS_BUILDING_SHARED)
endif()

set(kernel_objects)
foreach(set IN LISTS instruction_sets)
    cas_add_objects(cas_kernels_${set})
    target_compile_definitions(cas_kernels_${set} PRIVATE CAS_KERNEL_${set})
    # In code that is vectors already, GCC packs the scalars around them too, which only costs time.
    target_compile_options(cas_kernels_${set} PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
    list(APPEND kernel_objects $<TARGET_OBJECTS:cas_kernels_${set}>)
endforeach()
if(CAS_FOR_X86_64)
    target_compile_options(cas_kernels_avx2 PRIVATE $<IF:$<BOOL:${MSVC}>,/arch:AVX2,-mavx2>)
    target_compile_options(cas_kernels_avx512 PRIVATE $<IF:$<BOOL:${MSVC}>,/arch:AVX512,-mavx512f>)
endif()

function(cas_add_sources)
    target_sources(cas_objects PRIVATE ${ARGN})
    if(TARGET cas_dll_objects)
        target_sources(cas_dll_objects PRIVATE ${ARGN})
    endif()
endfunction()

# Sources that are written over base/vector.h, and compiled once for each instruction set.
function(cas_add_kernels)
    foreach(set IN LISTS instruction_sets)
        target_sources(cas_kernels_${set} PRIVATE ${ARGN})
    endforeach()
endfunction()

foreach(module base geometry world lane mlp nav roam train)
    add_subdirectory(${module})
endforeach()

function(cas_add_library target kind objects)
    add_library(${target} ${kind} $<TARGET_OBJECTS:${objects}> ${kernel_objects})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME cas LINKER_LANGUAGE C)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    if(UNIX)
        target_link_libraries(${target} PRIVATE m)
    endif()
endfunction()

cas_add_library(cas STATIC cas_objects)
add_library(cas::cas ALIAS cas)

if(CAS_SHARED)
    cas_add_library(cas_shared SHARED ${shared_objects})
    add_library(cas::shared ALIAS cas_shared)
    set_target_properties(cas_shared PROPERTIES EXPORT_NAME shared VERSION ${PROJECT_VERSION}
                                                SOVERSION ${PROJECT_VERSION_MAJOR})
    if(MSVC)
        # The static library is already cas.lib.
        set_target_properties(cas_shared PROPERTIES ARCHIVE_OUTPUT_NAME cas_dll)
    else()
        # Linking with -ffast-math or -Ofast adds start-up code that flushes denormals in every program that loads us.
        target_link_options(cas_shared PRIVATE -O2 -fno-fast-math -fno-unsafe-math-optimizations)
    endif()
    if(WIN32)
        # cas.dll from every compiler, which is the name that bindings look for.
        set_target_properties(cas_shared PROPERTIES PREFIX "")
    endif()
endif()
