find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)
find_program(PYTEST NAMES pytest-3 pytest REQUIRED)
include(GoogleTest)

set(CHASE_SHARED_DIR "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH
    "Test data that Chase does not ship, such as movingai/SET/*.map; see CONTRIBUTING.md")

add_library(chase_test_support support/reference.cpp support/samples.cpp)
target_link_libraries(chase_test_support PUBLIC chase::build)

# One program of GoogleTest cases, each of which CTest sees on its own.
function(chase_add_tests name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE chase_test_support GTest::gmock_main ${ARG_LIBRARIES})
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>) # they compile longer than they run
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST)
endfunction()

file(GLOB parts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
