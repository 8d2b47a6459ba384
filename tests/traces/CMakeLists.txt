tryst_tests(traces tryst_validate fuzz_readers)
add_dependencies(traces_tests tryst)
