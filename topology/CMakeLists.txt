find_package(Boost REQUIRED)
tryst_layer(topology USES sim)
target_link_libraries(tryst_topology PRIVATE Boost::headers)
