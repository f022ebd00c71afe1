# Generated levels, which the examples, the tests and the benchmark share. Include "levels/level.h".
add_library(cas_levels STATIC level.c flood.c town.c cave.c maze.c)
target_include_directories(cas_levels PUBLIC ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(cas_levels PUBLIC cas::cas PRIVATE cas_warnings)
