find_package(CURL 7.85 REQUIRED)
find_package(LibArchive REQUIRED)
find_package(PNG REQUIRED)
find_package(yaml-cpp REQUIRED)

# Where real maps come from: the movingai sets, pictures and ROS occupancy grids.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(chase_sources ${sources})
target_link_libraries(chase_sources
  PUBLIC chase_experiments
  PRIVATE CURL::libcurl fmt::fmt LibArchive::LibArchive PNG::PNG ${YAML_CPP_LIBRARIES})
