# The NuGet package and the Unity package, in the build's folder csharp/.
if(NOT TARGET cas_shared OR NOT TARGET amalgamation)
    return()
endif()

set(CAS_CSHARP_LIBRARIES "" CACHE STRING "Shared libraries of other platforms to package, as in win-x64=/builds/cas.dll")

set(processor ${CMAKE_SYSTEM_PROCESSOR})
if(APPLE AND CMAKE_OSX_ARCHITECTURES)
    set(processor "${CMAKE_OSX_ARCHITECTURES}")
endif()
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${processor}" runtime)
string(REGEX REPLACE "-.*;.*" "" runtime "${runtime}") # A universal library serves both processors.
string(REPLACE windows win runtime ${runtime})
string(REPLACE darwin osx runtime ${runtime})
string(REPLACE aarch64 arm64 runtime ${runtime})
string(REGEX REPLACE "x86_64|amd64" x64 runtime ${runtime})
string(REGEX REPLACE "armv7.*" arm runtime ${runtime})

find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
    add_custom_target(csharp
        COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/pack.py --version ${PROJECT_VERSION}
                --output ${PROJECT_BINARY_DIR}/csharp --amalgamation ${PROJECT_BINARY_DIR}/amalgamation
                $<$<BOOL:${CAS_WERROR}>:--werror> ${runtime}=$<TARGET_FILE:cas_shared> ${CAS_CSHARP_LIBRARIES}
        COMMAND_EXPAND_LISTS VERBATIM)
    add_dependencies(csharp amalgamation cas_shared)
endif()
