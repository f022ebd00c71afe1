cas_add_tests(world queries colliders input memory snapshot steering tree)
