find_package(nlohmann_json REQUIRED)
tryst_layer(report USES study validate LINKS nlohmann_json::nlohmann_json)
tryst_page(tryst_report ${CMAKE_CURRENT_SOURCE_DIR}/html/page)

# So that a change to the page's script or style compiles only this file again.
set_source_files_properties(html/page.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
