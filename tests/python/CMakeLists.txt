if(NOT CHASE_PYTHON)
  return()
endif()

add_test(NAME python COMMAND Python::Interpreter -m pytest -q -rs -p no:cacheprovider
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES ENVIRONMENT
  "CHASE=$<TARGET_FILE:chase>;PYTHONPATH=${PROJECT_BINARY_DIR}/python;PYTHONDONTWRITEBYTECODE=1")

# The C++ side of `scripts/measure --only python`.
add_library(batch_baseline MODULE batch_baseline.cpp)
target_link_libraries(batch_baseline PRIVATE chase::query)
target_link_options(batch_baseline PRIVATE LINKER:--exclude-libs,ALL)
