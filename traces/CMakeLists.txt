tryst_layer(traces USES workload)
