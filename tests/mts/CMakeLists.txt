chase_add_tests(mts_tests
  SOURCES chase_test.cpp closed_cells_test.cpp conditions_test.cpp hunters_test.cpp
          incremental_ara_test.cpp known_map_test.cpp range_test.cpp rivals_test.cpp
          scripted_prey_test.cpp solved_game_test.cpp stepped_chase_test.cpp
  LIBRARIES chase::mts)

# On its own, since it replaces operator new.
chase_add_tests(mts_allocation_tests SOURCES allocation_test.cpp LIBRARIES chase::mts)

add_subdirectory(predators)
