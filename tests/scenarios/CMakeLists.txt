chase_add_tests(scenarios_tests SOURCES race_test.cpp typed_calls_test.cpp LIBRARIES chase_runs)
target_compile_definitions(scenarios_tests PRIVATE
  CHASE_SCENES="${PROJECT_SOURCE_DIR}/scenarios/scenes")

add_executable(chase_faulty faulty_hunters.cpp)
target_link_libraries(chase_faulty PRIVATE chase_cli)

set(environment
  CHASE=$<TARGET_FILE:chase>
  CHASE_FAULTY=$<TARGET_FILE:chase_faulty>
  CHASE_MPI=$<TARGET_EXISTS:chase_mpi_absent>
  CHASE_SHARED=${CHASE_SHARED_DIR}
  PYTHONDONTWRITEBYTECODE=1)

# The program, as scripts see it: one CTest entry a file.
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(test_file IN LISTS test_files)
  add_test(NAME ${test_file} COMMAND ${PYTEST} -q -rs -p no:cacheprovider ${test_file}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${test_file} PROPERTIES
    ENVIRONMENT "${environment}"
    SKIP_RETURN_CODE 77)
  # A sweep claims the machine's cores, and would make that of another test wait or warn.
  file(STRINGS ${test_file} sweeps REGEX "sweep|manual" LIMIT_COUNT 1)
  if(sweeps)
    set_tests_properties(${test_file} PROPERTIES RESOURCE_LOCK cores)
  endif()
endforeach()

add_subdirectory(hosts)
add_subdirectory(python)
