cas_add_sources(cast.c changes.c collider.c find.c footprint.c pairs.c shortlist.c snapshot.c tree.c tree_build.c
                tree_home.c volume.c world.c)
cas_add_kernels(cast_kernel.c fan_kernel.c pairs_kernel.c search_kernel.c)
