include(mpi.cmake)

chase_part(ranks cluster launcher sha256 PUBLIC chase::build PRIVATE OpenSSL::Crypto)
chase_part(sweep * PUBLIC chase_ranks chase_runs PRIVATE chase_report ${CMAKE_DL_LIBS})
target_compile_definitions(chase_sweep PRIVATE
  CHASE_VERSION="${PROJECT_VERSION}"
  CHASE_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, $<CONFIG>")

# So that rows can be kept after a rebuild, unless it has changed Chase's prey.
file(GLOB prey_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/mts/prey/*.[ch]*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${prey_sources})
set(prey_code "")
foreach(source IN LISTS prey_sources)
  file(SHA256 ${source} hash)
  string(SHA256 prey_code ${prey_code}${hash})
endforeach()
set_source_files_properties(recipe.cpp PROPERTIES COMPILE_DEFINITIONS CHASE_PREY_CODE="${prey_code}")

if(chase_uses_mpi)
  target_sources(chase_ranks PRIVATE mpi_present.cpp)
  target_link_libraries(chase_ranks PRIVATE MPI::MPI_CXX)
  if(CHASE_TESTS) # so that the other version is compiled and linted too
    add_library(chase_mpi_absent OBJECT mpi_absent.cpp)
    target_link_libraries(chase_mpi_absent PRIVATE chase::build)
  endif()
else()
  target_sources(chase_ranks PRIVATE mpi_absent.cpp)
endif()
