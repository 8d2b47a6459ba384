find_package(CLI11 REQUIRED)
tryst_layer(cli USES report EXCLUDE "/cli/main\\.cpp$")
target_link_libraries(tryst_cli PRIVATE CLI11::CLI11)
target_compile_definitions(tryst_cli PRIVATE TRYST_VERSION="${PROJECT_VERSION}")
tryst_embed(tryst_cli completion_scripts ${CMAKE_CURRENT_SOURCE_DIR}/completion/*sh)

# CLI11 takes long to optimise and runs once, so it has a unit of its own that is not optimised.
set_source_files_properties(options/syntax.cpp PROPERTIES COMPILE_OPTIONS -O0
                                                          SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(tryst main.cpp)
target_link_libraries(tryst PRIVATE tryst_cli)
add_dependencies(tryst program_support)
