# Debian's Selenium is installed for Debian's Python.
find_program(TRYST_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME browser.pages COMMAND ${TRYST_SYSTEM_PYTHON} -B -m unittest discover -v
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(browser.pages PROPERTIES ENVIRONMENT TRYST=$<TARGET_FILE:tryst>)
