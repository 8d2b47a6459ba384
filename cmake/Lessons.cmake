# The lessons as pages, in share/tryst/lessons. Making them needs cmark-gfm, esbuild and D3, and
# runs their C programs inside the simulator, whose libraries cannot be preloaded from a path with a
# space or a colon.
include(CMakeDependentOption)
set(can_preload ON)
if(PROJECT_BINARY_DIR MATCHES "[ :]")
  set(can_preload OFF)
endif()
cmake_dependent_option(TRYST_LESSONS "Build the lessons' pages" ON
                       "TRYST_CMARK_HEADERS;TRYST_ESBUILD;TRYST_D3;can_preload" OFF)
if(NOT TRYST_LESSONS)
  message(STATUS "The lessons' pages are left out: see cmake/Lessons.cmake")
  return()
endif()

set(lesson_pages ${PROJECT_BINARY_DIR}/share/tryst/lessons)
file(GLOB lesson_sources CONFIGURE_DEPENDS docs/lessons/* examples/lessons/*)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/lessons.stamp
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${lesson_pages}
  COMMAND ${CMAKE_COMMAND} -E env TRYST_CC=${CMAKE_C_COMPILER}
          $<TARGET_FILE:tryst> lessons docs/lessons --files examples/lessons -o ${lesson_pages}
  COMMAND ${CMAKE_COMMAND} -E touch ${PROJECT_BINARY_DIR}/lessons.stamp
  DEPENDS tryst ${lesson_sources}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Making the lessons' pages"
  VERBATIM)
add_custom_target(lessons ALL DEPENDS ${PROJECT_BINARY_DIR}/lessons.stamp)
install(DIRECTORY ${lesson_pages} DESTINATION share/tryst)
