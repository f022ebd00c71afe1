cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

find_package(cas 1.0 REQUIRED)

add_executable(static_game ../main.c ../walk.c)
target_link_libraries(static_game PRIVATE cas::cas)

add_executable(shared_game ../main.c ../walk.c)
target_link_libraries(shared_game PRIVATE cas::shared)
