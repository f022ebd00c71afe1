cas_add_sources(bytes.c check.c dispatch.c host.c maths.c record.c slots.c status.c)
