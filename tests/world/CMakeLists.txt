cas_add_tests(world queries grid colliders input memory snapshot steering bvh mesh_queries mesh_footprints)
