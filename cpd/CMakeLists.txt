find_package(zstd REQUIRED)
set(zstd zstd::libzstd_shared)
if(NOT TARGET ${zstd})
  set(zstd zstd::libzstd_static)
endif()

option(CHASE_AVX512 "Compile the builder for AVX-512 too" OFF)
if(CHASE_AVX512)
  add_compile_definitions(CHASE_AVX512)
endif()

if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC spills vectors of 32 bytes to a stack that Windows aligns only to 16.
  add_compile_options(-Wa,-muse-unaligned-vector-move)
endif()

# Maps, graphs and queries: all that a program needs to use a database that is already built.
file(GLOB searches CONFIGURE_DEPENDS oracle/*.cpp search/*.cpp)
add_library(chase_query
  ${searches}
  database/column_index.cpp
  database/container.cpp
  database/corner_queries.cpp
  database/corners.cpp
  database/database.cpp
  database/database_base.cpp
  database/database_file.cpp
  database/distance_index.cpp
  database/distance_index_file.cpp
  database/distance_index_v1.cpp
  database/graph_database.cpp
  database/packed_rows.cpp
  database/rows_builder.cpp
  database/skip_index.cpp
  database/tables.cpp
  database/tables_reader.cpp
  graph/graph.cpp
  grid/cell.cpp
  grid/components.cpp
  grid/map.cpp
  grid/map_file.cpp
  grid/map_generator.cpp
  grid/scenario_file.cpp
  grid/scenario_generator.cpp
  grid/sight.cpp
  support/atomic_file.cpp
  support/crc32.cpp
  support/descriptor.cpp
  support/error.cpp
  support/input_file.cpp
  support/instruction_set.cpp
  support/line_reader.cpp
  support/mapped_file.cpp
  support/platform.cpp
  support/table_memory.cpp
  support/text.cpp)
add_library(chase::query ALIAS chase_query)
target_include_directories(chase_query PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(chase_query PUBLIC cxx_std_20)
target_link_libraries(chase_query PRIVATE ${zstd})

# A project that includes Chase only to query it need not have the builder's dependencies.
set(need QUIET)
if(PROJECT_IS_TOP_LEVEL OR CHASE_MTS OR CHASE_AGENTS)
  set(need REQUIRED)
endif()
foreach(package Threads ZLIB hwy)
  if(CHASE_BUILDER)
    find_package(${package} ${need})
    if(NOT ${package}_FOUND)
      message(STATUS "Chase: there is no chase::build, since ${package} was not found")
      set(CHASE_BUILDER OFF)
    endif()
  endif()
endforeach()

option(CHASE_C_LIBRARY "Build chase::c, the shared library of chase.h" ${PROJECT_IS_TOP_LEVEL})
if(CHASE_C_LIBRARY OR CHASE_TESTS)
  add_subdirectory(c)
endif()

if(NOT CHASE_BUILDER)
  return()
endif()

# Building, writing and verifying databases.
add_library(chase_build
  build/blocks.cpp
  build/build.cpp
  build/cell_tree.cpp
  build/checkpoint.cpp
  build/column_order.cpp
  build/corner_ground.cpp
  build/corner_sweep.cpp
  build/distance_labels.cpp
  build/hierarchy.cpp
  build/layout.cpp
  build/min_plus.cpp
  build/multilevel_cut.cpp
  build/open_ground.cpp
  build/plain_rows.cpp
  build/region.cpp
  build/row_source.cpp
  build/shards.cpp
  build/straight_cut.cpp
  build/sweep.cpp
  build/verify.cpp
  database/container_writer.cpp
  database/database_writer.cpp
  graph/dimacs.cpp
  graph/move_graph.cpp
  support/gzip.cpp
  support/parallel.cpp)
add_library(chase::build ALIAS chase_build)
target_link_libraries(chase_build
  PUBLIC chase::query
  PRIVATE Threads::Threads hwy::hwy ZLIB::ZLIB ${zstd})
if(NOT PROJECT_IS_TOP_LEVEL AND NOT CHASE_INSTALL)
  set_target_properties(chase_build PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(CHASE_MTS OR CHASE_AGENTS)
  add_subdirectory(harness)
endif()
