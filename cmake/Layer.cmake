# tryst_layer(NAME [USES layer...] [LINKS library...] [EXCLUDE regex])
#
# Makes the library tryst_NAME from the sources below the current folder. They may include only
# the layers in USES, and theirs: any other include fails the build. So does a cycle of includes
# between the folders below the current one, in which even the EXCLUDEd sources count.
function(tryst_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "USES;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCLUDE}")
  endif()

  add_library(tryst_${name} STATIC ${sources})
  target_include_directories(tryst_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(tryst_${name} PUBLIC ${arg_LINKS})
  # The Python module is a shared library. With hidden symbols, its code is as fast as a program's.
  set_target_properties(tryst_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

  set(visible ${name})
  foreach(used IN LISTS arg_USES)
    target_link_libraries(tryst_${name} PUBLIC tryst_${used})
    get_target_property(theirs tryst_${used} TRYST_VISIBLE_LAYERS)
    list(APPEND visible ${theirs})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set_target_properties(tryst_${name} PROPERTIES TRYST_VISIBLE_LAYERS "${visible}")

  add_custom_command(
    TARGET tryst_${name} PRE_LINK
    COMMAND ${CMAKE_COMMAND} "-DVISIBLE=${visible}" "-DSOURCES=${sources}"
            -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}
            -P ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake
    VERBATIM)
endfunction()
