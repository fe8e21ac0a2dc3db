find_package(ICU REQUIRED COMPONENTS uc)
find_program(ANTLR4 antlr4 REQUIRED)
find_path(ANTLR4_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_library(ANTLR4_LIBRARY NAMES libantlr4-runtime.a antlr4-runtime REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/antlr)
add_custom_command(
  OUTPUT ${generated}/SqlParser.cpp ${generated}/SqlParser.h
  COMMAND ${ANTLR4} -Dlanguage=Cpp -Werror -no-listener -no-visitor -package sluice::sql::syntax -o ${generated}
          SqlParser.g4
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS SqlParser.g4)
add_custom_target(sluice_parser_source DEPENDS ${generated}/SqlParser.cpp)
add_dependencies(sluice_generated sluice_parser_source)

sluice_layer(grammar)
add_dependencies(sluice_grammar sluice_parser_source)
target_sources(sluice_grammar PRIVATE ${generated}/SqlParser.cpp)
set_source_files_properties(${generated}/SqlParser.cpp PROPERTIES COMPILE_OPTIONS -w)
target_include_directories(sluice_grammar SYSTEM PRIVATE ${generated} ${ANTLR4_INCLUDE_DIR})
target_link_libraries(sluice_grammar PRIVATE ICU::uc ${ANTLR4_LIBRARY})
