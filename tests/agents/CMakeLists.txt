file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
chase_add_tests(agents_tests SOURCES ${tests} LIBRARIES chase::agents)
target_compile_definitions(agents_tests PRIVATE CHASE_SCENES="${PROJECT_SOURCE_DIR}/scenarios/scenes")
