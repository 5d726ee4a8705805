add_library(chase_fuzz_targets binary_targets.cpp document_targets.cpp line_targets.cpp targets.cpp)
target_compile_definitions(chase_fuzz_targets PRIVATE CHASE_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(chase_fuzz_targets
  PRIVATE chase_cli chase_replay chase_report chase_sources chase_sweep chase_test_support
  PUBLIC chase::query)

chase_add_tests(fuzz_tests SOURCES fuzz_test.cpp LIBRARIES chase_fuzz_targets)

# Every build compiles it, but only the fuzz preset has a libFuzzer to link it to.
add_library(chase_fuzz_main OBJECT libfuzzer_main.cpp)
target_link_libraries(chase_fuzz_main PUBLIC chase_fuzz_targets)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=fuzzer-no-link")
  add_executable(chase_fuzz)
  target_link_libraries(chase_fuzz PRIVATE chase_fuzz_main -fsanitize=fuzzer)
  set_target_properties(chase_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
