find_package(yaml-cpp CONFIG REQUIRED)

sluice_layer(policy)
target_link_libraries(sluice_policy PUBLIC sluice_grammar PRIVATE yaml-cpp::yaml-cpp)
