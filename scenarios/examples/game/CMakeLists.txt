cmake_minimum_required(VERSION 3.25)
project(Game LANGUAGES CXX)

find_package(Chase 0.1 REQUIRED COMPONENTS query build)

add_executable(bake bake.cpp)
target_link_libraries(bake PRIVATE chase::build)

add_executable(game game.cpp)
target_link_libraries(game PRIVATE chase::query)

add_executable(battle battle.cpp)
target_link_libraries(battle PRIVATE chase::query)
