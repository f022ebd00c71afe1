set(names arguments behaviour casts classic meshes moves patterns promise queries skill snapshot track vehicles zones)
cas_add_tests(lane ${names})

add_library(lane_race_support STATIC race.c)
target_link_libraries(lane_race_support PUBLIC cas_test_support PRIVATE cas_warnings)
foreach(name IN LISTS names)
    target_link_libraries(lane_${name} PRIVATE lane_race_support)
endforeach()

# Prints the tables of docs/lanes.md. Given that page, it fails unless they stand there as printed.
add_executable(lane_tables tables.c)
target_link_libraries(lane_tables PRIVATE lane_race_support cas_warnings)
add_test(NAME lane_tables COMMAND lane_tables ${PROJECT_SOURCE_DIR}/docs/lanes.md)
