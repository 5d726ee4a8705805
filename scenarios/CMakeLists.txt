find_package(Boost REQUIRED CONFIG COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# What the parts below share.
file(GLOB sources CONFIGURE_DEPENDS options/*.cpp files/*.cpp results/*.cpp drawing/*.cpp)
add_library(chase_experiments ${sources})
target_link_libraries(chase_experiments PUBLIC chase::mts chase::agents
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
target_include_directories(chase_experiments SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})

add_subdirectory(replay)

# Races, and the runs of scenes.
file(GLOB sources CONFIGURE_DEPENDS chases/*.cpp runs/*.cpp)
add_library(chase_runs ${sources})
target_link_libraries(chase_runs PUBLIC chase_replay PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

add_subdirectory(report)
add_subdirectory(sources)
add_subdirectory(sweep)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER sources EXCLUDE REGEX "[/_]main\\.cpp$")
add_library(chase_cli ${sources})
include(embed.cmake)
chase_embed(chase_cli HEADER completion_scripts.h NAMESPACE chase::cli
  FILES cli/shells/completion.bash cli/shells/completion.fish cli/shells/completion.zsh)
target_compile_definitions(chase_cli PRIVATE CHASE_VERSION="${PROJECT_VERSION}")
target_link_libraries(chase_cli
  PUBLIC chase_report chase_sources chase_sweep
  PRIVATE Boost::program_options fmt::fmt nlohmann_json::nlohmann_json)

add_executable(chase cli/main.cpp)
target_link_libraries(chase PRIVATE chase_cli)

# Everything as one shared library, so that its users need no development package.
add_library(chase_program SHARED)
add_library(chase::cli ALIAS chase_program)
foreach(part query build harness mts agents experiments runs report sweep cli)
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

add_executable(chase-gppc cli/gppc_main.cpp)
target_link_libraries(chase-gppc
  PRIVATE chase_cli chase_gppc_entry fmt::fmt nlohmann_json::nlohmann_json)

set_target_properties(chase chase-gppc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
