# Sensing the level, which the pilot shares.
cas_add_sources(area_costs.c body_options.c host_casts.c moving_obstacles.c view.c view_sweep.c)
cas_add_kernels(disc_sweep_kernel.c)

# The ground.
cas_add_sources(faces.c ground_march.c ground_support.c outline.c outline_sweep.c patch_cache.c patch_faces.c
                patch_layout.c patch_marks.c patch_nodes.c patch_outline.c view_ground.c)
cas_add_kernels(edge_sweep_kernel.c outline_kernel.c triangle_list_kernel.c)

# Tiles.
cas_add_sources(body_class.c focus.c survey.c survey_spot.c tile_build.c tile_cache.c tile_flood.c tile_joints.c
                tile_markup.c tile_portals.c tile_search.c tile_sight.c)

# Paths.
cas_add_sources(corner_pool.c graph_search.c islands.c nav_map.c nearest_node.c plan_ends.c plan_search.c planner.c
                string_pulling.c tile_way.c)

# The public calls.
cas_add_sources(nav_draw.c nav_queries.c nav_snapshot.c navigator.c)
