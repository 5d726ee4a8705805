# Installs this build, and uses it as an outside project would. scripts/test-platforms has the
# checks that need whole builds of their own.
if(NOT CHASE_INSTALL)
  return()
endif()

add_test(NAME installed COMMAND ${PYTEST} -q -rs -p no:cacheprovider
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_property(TEST installed PROPERTY RESOURCE_LOCK cores) # its sweeps claim them
set_property(TEST installed PROPERTY ENVIRONMENT
  CHASE_BUILD=${PROJECT_BINARY_DIR}
  CMAKE=${CMAKE_COMMAND}
  CXX=${CMAKE_CXX_COMPILER}
  "CXXFLAGS=${CMAKE_CXX_FLAGS}"
  CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
  PYTHONDONTWRITEBYTECODE=1)
