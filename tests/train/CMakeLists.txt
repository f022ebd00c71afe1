cas_add_tests(train simulator)
target_link_libraries(train_simulator PRIVATE roam_yard)
