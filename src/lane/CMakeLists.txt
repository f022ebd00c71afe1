cas_add_sources(change.c change_queue.c classic_rule.c contact.c free_intervals.c hurdles.c lane_costs.c line.c
                line_bends.c line_build.c line_smooth.c moves.c orders.c pack.c passage.c road_rules.c route.c runner.c
                runner_draw.c runner_guard.c runner_guard_world.c runner_plan.c runner_view.c runner_view_casts.c
                runner_view_colliders.c sideways.c track.c track_fields.c track_report.c track_snapshot.c track_step.c
                traffic.c zone_search.c zones.c)
