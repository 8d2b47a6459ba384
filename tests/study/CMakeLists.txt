tryst_tests(study tryst_study)
