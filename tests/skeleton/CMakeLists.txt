find_package(nlohmann_json REQUIRED)
tryst_tests(skeleton tryst_study nlohmann_json::nlohmann_json)
add_dependencies(skeleton_tests tryst)
