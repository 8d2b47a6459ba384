if(NOT TRYST_PYTHON)
  return()
endif()

# Each study checks its own findings, and `check` runs its small form.
file(GLOB studies CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/studies/*/*.py)
foreach(script IN LISTS studies)
  cmake_path(GET script PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  set(check ${CMAKE_CURRENT_SOURCE_DIR}/check ${TRYST_PYTHON} ${PROJECT_BINARY_DIR}/python/path ${folder})
  add_test(NAME studies.${name} COMMAND ${check})

  file(STRINGS ${script} reads_data REGEX "lab\\.data\\(")
  if(reads_data)
    add_test(NAME studies.${name}.on_public_data COMMAND ${check} ${shared_data})
    set_tests_properties(studies.${name}.on_public_data PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endforeach()
