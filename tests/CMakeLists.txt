find_package(GTest 1.18 CONFIG REQUIRED)

# The tests themselves need no speed, and take several times as long to compile with it.
if(NOT SLUICE_FUZZ)
  add_compile_options(-O0)
endif()

# Each folder of *_test.cpp files is one program, linked to the layer that its path starts with.
file(GLOB_RECURSE test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  grammar/*_test.cpp policy/*_test.cpp proxy/*_test.cpp mcp/*_test.cpp cli/*_test.cpp)
foreach(file IN LISTS test_files)
  cmake_path(GET file PARENT_PATH folder)
  string(REGEX MATCH "^[a-z]+" layer ${folder})
  string(REPLACE "/" "_" program ${folder}_tests)
  if(NOT TARGET ${program})
    add_executable(${program})
    # GoogleTest comes first, ahead of the old copy of its headers that ANTLR's runtime installs.
    target_link_libraries(${program} PRIVATE GTest::gmock_main sluice_${layer} Boost::json)
    target_include_directories(${program} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    add_test(NAME ${program} COMMAND ${program} --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
  target_sources(${program} PRIVATE ${file})
endforeach()

# Without libFuzzer they are not built, but the linter still reads them.
foreach(fuzzer IN ITEMS sql:policy yaml:policy json_rpc:mcp thrift:proxy)
  string(REGEX MATCH "(.*):(.*)" _ ${fuzzer})
  set(program ${CMAKE_MATCH_1}_fuzzer)
  if(SLUICE_FUZZ)
    add_executable(${program} fuzz/${program}.cpp)
    target_link_options(${program} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${program} OBJECT EXCLUDE_FROM_ALL fuzz/${program}.cpp)
  endif()
  target_link_libraries(${program} PRIVATE sluice_${CMAKE_MATCH_2} Boost::headers)
  target_include_directories(${program} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()
