tryst_layer(mapping USES topology)
