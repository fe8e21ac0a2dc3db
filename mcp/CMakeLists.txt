sluice_layer(mcp)
target_link_libraries(sluice_mcp PUBLIC sluice_proxy)
