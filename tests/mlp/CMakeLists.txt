cas_add_tests(mlp run)
