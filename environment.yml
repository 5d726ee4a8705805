# All that scripts/quickstart and scripts/test need, without root; see docs/platforms.md.
name: chase
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64
  - gxx # gives it the name c++
  - sysroot_linux-64 2.28.* # so that the program runs on a cluster's older nodes
  - cmake >=3.25
  - make

  - fmt
  - libarchive
  - libboost-devel
  - libcurl
  - libhwy
  - libpng
  - nlohmann_json
  - openssl
  - tomlplusplus
  - utfcpp
  - yaml-cpp
  - zlib
  - zstd

  # Scenes
  - eigen
  - geos
  - nanoflann

  # Sweeps and builds over several machines. Delete it to use a cluster's own MPI.
  - openmpi

  # The Python module
  - python >=3.11
  - numpy >=2
  - pybind11

  # Tests
  - benchmark
  - binutils
  - gtest
  - gymnasium >=1.1
  - pandas
  - pkgconf
  - pytest
  - scipy
  - selenium
