find_package(nlohmann_json REQUIRED)
tryst_layer(report USES study LINKS nlohmann_json::nlohmann_json)
