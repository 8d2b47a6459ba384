# Until these layers have sources, their headers are enough for the library.
foreach(layer collectives protocols)
  if(NOT TARGET tryst_${layer})
    add_library(tryst_${layer} INTERFACE)
    set_target_properties(tryst_${layer} PROPERTIES TRYST_VISIBLE_LAYERS "collectives;protocols")
  endif()
endforeach()

find_package(PkgConfig REQUIRED)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)
tryst_layer(study USES mapping protocols traces)
target_link_libraries(tryst_study PRIVATE PkgConfig::toml)
tryst_embed(tryst_study presets ${PROJECT_SOURCE_DIR}/machines/*.toml)
