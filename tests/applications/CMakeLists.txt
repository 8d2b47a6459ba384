# Debian's mpi4py is installed for Debian's Python.
find_program(TRYST_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(topic sites regions tolerance)
  add_test(NAME applications.${topic} COMMAND ${TRYST_SYSTEM_PYTHON} -B -m unittest -v test_${topic}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(applications.${topic} PROPERTIES ENVIRONMENT TRYST=$<TARGET_FILE:tryst>)
endforeach()
