# The replay writer. It needs nothing but libcas. Include it as "replay/replay.h".

set(modules palette.js recording.js moment.js camera.js height_map.js storeys.js level.js pen.js features.js lanes.js)
list(APPEND modules picture.js panel.js timeline.js pointer.js player.js)
list(JOIN modules "," module_names)
list(TRANSFORM modules PREPEND viewer/)
add_custom_command(
    OUTPUT page.c
    COMMAND ${CMAKE_COMMAND} -D VIEWER=${CMAKE_CURRENT_SOURCE_DIR}/viewer -D MODULES=${module_names} -D OUTPUT=page.c
            -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS embed.cmake viewer/page.html viewer/page.css ${modules}
    VERBATIM)

add_library(cas_replay STATIC frames.c plan.c recording.c replay.c scenery.c write.c page.c)
target_sources(cas_replay PRIVATE collider_contact.c contact_check.c level.c track_zones.c)
target_include_directories(cas_replay PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(cas_replay PRIVATE _CRT_SECURE_NO_WARNINGS)
target_link_libraries(cas_replay PUBLIC cas $<$<BOOL:${UNIX}>:m> PRIVATE cas_warnings)
