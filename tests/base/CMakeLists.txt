cas_add_tests(base base)
