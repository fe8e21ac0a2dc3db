# GoogleTest has its own folder, because antlr-cpp-runtime installs an old version's headers over any other.
name: sluice-googletest
channels: [conda-forge]
dependencies:
  - gtest=1.18
