cmake_minimum_required(VERSION 3.22...3.25) # the program needs 3.25
project(Chase VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Moving-target search with compressed path databases")

include(scripts/cmake/options.cmake)
list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/scripts/cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(scripts/cmake/conda.cmake)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()

# These settings hold in this folder and below. None reaches a project that includes Chase.
set(BUILD_SHARED_LIBS OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON) # a static library does not wait for those that it links
set(CMAKE_POSITION_INDEPENDENT_CODE ON) # plug-ins and the Python module link the static libraries

# Fused multiply-add would round distances differently from one processor to the next.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -ffp-contract=off -fno-semantic-interposition
                    $<$<BOOL:${CHASE_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
  # It would warn from within GCC 12's std::stable_sort, and Google Benchmark's macros.
  add_compile_options(-Wno-deprecated-declarations -Wno-c2y-extensions)
endif()

add_subdirectory(cpd)
if(CHASE_MTS)
  add_subdirectory(mts)
endif()
if(CHASE_AGENTS)
  add_subdirectory(agents)
endif()
if(CHASE_PROGRAM)
  add_subdirectory(scenarios)
endif()

if(CHASE_INSTALL)
  include(scripts/cmake/install.cmake)
endif()
if(CHASE_INSTALL AND CHASE_PROGRAM AND PROJECT_IS_TOP_LEVEL)
  include(scripts/cmake/debian.cmake)
endif()

if(CHASE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(CHASE_UNITY)
  include(scripts/cmake/unity.cmake)
  chase_group_units(${PROJECT_SOURCE_DIR})
endif()
