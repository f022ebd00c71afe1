# Defines cas::cas, the static library, and cas::shared if that was built. Neither depends on another package.
include("${CMAKE_CURRENT_LIST_DIR}/casTargets.cmake")
