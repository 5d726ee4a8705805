find_package(Eigen3 REQUIRED NO_MODULE)
find_package(hwy REQUIRED)
find_package(nanoflann REQUIRED)
find_package(tinyobjloader REQUIRED)
find_path(CLIPPER_INCLUDE_DIR polyclipping/clipper.hpp REQUIRED)
find_library(CLIPPER_LIBRARY polyclipping REQUIRED)

# A subject is a folder whose register.cpp defines register_FOLDER(Catalogue&). Something must call
# that function, or the linker would drop the folder from a static library.
file(GLOB subjects CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */register.cpp)
# Stages run in this order: planners, then avoidance, then the robots' motors.
foreach(late crowds/register.cpp robots/register.cpp)
  if(late IN_LIST subjects)
    list(REMOVE_ITEM subjects ${late})
    list(APPEND subjects ${late})
  endif()
endforeach()
list(TRANSFORM subjects REPLACE "(.*)/register.cpp" "CHASE_SUBJECT(\\1)")
list(JOIN subjects "\n" subjects)
file(CONFIGURE OUTPUT generated/agents/subjects.inc CONTENT "${subjects}\n")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(chase_agents ${sources})
add_library(chase::agents ALIAS chase_agents)
target_include_directories(chase_agents PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(chase_agents SYSTEM PRIVATE ${CLIPPER_INCLUDE_DIR})
# Without these, a square root or a comparison keeps a loop from being vectorised.
target_compile_options(chase_agents PRIVATE -fno-math-errno -fno-trapping-math)
target_link_libraries(chase_agents
  PUBLIC chase::harness chase::query
  PRIVATE chase::build Eigen3::Eigen hwy::hwy nanoflann::nanoflann
          tinyobjloader::tinyobjloader ${CLIPPER_LIBRARY})
