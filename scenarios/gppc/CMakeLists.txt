# The entry alone, as one library, with no more than the competition's Ubuntu 22.04 has.
cmake_minimum_required(VERSION 3.22)
project(ChaseEntry LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Its zstd and Highway come without files for CMake, so those in ubuntu/ call this.
function(chase_find_plainly name header target)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  if(NOT TARGET ${target})
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${${name}_INCLUDE_DIR})
    target_link_libraries(${target} INTERFACE ${${name}_LIBRARY})
  endif()
  set(${name}_FOUND TRUE PARENT_SCOPE)
endfunction()
list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/ubuntu)

add_subdirectory(../.. chase)

file(STRINGS ${hwy_INCLUDE_DIR}/hwy/highway.h old_highway REGEX "^#define HWY_MAJOR 0")
if(old_highway)
  target_include_directories(chase_build SYSTEM BEFORE PRIVATE ubuntu)
  target_compile_definitions(chase_build PRIVATE HWY_SVE_256=0 HWY_SVE2_128=0)
endif()

add_library(chase_gppc_entry STATIC
  entry.cpp $<TARGET_OBJECTS:chase_build> $<TARGET_OBJECTS:chase_query>)
target_link_libraries(chase_gppc_entry PRIVATE chase::build)
