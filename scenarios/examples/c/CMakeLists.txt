cmake_minimum_required(VERSION 3.22)
project(Walk LANGUAGES C)

find_package(Chase 0.2 REQUIRED COMPONENTS c)

add_executable(walk walk.c)
target_link_libraries(walk PRIVATE chase::c)
