cas_add_sources(adam.c fit.c learner.c table.c)
cas_add_kernels(backprop_kernel.c)
