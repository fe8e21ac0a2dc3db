# What Sluice is built with and runs on. scripts/run creates it.
name: sluice
channels: [conda-forge]
dependencies:
  - gxx_linux-64=16
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  # The generator's version is the runtime's.
  - antlr=4.13.1
  - antlr-cpp-runtime=4.13.1
  - thrift-compiler=0.22
  - cli11=2.7
  - icu=78
  - jwt-cpp=0.7
  - libboost-devel=1.91
  - libcurl=8
  - libduckdb=1.5.1
  - libsqlite=3
  - libthrift=0.22
  - mimalloc=3.4
  # libduckdb is not built for OpenSSL 4.
  - openssl=3
  - prometheus-cpp=1.3
  - spdlog=1.17
  - yaml-cpp=0.8
