# Makes the library sluice_<name> from the sources below the current folder.
# Its include path holds that folder alone, so a header of a layer that it does not link is not found.
function(sluice_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/(main|allocator)\\.cpp$")
  add_library(sluice_${name} STATIC ${sources})
  set(include_root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${name} SYMBOLIC)
  target_include_directories(sluice_${name} PUBLIC ${include_root})
endfunction()

# Compiles each folder of a layer as one file. Reading Boost's headers once a folder saves most of the time.
# So within a folder, names in unnamed namespaces must not clash.
function(sluice_join_folders target)
  if(NOT SLUICE_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC takes a source file that is included for a header.
  target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "/(asio|version)\\.cpp$|/embedded/(engine|kernels|translate)/")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Lets a target's sources write `constexpr std::string_view text =` and then `#include "<file name>.inc"`.
function(sluice_embed target file)
  cmake_path(GET file FILENAME name)
  file(READ ${file} text)
  set(folder ${PROJECT_BINARY_DIR}/embedded/${target})
  file(CONFIGURE OUTPUT ${folder}/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
