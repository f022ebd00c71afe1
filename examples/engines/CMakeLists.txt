# A project of its own, which finds an installed libcas as a game would.
cmake_minimum_required(VERSION 3.21)
project(cas_engines LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(cas 1.1 REQUIRED)

find_package(box2d REQUIRED)
if(NOT box2d_VERSION MATCHES "^2\\.4(\\.|$)")
    message(FATAL_ERROR "The Box2D example is for Box2D 2.4, whose API is not that of version ${box2d_VERSION}")
endif()
add_executable(box2d_yard box2d/yard.cpp)
target_link_libraries(box2d_yard PRIVATE cas::cas box2d::box2d)

find_package(PkgConfig REQUIRED)
pkg_check_modules(BULLET REQUIRED IMPORTED_TARGET bullet)
add_library(bullet_level STATIC bullet/level.cpp)
target_link_libraries(bullet_level PUBLIC cas::cas PkgConfig::BULLET)
foreach(name roam lanes)
    add_executable(bullet_${name} bullet/${name}.cpp)
    target_link_libraries(bullet_${name} PRIVATE bullet_level)
endforeach()
