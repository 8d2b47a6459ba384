tryst_tests(traces tryst_traces)
