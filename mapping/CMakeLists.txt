find_package(Threads REQUIRED)
tryst_layer(mapping USES topology LINKS Threads::Threads)
