find_package(nlohmann_json REQUIRED)

# Without cmark-gfm, `tryst lessons` says what it needs.
find_library(TRYST_CMARK cmark-gfm)
find_library(TRYST_CMARK_EXTENSIONS cmark-gfm-extensions)
find_path(TRYST_CMARK_HEADERS cmark-gfm-extension_api.h)
if(TRYST_CMARK AND TRYST_CMARK_EXTENSIONS AND TRYST_CMARK_HEADERS)
  tryst_layer(report USES study validate LINKS nlohmann_json::nlohmann_json
              EXCLUDE "/report/lessons/markdown_absent")
  target_link_libraries(tryst_report PRIVATE ${TRYST_CMARK_EXTENSIONS} ${TRYST_CMARK})
  target_include_directories(tryst_report SYSTEM PRIVATE ${TRYST_CMARK_HEADERS})
else()
  tryst_layer(report USES study validate LINKS nlohmann_json::nlohmann_json
              EXCLUDE "/report/lessons/markdown\\.cpp")
endif()
tryst_page(tryst_report ${CMAKE_CURRENT_SOURCE_DIR}/html/page)

# So that a change to the page's script or style compiles only this file again.
set_source_files_properties(html/page.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
