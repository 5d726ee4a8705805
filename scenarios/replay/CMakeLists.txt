find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
include(../embed.cmake)

# Traces as files, pages and pictures.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(chase_replay ${sources})
target_link_libraries(chase_replay
  PUBLIC chase_experiments
  PRIVATE chase::build Boost::headers fmt::fmt nlohmann_json::nlohmann_json PNG::PNG ZLIB::ZLIB)

file(GLOB page_files CONFIGURE_DEPENDS page/*)
chase_embed(chase_replay HEADER page_files.h NAMESPACE chase::replay FILES ${page_files})
