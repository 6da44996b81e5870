# Compiles the JavaScript of this folder into the program, as script::runtime_file.
file(GLOB runtime_scripts CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${runtime_scripts})

set(runtime_cases "")
foreach(path IN LISTS runtime_scripts)
  cmake_path(GET path STEM stem)
  file(READ ${path} text)
  string(APPEND runtime_cases "  if (name == \"${stem}\") return R\"script(${text})script\";\n")
endforeach()

file(CONFIGURE OUTPUT script_runtime_files.cpp @ONLY CONTENT [[
#include "script/runtime_files.h"

std::string_view decant::script::runtime_file(std::string_view name) {
@runtime_cases@
  return {};
}
]])
target_sources(decant_script PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/script_runtime_files.cpp)
