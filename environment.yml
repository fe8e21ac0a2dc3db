# What Sluice is built with and runs on. scripts/run creates it.
name: sluice
channels: [conda-forge]
dependencies:
  - gxx_linux-64=14
  - cmake=4.4
  - ninja=1.13
  - mold=2.40
  - ccache=4.14
  - antlr=4.13.1
  - thrift-compiler=0.22
  # antlr-cpp-runtime installs GoogleTest 1.11's headers over those of any other version.
  - gtest=1.11
  - gmock=1.11
  - antlr-cpp-runtime=4.13.1
  - cli11=2.7
  - icu=78
  - jwt-cpp=0.7
  - libboost-devel=1.91
  - libcurl=8
  - libduckdb=1.5.1
  - libsqlite=3
  - libthrift=0.22
  - mimalloc=3.2
  - openssl=3
  - prometheus-cpp=1.3
  - spdlog=1.17
  - yaml-cpp=0.8
