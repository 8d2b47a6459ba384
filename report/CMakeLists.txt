find_package(nlohmann_json REQUIRED)
tryst_layer(report USES study validate LINKS nlohmann_json::nlohmann_json)
