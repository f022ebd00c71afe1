# On this platform alone. `run` builds the same program for the others.
find_package(Threads REQUIRED)
add_executable(same_bits main.c scenarios.c)
set_target_properties(same_bits PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
target_link_libraries(same_bits PRIVATE cas::cas Threads::Threads cas_warnings)
add_test(NAME same_bits_on_every_simd_path_and_thread_count COMMAND same_bits)
