find_package(CLI11 CONFIG REQUIRED)

sluice_layer(cli)
sluice_join_folders(sluice_cli)
target_link_libraries(sluice_cli PUBLIC sluice_mcp CLI11::CLI11)
file(GLOB configs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.yaml)
foreach(config IN LISTS configs)
  sluice_embed(sluice_cli ${config})
endforeach()

add_library(sluice_allocator INTERFACE)
if(SLUICE_MIMALLOC)
  find_package(mimalloc CONFIG REQUIRED)
  target_sources(sluice_allocator INTERFACE allocator.cpp)
  target_link_libraries(sluice_allocator INTERFACE mimalloc)
endif()

add_executable(sluice main.cpp)
target_link_libraries(sluice PRIVATE sluice_cli sluice_allocator)
