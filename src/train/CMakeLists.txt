cas_add_sources(adam.c fit.c learner.c table.c)
cas_add_kernels(backprop_kernel.c)
cas_add_sources(drill.c evolve.c generate.c genome.c stored_scene.c trainer.c)
