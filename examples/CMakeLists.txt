# Short programs to copy from. Those that write replays link the replay writer too, and the army its town.
foreach(example first ray_queries broadphase_pairs own_sensors train_from_c lane_race kart_circuit free_roam army)
    add_executable(${example} ${example}.c)
    target_compile_definitions(${example} PRIVATE _CRT_SECURE_NO_WARNINGS)
    target_link_libraries(${example} PRIVATE cas cas_warnings $<$<BOOL:${UNIX}>:m>)
endforeach()
target_link_libraries(lane_race PRIVATE cas_replay)
target_link_libraries(kart_circuit PRIVATE cas_replay)
target_link_libraries(free_roam PRIVATE cas_replay)
target_link_libraries(army PRIVATE cas_levels)

add_subdirectory(play)
