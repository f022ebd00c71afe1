cas_add_sources(agent.c corners.c crowd.c detour.c dodge.c draw.c escape.c explore.c goal.c guard.c guide.c
                move.c neighbors.c options.c report.c search.c sense.c shunt.c snapshot.c step.c target.c
                think.c yield.c)
cas_add_kernels(children_kernel.c claim_kernel.c dodge_kernel.c drive_kernel.c gap_kernel.c neighbors_kernel.c
                traffic_kernel.c)
