tryst_tests(validate tryst_validate)
add_dependencies(validate_tests tryst)
