cmake_minimum_required(VERSION 3.25)
project(Research LANGUAGES CXX)

# An unoptimised hunter would lose an unfair race.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(Chase 0.1 REQUIRED COMPONENTS cli)

add_executable(research research.cpp)
target_link_libraries(research PRIVATE chase::cli)

add_executable(experiment experiment.cpp)
target_link_libraries(experiment PRIVATE chase::cli)
