find_package(ICU REQUIRED COMPONENTS uc)

sluice_layer(grammar)
target_link_libraries(sluice_grammar PRIVATE ICU::uc)
