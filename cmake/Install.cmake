# What `cmake --install` and `cpack` deliver. The program finds its runners in bin/ and its recorders
# in lib/ of its own prefix, so the tree may be moved.
include(CMakePackageConfigHelpers)

set(helpers "")
foreach(mpi IN LISTS TRYST_MPI_LIBRARIES)
  list(APPEND helpers tryst-runner-${mpi} tryst-recorder-${mpi})
endforeach()
if(TARGET tryst-runner-simgrid)
  list(APPEND helpers tryst-runner-simgrid)
endif()
# A site's own MPI, or libraries in a home folder, are not on the loader's path.
set_target_properties(tryst ${helpers} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS tryst ${helpers} RUNTIME DESTINATION bin LIBRARY DESTINATION lib)

set(staged ${PROJECT_BINARY_DIR}/staged)
file(MAKE_DIRECTORY ${staged})
install(PROGRAMS packaging/tryst-testbed DESTINATION bin)
install(DIRECTORY validate/testbed DESTINATION share/tryst USE_SOURCE_PERMISSIONS)

add_custom_command(
  OUTPUT ${staged}/man1/tryst.1 ${staged}/tryst.bash ${staged}/_tryst
  COMMAND tryst manual -o ${staged}/man1
  COMMAND tryst completion bash > ${staged}/tryst.bash
  COMMAND tryst completion zsh > ${staged}/_tryst
  DEPENDS tryst)
add_custom_target(manual ALL DEPENDS ${staged}/man1/tryst.1)
install(DIRECTORY ${staged}/man1 DESTINATION share/man)
install(FILES ${staged}/tryst.bash DESTINATION share/bash-completion/completions RENAME tryst)
install(FILES ${staged}/_tryst DESTINATION share/zsh/site-functions)
install(FILES README.md LICENSE DESTINATION share/doc/tryst)
install(DIRECTORY docs examples DESTINATION share/doc/tryst USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE)
include(cmake/Lessons.cmake)

set(library_modules fmt zlib ${Lua_MODULE_NAME} pugixml yaml-cpp libzstd libdw libelf hwloc)
if(TRYST_OTF2 AND otf2_FOUND)
  list(APPEND library_modules otf2)
endif()
configure_file(cmake/TrystConfig.cmake.in ${staged}/TrystConfig.cmake @ONLY)
write_basic_package_version_file(${staged}/TrystConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS tryst_library EXPORT TrystTargets ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
install(FILES api/tryst.hpp DESTINATION include/tryst)
install(EXPORT TrystTargets NAMESPACE Tryst:: DESTINATION lib/cmake/Tryst)
install(FILES ${staged}/TrystConfig.cmake ${staged}/TrystConfigVersion.cmake
        DESTINATION lib/cmake/Tryst)

set(CPACK_GENERATOR DEB)
# The Python package is left out: it is built for one Python, and pip installs it for any.
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} Tryst Unspecified /)
set(CPACK_PACKAGE_CONTACT "The Tryst project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "It models protocols, NIC offload, collectives and rank mapping, and calibrates itself on real MPI.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "openmpi-bin | mpich")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "iproute2, libsimgrid-dev")
include(CPack)
