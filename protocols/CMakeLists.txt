tryst_layer(protocols USES collectives topology)
