find_package(fmt REQUIRED)
tryst_layer(sim LINKS fmt::fmt)
