# The toolchain of the presets that need Clang: the version that CI uses, or else the system's own.
find_program(CMAKE_CXX_COMPILER NAMES clang++-22 clang++ REQUIRED)
