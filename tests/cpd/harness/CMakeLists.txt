file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
chase_add_tests(harness_tests SOURCES ${sources} LIBRARIES chase::harness)
