find_program(CAS_DOXYGEN doxygen)
if(NOT CAS_DOXYGEN)
    message(STATUS "libcas: leaving out the docs target, which needs Doxygen")
    return()
endif()

add_custom_target(docs
    COMMAND ${CMAKE_COMMAND} -E env CAS_VERSION=${PROJECT_VERSION} CAS_DOCS_OUTPUT=${CMAKE_CURRENT_BINARY_DIR}
            ${CAS_DOXYGEN} docs/Doxyfile
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMENT "Writing ${CMAKE_CURRENT_BINARY_DIR}/html/index.html"
    VERBATIM)
