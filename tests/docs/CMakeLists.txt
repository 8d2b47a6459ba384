file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/README.md
     ${PROJECT_SOURCE_DIR}/docs/tutorials/*.md ${PROJECT_SOURCE_DIR}/docs/lessons/*.md
     ${PROJECT_SOURCE_DIR}/docs/tasks/*.md ${PROJECT_SOURCE_DIR}/docs/models/*.md
     ${PROJECT_SOURCE_DIR}/docs/reference/*.md)
foreach(page IN LISTS pages)
  string(REGEX REPLACE "^docs/|\\.md$" "" name ${page})
  add_test(NAME docs.${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_pages.py --programs $<TARGET_FILE_DIR:tryst> ${page}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

# Commands that cannot run here appear in ctest's summary, so that a page's pass does not hide them.
add_test(NAME docs.marked_commands COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_pages.py --skipped)
set_tests_properties(docs.marked_commands PROPERTIES SKIP_RETURN_CODE 77)

add_test(NAME docs.links COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_links.py)
add_test(NAME docs.checker COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/checker_test.py)
