# A game whose own flags would change libcas's arithmetic if they got through.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

set(CMAKE_C_FLAGS "-Ofast -ffast-math -ffp-contract=fast -march=native -flto")
add_subdirectory(../../.. libcas)

find_package(Threads REQUIRED)
add_executable(determinism ../main.c ../scenarios.c)
target_link_libraries(determinism PRIVATE cas::cas Threads::Threads)
