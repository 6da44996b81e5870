# find_package(Decant) gives the target Decant::plugin, and decant_add_plugin(NAME SOURCE...).

if(NOT TARGET Decant::plugin)
  get_filename_component(decant_headers "${CMAKE_CURRENT_LIST_DIR}/../../../include" ABSOLUTE)
  add_library(Decant::plugin INTERFACE IMPORTED)
  set_target_properties(Decant::plugin PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${decant_headers}")
endif()

function(decant_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE Decant::plugin)
  set_target_properties(${name} PROPERTIES
    PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
endfunction()
