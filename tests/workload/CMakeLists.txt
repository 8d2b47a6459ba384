tryst_tests(workload tryst_workload)
