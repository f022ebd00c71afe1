cas_add_sources(bytes.c check.c dispatch.c host.c maths.c slots.c status.c)
