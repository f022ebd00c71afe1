cas_add_kernels(fan_kernel.c)
