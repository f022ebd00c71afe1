# A folder includes only those before it.

cas_add_sources(vehicle/vehicle_move.c vehicle/vehicle_pose.c vehicle/vehicle_room.c)
cas_add_kernels(vehicle/drive_kernel.c)

cas_add_sources(neighbors/neighbor_grid.c neighbors/neighbor_list.c)
cas_add_kernels(neighbors/neighbor_kernel.c)

cas_add_sources(goal/among_areas.c goal/congestion.c goal/crossing.c goal/fleeing.c goal/gathering.c goal/goal.c
                goal/goal_path.c goal/goal_progress.c goal/goal_track.c goal/guide.c goal/link_queue.c
                goal/path_changes.c goal/pursuit.c goal/spreading.c goal/target.c goal/transients.c)

cas_add_sources(steer/holder.c steer/observation.c steer/sensors.c steer/steer.c)
cas_add_kernels(steer/direction_kernel.c steer/gap_kernel.c steer/traffic_kernel.c)

cas_add_sources(recover/back_off.c recover/circling.c recover/clear_landing.c recover/escape.c recover/explore.c
                recover/give_way.c recover/keep_right.c recover/recover.c recover/right_of_way.c recover/step_aside.c
                recover/three_point_turn.c recover/waiting_line.c)

cas_add_sources(guard/dodge.c guard/safe_move.c guard/slide.c)
cas_add_kernels(guard/claim_kernel.c guard/dodge_kernel.c)

cas_add_sources(group/blob.c group/group_center.c group/ranks.c group/slot_fitting.c group/slot_set.c
                group/slot_sharing.c)

cas_add_sources(crowd/agent.c crowd/agent_goals.c crowd/agent_options.c crowd/agent_soundness.c crowd/agent_status.c
                crowd/crowd.c crowd/crowd_bodies.c crowd/crowd_draw.c crowd/crowd_ground.c crowd/crowd_paths.c
                crowd/crowd_report.c crowd/crowd_fields.c crowd/crowd_snapshot.c crowd/crowd_step.c crowd/decision.c
                crowd/first_crowd_format.c crowd/link_crossing.c crowd/link_turns.c crowd/path_service.c)
cas_add_sources(crowd/agent_pushes.c crowd/body_index.c crowd/crowd_groups.c crowd/crowd_queries.c crowd/slot_swaps.c
                crowd/remote_control.c)
