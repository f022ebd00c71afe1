cas_add_sources(brain.c file.c run.c shape.c)
cas_add_kernels(network_kernel.c)
