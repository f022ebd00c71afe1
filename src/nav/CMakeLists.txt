cas_add_sources(ground.c host_casts.c view.c)
cas_add_kernels(disc_sweep_kernel.c)
