cas_add_sources(broadphase.c cast.c changes.c collider.c find.c footprint.c grid.c grid_plan.c move.c nearest.c pairs.c
                shift.c shortlist.c snapshot.c tree.c tree_build.c tree_home.c volume.c world.c)
cas_add_kernels(fan_kernel.c grid_cells_kernel.c grid_pairs_kernel.c ray_kernel.c search_kernel.c
                tree_pairs_kernel.c tree_ray_kernel.c)
