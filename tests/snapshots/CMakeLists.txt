cas_add_tests(snapshots frozen migration track_migration contents)
foreach(test snapshots_frozen snapshots_migration snapshots_track_migration)
    target_compile_definitions(${test} PRIVATE FROZEN_FOLDER="${PROJECT_SOURCE_DIR}/tests/consumers/frozen")
endforeach()
