cas_add_tests(snapshots frozen migration contents)
foreach(test snapshots_frozen snapshots_migration)
    target_compile_definitions(${test} PRIVATE FROZEN_FOLDER="${PROJECT_SOURCE_DIR}/tests/consumers/frozen")
endforeach()
