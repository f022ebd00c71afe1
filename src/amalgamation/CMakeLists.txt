# The whole library as cas.c and cas.h.
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
    message(STATUS "libcas: leaving out the amalgamation, which needs Python")
    return()
endif()

get_target_property(sources cas SOURCES)
get_target_property(kernels cas_kernels_scalar SOURCES)
list(FILTER sources INCLUDE REGEX "\\.c$")
file(GLOB_RECURSE headers ${PROJECT_SOURCE_DIR}/include/*.h ${PROJECT_SOURCE_DIR}/src/*.h)
set(folder ${PROJECT_BINARY_DIR}/amalgamation)
add_custom_command(OUTPUT ${folder}/cas.c ${folder}/cas.h
                   COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/amalgamate.py
                           --version ${PROJECT_VERSION} --output ${folder} ${sources} ${kernels}
                   DEPENDS amalgamate.py c_names.py ${sources} ${kernels} ${headers} VERBATIM)
if(CAS_INSTALL)
    add_custom_target(amalgamation ALL DEPENDS ${folder}/cas.c)
    install(FILES ${folder}/cas.c ${folder}/cas.h DESTINATION ${CMAKE_INSTALL_DATADIR}/libcas/amalgamation)
else()
    add_custom_target(amalgamation DEPENDS ${folder}/cas.c)
endif()
