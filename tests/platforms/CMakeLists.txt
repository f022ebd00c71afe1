# On this platform alone. `run` builds the same program for the others.
find_package(Threads REQUIRED)
add_executable(determinism main.c scenarios.c)
set_target_properties(determinism PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
target_link_libraries(determinism PRIVATE cas Threads::Threads cas_warnings)
add_test(NAME deterministic_on_every_simd_path_and_thread_count COMMAND determinism)
