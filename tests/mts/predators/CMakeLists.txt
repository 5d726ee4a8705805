chase_add_tests(predators_tests SOURCES predators_test.cpp LIBRARIES chase::mts)
