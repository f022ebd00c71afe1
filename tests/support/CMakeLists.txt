find_package(Threads REQUIRED)
add_library(cas_test_support STATIC support.c)
target_include_directories(cas_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(cas_test_support PUBLIC cas PkgConfig::CMOCKA Threads::Threads m PRIVATE cas_warnings)
