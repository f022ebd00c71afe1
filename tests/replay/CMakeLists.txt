# The viewer's own checks need Node.js and Chromium, and are in ./run.
if(TARGET cas_replay)
    cas_add_tests(replay census record)
    target_link_libraries(replay_census PRIVATE cas_replay)
    target_link_libraries(replay_record PRIVATE cas_replay)
    cas_use_german_locale(replay_record)
endif()
