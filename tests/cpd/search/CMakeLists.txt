chase_add_tests(search_tests SOURCES astar_test.cpp)
