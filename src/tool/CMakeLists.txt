# The `cas` command, and the parts of it that the tests, the fuzzers and the sandbox use too.

# Files, text, options and brains. Include them as "tool/text.h".
add_library(cas_tool STATIC brains.c command_line.c input.c interrupt.c output.c problem.c text.c)
target_sources(cas_tool PRIVATE brain_file.c columns.c csv_fields.c progress.c sheet.c)
target_include_directories(cas_tool PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(cas_tool PRIVATE _XOPEN_SOURCE=700 _CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
target_link_libraries(cas_tool PUBLIC cas::cas $<$<BOOL:${UNIX}>:m> PRIVATE cas_warnings)

find_path(JANSSON_INCLUDE_DIR jansson.h)
find_library(JANSSON_LIBRARY jansson)
if(NOT JANSSON_INCLUDE_DIR OR NOT JANSSON_LIBRARY)
    message(STATUS "libcas: leaving out the cas command and the scene reader, which need Jansson")
    return()
endif()

# Scene files, and setting them up in libcas. Include "tool/scene.h" and "tool/scene_runner.h".
add_library(cas_scene STATIC face_triangles.c field.c scene.c scene_runner.c scene_world.c)
target_include_directories(cas_scene SYSTEM PRIVATE ${JANSSON_INCLUDE_DIR})
target_link_libraries(cas_scene PUBLIC cas_tool PRIVATE ${JANSSON_LIBRARY} cas_warnings)

find_path(TINYOBJLOADER_INCLUDE_DIR tiny_obj_loader.h)
find_library(TINYOBJLOADER_LIBRARY tinyobjloader_double)
if(CMAKE_CXX_COMPILER_LOADED AND TINYOBJLOADER_INCLUDE_DIR AND TINYOBJLOADER_LIBRARY)
    set_target_properties(cas_scene PROPERTIES CAS_READS_MESHES ON CXX_STANDARD 17 CXX_EXTENSIONS OFF)
    target_sources(cas_scene PRIVATE obj_file.cpp)
    target_compile_definitions(cas_scene PRIVATE TINYOBJLOADER_USE_DOUBLE)
    target_include_directories(cas_scene SYSTEM PRIVATE ${TINYOBJLOADER_INCLUDE_DIR})
    target_link_libraries(cas_scene PRIVATE ${TINYOBJLOADER_LIBRARY})
else()
    message(STATUS "libcas: leaving out the reading of OBJ files, which needs tinyobjloader and a C++ compiler")
    target_sources(cas_scene PRIVATE obj_file_left_out.c)
endif()

add_executable(cas_command host_options.c main.c outcome.c run.c trace.c)
set_target_properties(cas_command PROPERTIES OUTPUT_NAME cas)
target_link_libraries(cas_command PRIVATE cas_scene cas_replay cas_warnings)
target_sources(cas_command PRIVATE describe.c export.c info.c train.c train_simulator.c train_table.c)
install(TARGETS cas_command)

find_package(OpenMP QUIET COMPONENTS C)
if(OpenMP_C_FOUND)
    target_link_libraries(cas_command PRIVATE OpenMP::OpenMP_C)
else()
    message(STATUS "libcas: leaving out the cas command's threads, which need OpenMP")
endif()
