cmake_minimum_required(VERSION 3.25)

find_package(Boost REQUIRED CONFIG COMPONENTS program_options)
find_package(CURL 7.85 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
foreach(package fmt nlohmann_json LibArchive PNG yaml-cpp ZLIB)
  find_package(${package} REQUIRED)
endforeach()
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
include(embed.cmake)

# The library chase_NAME, of the sources that match these patterns and are in no earlier part.
# Main programs are left out, and so are the files NAME_present.cpp and NAME_absent.cpp. The second
# kind stands in for what a build lacks, and says so when it is called.
function(chase_part name)
  cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE" ${ARGN})
  list(TRANSFORM ARG_UNPARSED_ARGUMENTS APPEND .cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${ARG_UNPARSED_ARGUMENTS})
  list(FILTER sources EXCLUDE REGEX "[/_](main|present|absent)\\.cpp$")
  get_property(taken GLOBAL PROPERTY chase_taken_sources)
  list(REMOVE_ITEM sources ${taken})
  set_property(GLOBAL APPEND PROPERTY chase_taken_sources ${sources})
  add_library(chase_${name} ${sources})
  target_link_libraries(chase_${name} PUBLIC ${ARG_PUBLIC}
    PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json ${ARG_PRIVATE})
endfunction()

# What `build` and `run` need is in parts of its own, so that quickstart can build it first.
chase_part(experiments options/* files/* results/* PUBLIC chase::mts)
chase_part(traces replay/trace_writer PUBLIC chase_experiments PRIVATE chase::build)
chase_part(chases chases/* PUBLIC chase_traces)
add_subdirectory(sweep) # chase_ranks, and chase_sweep
chase_part(commands
  cli/build cli/command_line cli/completion cli/database_output cli/output cli/program cli/run
  cli/signals cli/source_options
  PUBLIC chase_chases chase_ranks PRIVATE Boost::program_options)
chase_embed(chase_commands HEADER completion_scripts.h NAMESPACE chase::cli
  FILES cli/shells/completion.bash cli/shells/completion.fish cli/shells/completion.zsh)
target_compile_definitions(chase_commands PRIVATE CHASE_VERSION="${PROJECT_VERSION}")

chase_part(replay drawing/* replay/* PUBLIC chase_traces PRIVATE chase::build PNG::PNG ZLIB::ZLIB)
target_include_directories(chase_replay SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
file(GLOB page_files CONFIGURE_DEPENDS replay/page/*)
chase_embed(chase_replay HEADER page_files.h NAMESPACE chase::replay FILES ${page_files})

if(CHASE_AGENTS)
  chase_part(runs runs/* PUBLIC chase_chases chase_replay chase::agents)
else()
  chase_part(runs runs/scene_row runs/scene_runs PUBLIC chase_chases chase_replay)
  target_sources(chase_runs PRIVATE runs/scenes_absent.cpp)
endif()
if(CHASE_TESTS) # so that it is compiled and linted too
  add_library(chase_scenes_absent OBJECT runs/scenes_absent.cpp)
  target_link_libraries(chase_scenes_absent PRIVATE chase::query)
endif()

chase_part(report report/* PRIVATE chase_runs)
chase_embed(chase_report HEADER report_files.h NAMESPACE chase::report
  FILES report/page.css report/page.js)

chase_part(sources sources/* PUBLIC chase_experiments
  PRIVATE CURL::libcurl LibArchive::LibArchive PNG::PNG ${YAML_CPP_LIBRARIES})

chase_part(cli cli/* PUBLIC chase_commands chase_report chase_sources chase_sweep)
target_sources(chase_cli PRIVATE $<TARGET_OBJECTS:chase_commands>) # each calls the other

# No inner loop is theirs, and they compile in half the time.
foreach(part chases ranks commands runs sources sweep cli)
  target_compile_options(chase_${part} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

add_library(chase_main OBJECT cli/main.cpp)
target_link_libraries(chase_main PRIVATE chase::query)

add_executable(chase)
target_link_libraries(chase PRIVATE chase_main chase_cli)

# The same program, linked before the other commands are compiled.
add_executable(chase-core cli/commands_absent.cpp)
target_link_libraries(chase-core PRIVATE chase_main chase_commands nlohmann_json::nlohmann_json)

# Everything as one shared library, so that its users need no development package.
add_library(chase_program SHARED)
add_library(chase::cli ALIAS chase_program)
foreach(part query build harness mts agents experiments chases runs report sweep commands cli)
  if(TARGET chase_${part})
    target_sources(chase_program PRIVATE $<TARGET_OBJECTS:chase_${part}>)
  endif()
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

set_target_properties(chase chase-core chase-gppc PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
