cas_add_sources(change.c classic_rule.c contact.c free_intervals.c line.c line_build.c pack.c route.c runner.c
                runner_draw.c runner_guard.c runner_plan.c runner_view.c runner_view_casts.c runner_view_colliders.c
                track.c track_report.c track_snapshot.c track_step.c traffic.c)
