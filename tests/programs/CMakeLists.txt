find_package(nlohmann_json REQUIRED)
tryst_tests(programs tryst_programs nlohmann_json::nlohmann_json)
add_dependencies(programs_tests tryst)
target_compile_definitions(programs_tests PRIVATE TRYST_BINARY_DIR="${PROJECT_BINARY_DIR}")
