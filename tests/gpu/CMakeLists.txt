find_package(nlohmann_json REQUIRED)
tryst_tests(gpu tryst_validate nlohmann_json::nlohmann_json)
add_dependencies(gpu_tests tryst)
