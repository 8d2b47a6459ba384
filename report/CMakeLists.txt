find_package(nlohmann_json REQUIRED)

# Without cmark-gfm, `tryst lessons` says what it needs.
find_package(PkgConfig REQUIRED)
pkg_check_modules(cmark QUIET IMPORTED_TARGET libcmark-gfm)
# Debian packs the extensions apart.
find_file(TRYST_CMARK_EXTENSIONS cmark-gfm-extension_api.h HINTS ${cmark_INCLUDE_DIRS})
if(cmark_FOUND AND TRYST_CMARK_EXTENSIONS)
  tryst_layer(report USES study validate LINKS nlohmann_json::nlohmann_json
              EXCLUDE "/report/lessons/markdown_absent")
  target_link_libraries(tryst_report PRIVATE PkgConfig::cmark)
else()
  tryst_layer(report USES study validate LINKS nlohmann_json::nlohmann_json
              EXCLUDE "/report/lessons/markdown\\.cpp")
endif()
tryst_page(tryst_report ${CMAKE_CURRENT_SOURCE_DIR}/html/page)

# So that a change to the page's script or style compiles only this file again.
set_source_files_properties(html/page.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
