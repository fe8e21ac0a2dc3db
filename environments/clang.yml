# The formatter, the linter and the fuzzer's compiler.
name: sluice-clang
channels: [conda-forge]
dependencies:
  - clang-tools=22.1
  - clangxx=22.1
  - compiler-rt=22.1
