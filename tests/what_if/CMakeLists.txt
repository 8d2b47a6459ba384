find_package(nlohmann_json REQUIRED)
tryst_tests(what_if tryst_study nlohmann_json::nlohmann_json)
add_dependencies(what_if_tests tryst)
target_compile_definitions(what_if_tests PRIVATE TRYST_PROGRAM="$<TARGET_FILE:tryst>")
