# chase.h, as a shared library that holds all of Chase that it needs.
add_library(chase_c SHARED boundary.cpp building.cpp databases.cpp maps.cpp routers.cpp)
add_library(chase::c ALIAS chase_c)
target_include_directories(chase_c INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_definitions(chase_c PRIVATE CHASE_VERSION="${PROJECT_VERSION}")
if(CHASE_BUILDER)
  target_link_libraries(chase_c PRIVATE chase::build)
else()
  target_sources(chase_c PRIVATE no_builder.cpp)
  target_link_libraries(chase_c PRIVATE chase::query)
endif()
# Releases only add to it, so its number does not follow theirs.
set_target_properties(chase_c PROPERTIES SOVERSION 1 DEFINE_SYMBOL CHASE_C_EXPORTS)

if(MINGW)
  # An engine then loads one file, by the name that it would have from any compiler.
  set_target_properties(chase_c PROPERTIES PREFIX "")
  target_link_options(chase_c PRIVATE -static)
elseif(APPLE)
  target_link_options(chase_c PRIVATE "LINKER:-exported_symbol,_chase_*")
elseif(NOT WIN32)
  # Hidden visibility would still export the standard library's templates.
  target_link_options(chase_c PRIVATE
                      "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endif()
