# What conda's compiler builds belongs with the environment's Python, not with the system's.
if(CMAKE_CXX_COMPILER MATCHES "-conda-" AND EXISTS "$ENV{CONDA_PREFIX}/bin/python")
  set(Python_EXECUTABLE $ENV{CONDA_PREFIX}/bin/python CACHE FILEPATH
      "The Python that the module is for")
  find_program(PYTEST pytest PATHS $ENV{CONDA_PREFIX}/bin NO_DEFAULT_PATH)
endif()
