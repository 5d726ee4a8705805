if(NOT CHASE_PYTHON)
  return()
endif()

set(pytest Python::Interpreter -m pytest -q -rs -p no:cacheprovider)
set(environment CHASE=$<TARGET_FILE:chase> PYTHONDONTWRITEBYTECODE=1)
set(module_path PYTHONPATH=${PROJECT_BINARY_DIR}/python)
add_test(NAME python COMMAND ${pytest} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES
  ENVIRONMENT "${environment};${module_path}"
  RESOURCE_LOCK cores)

# The same module, with what Debian 12 lacks: NumPy 2 and Gymnasium, which .ci/run gets. The
# tests of PettingZoo run if the folder has that too.
set(CHASE_NUMPY2_DIR "" CACHE PATH "A folder of packages with NumPy 2, for the module's Python")
if(CHASE_NUMPY2_DIR)
  add_test(NAME python_numpy2 COMMAND ${pytest} test_arrays.py test_farama.py test_scenes.py
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(python_numpy2 PROPERTIES
    ENVIRONMENT "${environment};${module_path}:${CHASE_NUMPY2_DIR};CHASE_NUMPY=2")
else()
  add_test(NAME python_numpy2 COMMAND ${CMAKE_COMMAND} -E echo "CHASE_NUMPY2_DIR is not set")
  set_tests_properties(python_numpy2 PROPERTIES SKIP_REGULAR_EXPRESSION "is not set")
endif()

# The C++ side of `scripts/measure --only python`.
add_library(batch_baseline MODULE batch_baseline.cpp)
target_link_libraries(batch_baseline PRIVATE chase::query)
target_link_options(batch_baseline PRIVATE LINKER:--exclude-libs,ALL)
