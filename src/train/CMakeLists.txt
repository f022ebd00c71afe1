cas_add_sources(adam.c fit.c regressor.c table.c)
cas_add_kernels(backprop_kernel.c)
cas_add_sources(episode.c evolve.c generate.c pilot_parameters.c stored_scene.c trainer.c)
