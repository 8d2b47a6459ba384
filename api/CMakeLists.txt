tryst_layer(api USES study)

# What is installed: the layers in one archive, and the header as <tryst/tryst.hpp>.
get_target_property(layers tryst_api TRYST_VISIBLE_LAYERS)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:tryst_\\0>")
add_library(tryst_library STATIC ${layers})
set_target_properties(tryst_library PROPERTIES OUTPUT_NAME tryst EXPORT_NAME tryst
                                               LINKER_LANGUAGE CXX)
target_compile_features(tryst_library INTERFACE cxx_std_17)
