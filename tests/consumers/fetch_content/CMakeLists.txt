cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

include(FetchContent)
FetchContent_Declare(cas GIT_REPOSITORY ${LIBCAS_URL} GIT_TAG ${LIBCAS_COMMIT})
FetchContent_MakeAvailable(cas)

add_executable(game ../main.c ../walk.c)
target_link_libraries(game PRIVATE cas::cas)
install(TARGETS game)
