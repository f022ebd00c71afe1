find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(CMOCKA QUIET IMPORTED_TARGET cmocka)
endif()
if(NOT CMOCKA_FOUND)
    message(STATUS "libcas: leaving out the tests, which need cmocka and pkg-config")
    return()
endif()

add_subdirectory(support)

# cas_add_tests(<module> <name>...) makes the program and the test <module>_<name> from each test_<name>.c.
function(cas_add_tests module)
    foreach(name IN LISTS ARGN)
        add_executable(${module}_${name} test_${name}.c)
        set_target_properties(${module}_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
        target_link_libraries(${module}_${name} PRIVATE cas_test_support cas_warnings)
        add_test(NAME ${module}_${name} COMMAND ${module}_${name})
    endforeach()
endfunction()

# Every folder with a CMakeLists.txt is part of the build, but for those that are projects of their own.
file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(FILTER lists EXCLUDE REGEX "^(support|consumers)/")
foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
