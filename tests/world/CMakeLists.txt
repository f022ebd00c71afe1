cas_add_tests(world queries grid colliders input markup memory snapshot steering bvh)
cas_add_tests(world mesh_colliders mesh_queries mesh_shapes mesh_footprints mesh_levels)
