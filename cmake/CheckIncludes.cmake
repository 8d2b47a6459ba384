# Fails if one of SOURCES includes a project header from outside the VISIBLE layers.
list(JOIN VISIBLE "|" allowed)
foreach(source IN LISTS SOURCES)
  file(STRINGS ${source} includes REGEX "^#include \"")
  list(FILTER includes EXCLUDE REGEX "\"(${allowed}|generated)/")
  if(includes)
    message(FATAL_ERROR "${source}: ${includes} is outside its layers (${allowed})")
  endif()
endforeach()
