# The Python package. It is left out where Python's headers or nanobind are not found.
if(SKBUILD)
  set(need REQUIRED)
else()
  set(need QUIET)
endif()
find_package(Python 3.10 ${need} COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  find_package(nanobind 2 ${need} CONFIG)
endif()
if(NOT nanobind_FOUND)
  return()
endif()

if(SKBUILD)
  # A wheel's package holds the whole installation.
  set(folder .)
else()
  set(folder lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages/tryst)
endif()
set(built ${PROJECT_BINARY_DIR}/${folder})
file(RELATIVE_PATH to_programs ${built} ${PROJECT_BINARY_DIR}/bin)

nanobind_add_module(tryst_python NB_SUPPRESS_WARNINGS NOMINSIZE core.cpp)
# nanobind's own sources are not held to our warnings or linters.
target_compile_options(nanobind-static PRIVATE -w)
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(tryst_python PRIVATE tryst_cli ${CMAKE_DL_LIBS})
target_compile_definitions(tryst_python PRIVATE TRYST_PROGRAMS="${to_programs}"
                                                TRYST_VERSION="${PROJECT_VERSION}")
add_dependencies(tryst_python tryst)
set_target_properties(tryst_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${built}
                                              INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS tryst_python LIBRARY DESTINATION ${folder} COMPONENT python)
install(DIRECTORY tryst/ DESTINATION ${folder} COMPONENT python PATTERN __pycache__ EXCLUDE)

# PYTHONPATH=build/python/path imports the package without installing it.
file(GLOB modules CONFIGURE_DEPENDS tryst/*)
list(FILTER modules EXCLUDE REGEX __pycache__)
file(MAKE_DIRECTORY ${built})
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${built}/${name} SYMBOLIC)
endforeach()
cmake_path(GET built PARENT_PATH site_packages)
file(CREATE_LINK ${site_packages} ${CMAKE_CURRENT_BINARY_DIR}/path SYMBOLIC)
set(TRYST_PYTHON ${Python_EXECUTABLE} PARENT_SCOPE)
