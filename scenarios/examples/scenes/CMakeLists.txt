cmake_minimum_required(VERSION 3.25)
project(Scenes LANGUAGES CXX)

find_package(Chase 0.2 REQUIRED COMPONENTS agents cli)

add_executable(circle circle.cpp)
target_link_libraries(circle PRIVATE chase::agents)

add_executable(couriers couriers.cpp)
target_link_libraries(couriers PRIVATE chase::cli)
