# Defines cas::cas, the static library, and cas::shared if that was built. Neither depends on another package.
include("${CMAKE_CURRENT_LIST_DIR}/casTargets.cmake")

# With BUILD_SHARED_LIBS there is no static library.
if(NOT TARGET cas::cas)
    add_library(cas::cas INTERFACE IMPORTED)
    set_target_properties(cas::cas PROPERTIES INTERFACE_LINK_LIBRARIES cas::shared)
endif()
