cmake_minimum_required(VERSION 3.29)
project(decant VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

find_package(Threads REQUIRED)

# Every library comes from one environment, so all sources share one include path.
find_path(DEPENDENCY_HEADERS arrow/api.h REQUIRED)
cmake_path(GET DEPENDENCY_HEADERS PARENT_PATH DEPENDENCY_PREFIX)
include_directories(src)
include_directories(SYSTEM ${DEPENDENCY_HEADERS})
link_directories(${DEPENDENCY_PREFIX}/lib ${DEPENDENCY_PREFIX}/lib/mariadb)
add_link_options(LINKER:--as-needed)
# The sanitizers' tables need ten million relocations, which would double the time of each start.
add_link_options($<$<AND:$<CONFIG:Debug>,$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>>:-no-pie>)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Werror=return-type)
add_compile_definitions(FMT_SHARED PCRE2_CODE_UNIT_WIDTH=8)

# One target for each folder under src/. They are object libraries because steps register
# themselves: nothing refers to their symbols.
add_library(rooms INTERFACE)
function(room name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/cli/main.cpp$")
  if(sources)
    add_library(decant_${name} OBJECT ${sources})
    target_link_libraries(rooms INTERFACE $<TARGET_OBJECTS:decant_${name}> decant_${name} ${ARGN})
  endif()
endfunction()

room(base fmt Threads::Threads)
room(values arrow icuuc icui18n mpdec absl_time absl_time_zone)
room(graph)
room(net curl)
room(options)
room(files parquet simdjson snappy zip z bz2 pcre2-8 expat pugixml xml2 xslt exslt)
room(spill)
room(query ${CMAKE_DL_LIBS})
room(expr crypto pugixml z)
room(script crypto ${DEPENDENCY_PREFIX}/lib/quickjs/libquickjs.a)
include(src/script/runtime/embed.cmake)
room(db pq mariadb ssl crypto sqlite3 odbc odbcinst ${CMAKE_DL_LIBS})
room(sdk)
room(state)
room(documents pugixml yaml-cpp)
room(engine)
room(steps)
room(entries)
room(check)
room(copy)
room(trial)
room(plugins ${CMAKE_DL_LIBS})
room(cluster)
room(sqoop pugixml)
room(server simdjson crypto)
room(cli)

# What plug-ins build against, laid out as in an installed tree.
target_include_directories(decant_plugins PRIVATE plugin/include)
configure_file(plugin/include/decant/plugin.h include/decant/plugin.h COPYONLY)
configure_file(plugin/cmake/DecantConfig.cmake lib/cmake/Decant/DecantConfig.cmake COPYONLY)
add_library(example_plugin MODULE EXCLUDE_FROM_ALL examples/plugin/check_digits.cpp)
target_include_directories(example_plugin PRIVATE plugin/include)

file(GLOB xml_sources CONFIGURE_DEPENDS src/files/xml/*.cpp)
set_source_files_properties(${xml_sources} PROPERTIES
  COMPILE_OPTIONS "-isystem;${DEPENDENCY_HEADERS}/libxml2")

set_source_files_properties(src/base/version.cpp PROPERTIES
  COMPILE_DEFINITIONS DECANT_VERSION="${PROJECT_VERSION}")

# The designer's page is built by Node.js, or taken from the cache, and kept inside the program.
set(page ${CMAKE_BINARY_DIR}/designer)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS designer/src/*)
add_custom_command(OUTPUT ${page}/designer.js
  COMMAND tools/designer.sh page ${page}
  DEPENDS ${page_sources} designer/index.html designer/package-lock.json designer/vite.config.ts
  WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}
  COMMENT "Building the designer's page")
set_source_files_properties(src/server/page.cpp PROPERTIES
  OBJECT_DEPENDS ${page}/designer.js COMPILE_OPTIONS -Wa,-I${page})
# Optimising cpp-httplib takes a minute, and gains nothing for one user.
set_source_files_properties(src/server/http.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(decant src/cli/main.cpp)
target_link_libraries(decant PRIVATE rooms)

file(GLOB_RECURSE unit_test_sources CONFIGURE_DEPENDS tests/unit/*.cpp)
add_executable(unit_tests ${unit_test_sources})
target_compile_options(unit_tests PRIVATE -O0)
target_link_libraries(unit_tests PRIVATE rooms gtest gtest_main)

# A program for each file in tests/fuzz/targets. `fuzzers` builds them all.
file(GLOB fuzz_driver_sources CONFIGURE_DEPENDS tests/fuzz/driver/*.cpp)
add_library(fuzz_driver OBJECT EXCLUDE_FROM_ALL ${fuzz_driver_sources})
add_custom_target(fuzzers)
file(GLOB fuzz_targets CONFIGURE_DEPENDS tests/fuzz/targets/*.cpp)
foreach(source ${fuzz_targets})
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${source})
  target_compile_options(fuzz_${name} PRIVATE -O0)
  target_link_libraries(fuzz_${name} PRIVATE rooms fuzz_driver)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
