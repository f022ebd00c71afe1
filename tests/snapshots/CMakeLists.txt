cas_add_tests(snapshots frozen)
target_compile_definitions(snapshots_frozen PRIVATE FROZEN_FOLDER="${PROJECT_SOURCE_DIR}/tests/consumers/frozen")
