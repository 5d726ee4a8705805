# The tests of cpd and the C example, against a Chase that was built and installed for another
# platform. scripts/platforms/ has the scripts that use it.
cmake_minimum_required(VERSION 3.25)
project(ChasePortTests LANGUAGES C CXX)

find_package(Chase REQUIRED COMPONENTS build c)
find_package(GTest CONFIG REQUIRED)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
file(GLOB sources CONFIGURE_DEPENDS ${root}/tests/cpd/*_test.cpp)
add_executable(cpd_tests ${sources} ${root}/tests/cpd/checks.cpp ${root}/tests/cpd/search/astar_test.cpp
               ${root}/tests/support/reference.cpp ${root}/tests/support/samples.cpp)
target_include_directories(cpd_tests PRIVATE ${root})
target_link_libraries(cpd_tests PRIVATE chase::build chase::c GTest::gmock_main)
set_target_properties(cpd_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_subdirectory(${root}/scenarios/examples/c example)
