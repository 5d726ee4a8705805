add_subdirectory(harness)
add_subdirectory(search)

# The project in ports/ takes the same files to other platforms.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
chase_add_tests(cpd_tests SOURCES checks.cpp ${sources} LIBRARIES chase::c)

# The C interface as it is where there is no builder.
add_executable(c_without_builder
  c_without_builder.cpp ${PROJECT_SOURCE_DIR}/cpd/c/no_builder.cpp $<TARGET_OBJECTS:chase_c>)
target_link_libraries(c_without_builder PRIVATE chase::query)
add_test(NAME CInterface.WithoutTheBuilderSaysSoAndStillRoutes COMMAND c_without_builder)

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
