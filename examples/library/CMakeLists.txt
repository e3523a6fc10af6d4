cmake_minimum_required(VERSION 3.16)
project(melt LANGUAGES CXX)

find_package(lockstep 0.1 REQUIRED)
add_executable(melt melt.cpp)
target_link_libraries(melt PRIVATE lockstep::lockstep)
