find_package(Boost REQUIRED CONFIG COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(experiments)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(chase_cli ${cli_sources})
include(embed.cmake)
chase_embed(chase_cli HEADER completion_scripts.h NAMESPACE chase::cli
  FILES cli/shells/completion.bash cli/shells/completion.fish cli/shells/completion.zsh)
target_compile_definitions(chase_cli PRIVATE CHASE_VERSION="${PROJECT_VERSION}")
target_link_libraries(chase_cli
  PUBLIC chase::build chase::mts
  PRIVATE chase_experiments Boost::program_options fmt::fmt nlohmann_json::nlohmann_json)

# Each of these parts joins the program from its own folder.
add_subdirectory(replay)
add_subdirectory(report)
add_subdirectory(sources)
add_subdirectory(sweep)

add_executable(chase cli/main.cpp)
target_link_libraries(chase PRIVATE chase_cli)

# The program as one shared library, so that its users need no development package. It has the
# whole of each public library, and of the other parts what the sub-commands use.
add_library(chase_program SHARED program.cpp)
add_library(chase::cli ALIAS chase_program)
foreach(part query build harness mts agents)
  target_sources(chase_program PRIVATE $<TARGET_OBJECTS:chase_${part}>)
endforeach()
target_link_libraries(chase_program PRIVATE chase_cli)
target_include_directories(chase_program INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(chase_program PUBLIC cxx_std_20)
set_target_properties(chase_program PROPERTIES
  OUTPUT_NAME chase
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(CHASE_PYTHON)
  add_subdirectory(python)
endif()

add_library(chase_gppc_entry gppc/entry.cpp)
target_link_libraries(chase_gppc_entry PUBLIC chase::build)

add_executable(chase-gppc gppc/main.cpp)
target_link_libraries(chase-gppc
  PRIVATE chase_cli chase_experiments chase_gppc_entry fmt::fmt nlohmann_json::nlohmann_json)

set_target_properties(chase chase-gppc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
