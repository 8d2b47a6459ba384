find_package(tomlplusplus REQUIRED)
tryst_layer(machine USES protocols hardware)
target_link_libraries(tryst_machine PRIVATE tomlplusplus::tomlplusplus)
tryst_embed(tryst_machine presets ${PROJECT_SOURCE_DIR}/machines/*.toml)
