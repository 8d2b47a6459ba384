tryst_tests(mapping tryst_mapping)
