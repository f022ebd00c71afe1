cas_add_sources(bytes.c check.c dispatch.c host.c maths.c record.c slots.c status.c)
cas_add_kernels(rounding_kernel.c)
