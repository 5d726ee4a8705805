add_subdirectory(harness)
add_subdirectory(search)

chase_add_tests(cpd_tests
  SOURCES
    build_test.cpp
    checks.cpp
    corners_test.cpp
    cut_test.cpp
    database_file_test.cpp
    database_test.cpp
    generator_test.cpp
    parallel_test.cpp
    router_test.cpp
    same_answers_test.cpp
    shards_test.cpp
    support_test.cpp
    text_files_test.cpp
    verify_test.cpp)

# Only the router is compiled again, for the thread sanitizer, which cannot join another sanitizer.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  file(GLOB oracle CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cpd/oracle/*.cpp)
  add_executable(router_threads router_threads.cpp ${PROJECT_SOURCE_DIR}/cpd/search/router.cpp ${oracle})
  target_compile_options(router_threads PRIVATE -fsanitize=thread -O1 -g1)
  target_link_options(router_threads PRIVATE -fsanitize=thread)
  target_link_libraries(router_threads PRIVATE chase::query)
  # GCC's sanitizer cannot start where addresses are as random as some kernels make them.
  add_test(NAME Router.IsSharedByThreadsWithoutARace COMMAND setarch -R $<TARGET_FILE:router_threads>)
endif()
