add_executable(chase_bench
  battle.cpp
  build_bench.cpp
  chase_bench.cpp
  main.cpp
  query_bench.cpp
  router_bench.cpp
  workload.cpp)
target_compile_definitions(chase_bench PRIVATE CHASE_DEFAULT_MAP="${PROJECT_SOURCE_DIR}/maps/caves.map")
target_link_libraries(chase_bench PRIVATE chase::build chase_runs benchmark::benchmark)
set_target_properties(chase_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Shows that every benchmark runs. No test looks at a time.
add_test(NAME EveryBenchmarkRuns COMMAND chase_bench --benchmark_min_time=0.001)

add_subdirectory(agents)
