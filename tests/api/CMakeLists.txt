tryst_tests(api tryst_api)
