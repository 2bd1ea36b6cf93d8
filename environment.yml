# What the build takes from conda-forge, on every system but Debian 12.
name: hlsl-layout
channels: [conda-forge]
dependencies:
  - clang=22.1
  - clangxx=22.1
  - clangdev=22.1
  - llvmdev=22.1
  - lld=22.1
  # Otherwise the newest is taken, and the binary would need a C library as new.
  - sel(linux): sysroot_linux-64=2.28
  - cmake
  - ninja
  - cli11
  - glm
  - gmock
  - gtest
  - libboost-devel
  - libxml2-devel
  - nlohmann_json
  - nodejs=22
  - pugixml
  - python=3.12
  - zlib
  - zstd
