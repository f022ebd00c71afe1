# Generated levels, which the examples, the tests and the benchmark share. Include "levels/level.h" or
# "levels/building.h".
add_library(cas_levels STATIC level.c flood.c town.c cave.c maze.c building.c)
target_include_directories(cas_levels PUBLIC ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(cas_levels PUBLIC cas PRIVATE cas_warnings)
