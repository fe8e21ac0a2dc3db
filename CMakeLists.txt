cmake_minimum_required(VERSION 4.4)
project(sluice VERSION 0.2.0 LANGUAGES CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Sluice needs GCC 16 or later, not ${CMAKE_CXX_COMPILER_VERSION}. scripts/build installs it.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# A release must not name the folder that it was built in.
add_compile_options("$<$<CONFIG:Release>:-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=>")

option(SLUICE_MIMALLOC "Allocate with mimalloc (not under sanitizers)" OFF)
option(SLUICE_UNITY "Compile a folder at a time, which is quicker from scratch and slower after an edit" ON)
option(SLUICE_FUZZ "Link the fuzzers with libFuzzer (needs Clang)" OFF)

include(cmake/layers.cmake)
include(CTest)

find_package(Threads REQUIRED)
find_package(Boost 1.91 CONFIG REQUIRED COMPONENTS json url)

# Everything that must be generated before a source file can be read, by a compiler or a linter.
add_custom_target(sluice_generated)

add_subdirectory(grammar)
add_subdirectory(policy)
add_subdirectory(proxy)
add_subdirectory(mcp)
add_subdirectory(cli)
add_subdirectory(packaging)
if(BUILD_TESTING)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
