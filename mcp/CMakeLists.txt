sluice_layer(mcp)
sluice_join_folders(sluice_mcp)
target_link_libraries(sluice_mcp PUBLIC sluice_proxy)
