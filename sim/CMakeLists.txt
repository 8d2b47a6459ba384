find_package(fmt REQUIRED)
find_package(ZLIB REQUIRED)
tryst_layer(sim LINKS fmt::fmt ZLIB::ZLIB)
