# Races, scenes and sweeps, and what is kept of them.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(chase_experiments ${sources})
target_link_libraries(chase_experiments PUBLIC chase::mts chase::agents
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
