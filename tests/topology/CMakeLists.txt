tryst_tests(topology tryst_topology)
