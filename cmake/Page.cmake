# tryst_page(TARGET FOLDER)
#
# Bundles FOLDER/main.js, and compiles it into TARGET with the style sheets, the system's D3 and
# D3's licence, as tryst::embedded::page_parts. Without esbuild or D3 the parts are empty, and
# --html says what it needs.
function(tryst_page target folder)
  find_program(TRYST_ESBUILD esbuild)
  find_file(TRYST_D3 d3.min.js PATHS /usr/share/nodejs/d3/dist DOC "The bundle of D3 5")
  set(TRYST_D3_LICENCES /usr/share/doc/node-d3/copyright
      /usr/share/doc/node-d3-scale-chromatic/copyright CACHE STRING "The notices of D3's bundle")

  file(GLOB_RECURSE modules CONFIGURE_DEPENDS ${folder}/*.js ${folder}/*.css)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${modules})
  set(script "")
  set(library "")
  set(licence "")
  if(TRYST_ESBUILD AND TRYST_D3)
    execute_process(COMMAND ${TRYST_ESBUILD} main.js --bundle --log-level=warning
                    WORKING_DIRECTORY ${folder} OUTPUT_VARIABLE script COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND ${CMAKE_COMMAND} -E cat ${TRYST_D3_LICENCES}
                    OUTPUT_VARIABLE licence COMMAND_ERROR_IS_FATAL ANY)
    file(READ ${TRYST_D3} library)
  endif()
  execute_process(COMMAND ${CMAKE_COMMAND} -E cat style.css sweep/style.css lesson/style.css
                  WORKING_DIRECTORY ${folder} OUTPUT_VARIABLE style COMMAND_ERROR_IS_FATAL ANY)

  set(parts ${PROJECT_BINARY_DIR}/generated/page_parts)
  foreach(part library licence script style)
    file(CONFIGURE OUTPUT ${parts}/${part}.txt CONTENT "@${part}@" @ONLY)
  endforeach()
  tryst_embed(${target} page_parts ${parts}/*.txt)
endfunction()
