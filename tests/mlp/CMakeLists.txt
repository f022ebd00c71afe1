cas_add_tests(mlp backprop classic create file fit frozen run)
target_compile_definitions(mlp_frozen PRIVATE FROZEN_FOLDER="${PROJECT_SOURCE_DIR}/tests/consumers/frozen")
set(locale_tests mlp_file)

if(TARGET cas_tool)
    cas_add_tests(mlp sheet)
    target_link_libraries(mlp_sheet PRIVATE cas_tool)
    list(APPEND locale_tests mlp_sheet)
endif()

find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(TARGET cas_command AND Python3_FOUND AND UNIX AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME mlp_command COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_command.py
                                      $<TARGET_FILE:cas_command> ${CMAKE_C_COMPILER})
else()
    message(STATUS "libcas: leaving out the tests of cas train, which need the command and Python")
endif()

cas_use_german_locale(${locale_tests})
