tryst_tests(sim tryst_sim)
