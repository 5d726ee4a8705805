# The system's Python is preferred to one that is earlier on PATH, since it is the one that has the
# system's NumPy. Set Python_EXECUTABLE for another.
if(NOT Python_EXECUTABLE AND EXISTS /usr/bin/python3)
  set(Python_EXECUTABLE /usr/bin/python3 CACHE FILEPATH "The Python that the module is for")
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module GLOBAL)
find_package(pybind11 2.10 REQUIRED CONFIG)

# The package, ready for PYTHONPATH=build/python.
set(package ${PROJECT_BINARY_DIR}/python/chase)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
pybind11_add_module(chase_python NO_EXTRAS ${sources})
target_compile_definitions(chase_python PRIVATE CHASE_VERSION="${PROJECT_VERSION}")
target_link_libraries(chase_python
  PRIVATE chase_cli nlohmann_json::nlohmann_json)
# Calls within the libraries are then as direct as in the program.
target_link_options(chase_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(chase_python PROPERTIES
  OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY $<1:${package}>)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/chase chase/*.py* chase/py.typed)
list(REMOVE_ITEM files __pycache__)
foreach(file IN LISTS files)
  configure_file(chase/${file} ${package}/${file} COPYONLY)
endforeach()

# For setup.py, which has the other files already.
install(TARGETS chase_python DESTINATION chase COMPONENT python EXCLUDE_FROM_ALL)
