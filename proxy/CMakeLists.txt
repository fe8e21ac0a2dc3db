find_package(CURL REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(jwt-cpp CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)
find_library(DUCKDB_LIBRARY duckdb REQUIRED)
find_program(THRIFT_COMPILER thrift REQUIRED)
find_library(THRIFT_LIBRARY thrift REQUIRED)

# Beside the embedded texts, where the layer finds its other generated headers.
set(generated ${PROJECT_BINARY_DIR}/embedded/sluice_proxy)
add_custom_command(
  OUTPUT ${generated}/tcli_types.cpp ${generated}/tcli_types.h
  COMMAND ${THRIFT_COMPILER} -nowarn --gen cpp:moveable_types,no_default_operators,no_ostream_operators
          -out ${generated} ${CMAKE_CURRENT_SOURCE_DIR}/compat/thrift/tcli.thrift
  DEPENDS compat/thrift/tcli.thrift)
add_custom_target(sluice_thrift_source DEPENDS ${generated}/tcli_types.cpp)
add_dependencies(sluice_generated sluice_thrift_source)

sluice_layer(proxy)
sluice_join_folders(sluice_proxy)
target_link_libraries(sluice_proxy
  PUBLIC sluice_policy Boost::json Boost::url OpenSSL::SSL spdlog::spdlog Threads::Threads
  PRIVATE CURL::libcurl ${DUCKDB_LIBRARY} ICU::uc ICU::i18n jwt-cpp::jwt-cpp prometheus-cpp::core SQLite3::SQLite3)
add_dependencies(sluice_proxy sluice_thrift_source)
target_sources(sluice_proxy PRIVATE ${generated}/tcli_types.cpp)
set_source_files_properties(${generated}/tcli_types.cpp PROPERTIES COMPILE_OPTIONS -w)
target_link_libraries(sluice_proxy PRIVATE ${THRIFT_LIBRARY})
# Asio's own functions are compiled once, in asio.cpp, not in every file that includes them.
target_compile_definitions(sluice_proxy PUBLIC BOOST_ASIO_SEPARATE_COMPILATION)
# Coroutine frames then come from operator new, which is quicker than Asio's cache of two, and which sanitizers can watch.
target_compile_definitions(sluice_proxy PUBLIC BOOST_ASIO_DISABLE_AWAITABLE_FRAME_RECYCLING)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS SLUICE_VERSION="${PROJECT_VERSION}")

file(GLOB_RECURSE embedded_texts CONFIGURE_DEPENDS *.sql *.txt)
list(FILTER embedded_texts EXCLUDE REGEX "CMakeLists")
foreach(text IN LISTS embedded_texts)
  sluice_embed(sluice_proxy ${text})
endforeach()
