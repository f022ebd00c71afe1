# The viewer's own checks need Node.js and Chromium, and are in ./run.
if(TARGET cas_replay)
    cas_add_tests(replay contact_check record)
    target_link_libraries(replay_contact_check PRIVATE cas_replay)
    target_link_libraries(replay_record PRIVATE cas_replay)
    cas_use_german_locale(replay_record)
endif()
