# The program, and a component of find_package(Chase) for each library that is built.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Chase)
set(include_dir ${CMAKE_INSTALL_INCLUDEDIR}/chase)

# Installs headers with those that they include.
function(chase_install_headers)
  set(waiting ${ARGN})
  set(seen "")
  while(waiting)
    list(POP_FRONT waiting header)
    if(header IN_LIST seen)
      continue()
    endif()
    list(APPEND seen ${header})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
    file(STRINGS ${PROJECT_SOURCE_DIR}/${header} includes REGEX "^#include \"")
    list(TRANSFORM includes REPLACE "^#include \"([^\"]+)\".*" "\\1")
    list(APPEND waiting ${includes})
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${header} DESTINATION ${include_dir}/${folder})
  endwhile()
endfunction()

# Installs chase_NAME as chase::NAME, if it is built, and notes what its users must find first.
function(chase_install_component name)
  cmake_parse_arguments(ARG "" "TARGET" "HEADERS" ${ARGN})
  set(target chase_${name})
  if(ARG_TARGET)
    set(target ${ARG_TARGET})
  endif()
  if(NOT TARGET ${target})
    return()
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT ${name} INCLUDES DESTINATION ${include_dir})
  install(EXPORT ${name} NAMESPACE chase:: DESTINATION ${package_dir} FILE chase_${name}.cmake)
  chase_install_headers(${ARG_HEADERS})

  get_property(needs TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM needs REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1")
  list(TRANSFORM needs REPLACE "^chase::" "chase_")
  list(TRANSFORM needs REPLACE "::.*" "")
  list(FILTER needs EXCLUDE REGEX "^/") # a library by its path
  list(REMOVE_DUPLICATES needs)
  list(JOIN needs " " needs)
  set(components "${components}set(chase_${name}_needs ${needs})\n" PARENT_SCOPE)
endfunction()

# Installs what `chase completion SHELL` prints.
function(chase_install_completion shell folder name)
  set(source scenarios/cli/shells/completion.${shell})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${source} script)
  string(REPLACE PROGRAM chase script "${script}")
  file(WRITE ${PROJECT_BINARY_DIR}/completion/${name} "${script}")
  install(FILES ${PROJECT_BINARY_DIR}/completion/${name}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder})
endfunction()

# docs/reference/library.md lists these headers.
set(components "")
chase_install_component(query HEADERS
  cpd/database/database_file.h
  cpd/grid/map_file.h
  cpd/grid/map_generator.h
  cpd/grid/scenario_file.h
  cpd/grid/scenario_generator.h
  cpd/grid/sight.h
  cpd/search/astar.h
  cpd/search/router.h
  cpd/support/error.h
  cpd/support/instruction_set.h)
chase_install_component(build HEADERS
  cpd/build/build.h
  cpd/build/shards.h
  cpd/build/verify.h
  cpd/database/database_writer.h
  cpd/graph/dimacs.h)
chase_install_component(c)
if(TARGET chase_c)
  install(FILES cpd/c/chase.h DESTINATION ${include_dir})
  file(RELATIVE_PATH includes_from_libraries
       ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR}/chase)
  configure_file(cpd/c/chase.pc.in chase.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/chase.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
chase_install_component(harness)
chase_install_component(mts HEADERS
  cpd/support/random.h
  mts/chase.h
  mts/planning_hunter.h
  mts/registry.h)
chase_install_component(agents HEADERS agents/live_behaviour.h agents/live_scene.h)
chase_install_component(cli TARGET chase_program HEADERS
  scenarios/chases/race.h
  scenarios/program.h
  scenarios/report/report.h
  scenarios/runs/scene_runs.h
  scenarios/sweep/sweep.h)

configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/ChaseConfig.cmake.in ChaseConfig.cmake
  INSTALL_DESTINATION ${package_dir} NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(ChaseConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/ChaseConfig.cmake ${PROJECT_BINARY_DIR}/ChaseConfigVersion.cmake
        DESTINATION ${package_dir})

set(doc_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/chase-search)
install(FILES LICENSE DESTINATION ${doc_dir} RENAME copyright)
if(CHASE_PROGRAM)
  install(TARGETS chase)
  install(DIRECTORY docs/ scenarios/examples DESTINATION ${doc_dir})
  # Suites and scenes name their maps by relative paths, so the layout is the checkout's.
  install(DIRECTORY maps DESTINATION ${CMAKE_INSTALL_DATADIR}/chase)
  install(DIRECTORY scenarios/scenes scenarios/suites
          DESTINATION ${CMAKE_INSTALL_DATADIR}/chase/scenarios OPTIONAL)
  chase_install_completion(bash bash-completion/completions chase)
  chase_install_completion(fish fish/vendor_completions.d chase.fish)
  chase_install_completion(zsh zsh/vendor-completions _chase)
endif()
