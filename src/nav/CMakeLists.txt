cas_add_sources(ground.c host_casts.c moving_obstacles.c view.c view_sweep.c)
cas_add_kernels(disc_sweep_kernel.c)
