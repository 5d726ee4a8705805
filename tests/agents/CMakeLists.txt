add_library(chase_generated_worlds generated_worlds.cpp)
target_compile_definitions(chase_generated_worlds
  PUBLIC CHASE_SCENES="${PROJECT_SOURCE_DIR}/scenarios/scenes")
target_link_libraries(chase_generated_worlds PUBLIC chase::agents PRIVATE chase_test_support)

file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
chase_add_tests(agents_tests SOURCES ${tests} LIBRARIES chase_generated_worlds ${CMAKE_DL_LIBS})
