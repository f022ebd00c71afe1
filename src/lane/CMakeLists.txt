cas_add_sources(change.c classic.c contact.c draw.c guard.c line.c line_build.c maze.c pack.c plan.c report.c route.c
                runner.c snapshot.c step.c track.c traffic.c view.c view_casts.c view_colliders.c)
