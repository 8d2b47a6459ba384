tryst_layer(workload USES sim)
