set(check ${CMAKE_CURRENT_SOURCE_DIR}/check ${PROJECT_BINARY_DIR})
add_test(NAME install.Prefix COMMAND ${check} prefix)
add_test(NAME install.Package COMMAND ${check} package)

# The test builds the example as a user would. This copy is for the compiler's warnings and the linter.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/tryst)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/api/tryst.hpp ${CMAKE_CURRENT_BINARY_DIR}/tryst/tryst.hpp SYMBOLIC)
add_library(library_example OBJECT ${PROJECT_SOURCE_DIR}/examples/library/hypercube.cpp)
target_include_directories(library_example PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
