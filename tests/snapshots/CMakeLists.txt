cas_add_tests(snapshots frozen migration track_migration contents records releases world_tables track_tables crowd_tables)
foreach(test snapshots_frozen snapshots_migration snapshots_track_migration snapshots_releases)
    target_compile_definitions(${test} PRIVATE FROZEN_FOLDER="${PROJECT_SOURCE_DIR}/tests/consumers/frozen")
endforeach()
