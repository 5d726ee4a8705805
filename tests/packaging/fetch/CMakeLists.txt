# A project that fetches Chase from CHASE_URL, for scripts/platforms/fetch.
cmake_minimum_required(VERSION 3.25)
project(Fetching LANGUAGES CXX)

include(FetchContent)
set(CHASE_MTS ON)
FetchContent_Declare(Chase GIT_REPOSITORY ${CHASE_URL} GIT_TAG ${CHASE_COMMIT})
FetchContent_MakeAvailable(Chase)

if(TARGET chase OR TARGET chase::agents OR CMAKE_BUILD_TYPE)
  message(FATAL_ERROR "Chase did more than it was asked to")
endif()

add_executable(one_chase one_chase.cpp)
target_link_libraries(one_chase PRIVATE chase::build chase::mts)
