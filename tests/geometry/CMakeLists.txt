cas_add_tests(geometry cast overlap triangle)
