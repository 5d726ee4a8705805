# Sets chase_uses_mpi. AUTO is decided anew at each configuration, since MPI may be installed later.
set(CHASE_MPI AUTO CACHE STRING "Whether sweeps and builds can use MPI: ON, OFF or AUTO")

# Release 0.1.0 cached what it had found, as if the user had chosen it. This is its entry's help.
get_property(help CACHE CHASE_MPI PROPERTY HELPSTRING)
if(CHASE_TESTS AND NOT CHASE_MPI
   AND help STREQUAL "Spread sweeps and builds over the ranks of mpirun")
  message(STATUS "CHASE_MPI is now AUTO; -DCHASE_MPI=OFF leaves MPI and its tests out")
  unset(CHASE_MPI CACHE)
  include(${CMAKE_CURRENT_LIST_FILE})
  return()
endif()

set(MPI_CXX_SKIP_MPICXX ON)
set(MPI_CXX_FOUND OFF)
if(CHASE_MPI STREQUAL AUTO)
  find_package(MPI QUIET COMPONENTS CXX)
elseif(CHASE_MPI)
  find_package(MPI REQUIRED COMPONENTS CXX)
endif()
set(chase_uses_mpi ${MPI_CXX_FOUND})
